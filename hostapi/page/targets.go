package page

import (
	"maps"
	"slices"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/inspector"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/sitehand/sitehand/drivers/cdp"
)

// Target is one CDP session of a page: the page's own, a cross-site frame's or a worker's.
type Target struct {
	Session *cdp.Session
	// Type is page, iframe, worker or service_worker.
	Type string
	ID   target.ID
	URL  string
}

// IsFrame reports whether the target holds documents.
func (t Target) IsFrame() bool { return t.Type == "page" || t.Type == "iframe" }

// Targets returns the page's present targets, in no order.
func (p *Page) Targets() []Target {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Collect(maps.Values(p.targets))
}

// EachTarget calls hook once for each present target, and for each later one before it runs. The hook must not block.
func (p *Page) EachTarget(hook func(Target)) (stop func()) {
	p.mu.Lock()
	present := maps.Clone(p.targets)
	stop = p.targetHooks.Add(func(added Target) {
		if _, seen := present[added.Session]; !seen {
			hook(added)
		}
	})
	p.mu.Unlock()
	for _, target := range present {
		hook(target)
	}
	return stop
}

func (p *Page) addTarget(added Target) {
	session := added.Session
	p.mu.Lock()
	p.targets[session] = added
	p.mu.Unlock()
	session.AfterEnd(func() {
		p.mu.Lock()
		delete(p.targets, session)
		p.mu.Unlock()
		p.dropWorlds(func(w *world) bool { return w.session == session })
	})
	cdp.On(session, target.AttachedToTarget, func(e *target.EventAttachedToTarget) {
		if child := session.Conn().Session(e.SessionID); child != nil {
			p.addTarget(Target{Session: child, Type: e.TargetInfo.Type, ID: e.TargetInfo.TargetID, URL: e.TargetInfo.URL})
		}
	})
	if added.IsFrame() {
		p.followFrames(added)
		p.followWorlds(session)
		p.followPrompts(session)
	}
	if added.Type == "page" {
		p.prepareTab(session)
		p.followFacts(session)
	}
	p.followConsole(added)
	cdp.Start(session, runtime.Enable, cdp.Empty{})
	cdp.Start(session, target.SetAutoAttach, target.SetAutoAttachParams{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true)})
	p.targetHooks.Emit(added)
	cdp.Start(session, runtime.RunIfWaitingForDebugger, cdp.Empty{})
}

// The viewport of a launched browser that has no window.
const (
	HeadlessWidth  = 1280
	HeadlessHeight = 720
)

func (p *Page) prepareTab(session *cdp.Session) {
	cdp.On(session, inspector.TargetCrashed, func(*inspector.EventTargetCrashed) {
		p.mu.Lock()
		p.crashed, p.dialog = true, nil
		p.mu.Unlock()
		p.dropWorlds(func(*world) bool { return true })
		p.emit(Crashed{})
	})
	// The page acts as the focused one, wherever the user's focus is.
	cdp.Start(session, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	switch info := p.Browser().Info(); {
	case !info.Exclusive:
		// A screencast, however small, keeps a covered tab drawing frames.
		cdp.Start(session, cdppage.StartScreencast, cdppage.StartScreencastParams{MaxWidth: 16, MaxHeight: 16})
	case info.Headless:
		cdp.Start(session, emulation.SetDeviceMetricsOverride,
			emulation.SetDeviceMetricsOverrideParams{Width: HeadlessWidth, Height: HeadlessHeight})
	}
}
