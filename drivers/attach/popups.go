package attach

import (
	"cmp"
	"slices"

	cdptypes "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/sitehand/sitehand/drivers"
	"github.com/sitehand/sitehand/drivers/cdp"
)

// origin is where a tab came from.
type origin struct {
	opener target.ID
	jar    cdptypes.BrowserContextID
}

// expectedPopup is a link that a tab has asked to open in a new one.
type expectedPopup struct {
	opener target.ID
	url    string
}

// watchTabs follows new tabs. A browser of our own holds each at its start, so that a popup's first
// request and dialog are seen. In anyone else's, only the popups of our tabs are touched.
func (b *Browser) watchTabs() {
	root, tabsOnly := b.Root(), target.Filter{{Type: b.options.TabType}}
	cdp.On(root, target.TargetCreated, b.onCreated)
	cdp.On(root, target.AttachedToTarget, b.onAttached)
	cdp.On(root, target.TargetDestroyed, func(e *target.EventTargetDestroyed) {
		b.mu.Lock()
		defer b.mu.Unlock()
		delete(b.sessions, e.TargetID)
		delete(b.driven, e.TargetID)
		delete(b.numbers, e.TargetID)
		delete(b.origins, e.TargetID)
	})
	cdp.Start(root, target.SetDiscoverTargets, target.SetDiscoverTargetsParams{Discover: true, Filter: tabsOnly})
	if b.options.Info.Exclusive {
		cdp.Start(root, target.SetAutoAttach, target.SetAutoAttachParams{
			AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true), Filter: tabsOnly,
		})
	}
}

// ExpectPopup implements drivers.PopupMatcher.
func (b *Browser) ExpectPopup(openerID, url string) (over func()) {
	link := &expectedPopup{target.ID(openerID), url}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.expected = append(b.expected, link)
	return func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.expected = slices.DeleteFunc(b.expected, func(other *expectedPopup) bool { return other == link })
	}
}

// openerOfLocked names no opener where the tab could be another session's.
func (b *Browser) openerOfLocked(info *target.Info) (opener target.ID) {
	if info.OpenerID != "" || info.URL == "" && b.opening.Load() > 0 {
		return info.OpenerID
	}
	for _, link := range b.expected {
		// The headless shell announces a tab before it has a URL.
		if b.origins[link.opener].jar != info.BrowserContextID || info.URL != "" && info.URL != link.url {
			continue
		}
		if opener != "" && opener != link.opener {
			return ""
		}
		opener = link.opener
	}
	return opener
}

func (b *Browser) onCreated(e *target.EventTargetCreated) {
	info := e.TargetInfo
	b.mu.Lock()
	opener := b.openerOfLocked(info)
	b.origins[info.TargetID] = origin{opener, info.BrowserContextID}
	ours := b.driven[opener]
	b.mu.Unlock()
	if ours && !b.options.Info.Exclusive {
		cdp.Start(b.Root(), target.AttachToTarget, target.AttachToTargetParams{TargetID: info.TargetID, Flatten: new(true)})
	}
}

func (b *Browser) onAttached(e *target.EventAttachedToTarget) {
	info, session := e.TargetInfo, b.conn.Session(e.SessionID)
	if info.Type != b.options.TabType || session == nil {
		return
	}
	b.mu.Lock()
	b.sessions[info.TargetID] = session
	opener := cmp.Or(info.OpenerID, b.origins[info.TargetID].opener)
	popup := b.driven[opener] && !b.driven[info.TargetID]
	if popup {
		b.driven[info.TargetID] = true
	}
	b.mu.Unlock()
	if popup {
		b.events.Emit(drivers.Popup{Tab: b.tab(info), OpenerID: string(opener), Session: session})
	}
	if e.WaitingForDebugger {
		cdp.Start(session, runtime.RunIfWaitingForDebugger, cdp.Empty{})
	}
}
