package attach

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	cdptypes "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/sitehand/sitehand/drivers"
	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/internal/fault"
)

// lastTabNumber is shared, so that a number means one tab across all browsers.
var lastTabNumber atomic.Int64

// watchTabs follows new tabs. A browser of our own holds each at its start, so that a popup's first
// request and dialog are seen. In anyone else's, only the popups of our tabs are touched.
func (b *Browser) watchTabs() {
	root, tabsOnly := b.Root(), target.Filter{{Type: b.options.TabType}}
	cdp.On(root, target.AttachedToTarget, b.onAttached)
	cdp.On(root, target.TargetDestroyed, func(e *target.EventTargetDestroyed) {
		b.mu.Lock()
		defer b.mu.Unlock()
		delete(b.sessions, e.TargetID)
		delete(b.driven, e.TargetID)
		delete(b.numbers, e.TargetID)
	})
	cdp.Start(root, target.SetDiscoverTargets, target.SetDiscoverTargetsParams{Discover: true, Filter: tabsOnly})
	if b.options.Info.Exclusive {
		cdp.Start(root, target.SetAutoAttach, target.SetAutoAttachParams{
			AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true), Filter: tabsOnly,
		})
		return
	}
	cdp.On(root, target.TargetCreated, func(e *target.EventTargetCreated) {
		b.mu.Lock()
		ours := b.driven[e.TargetInfo.OpenerID]
		b.mu.Unlock()
		if ours {
			cdp.Start(root, target.AttachToTarget, target.AttachToTargetParams{TargetID: e.TargetInfo.TargetID, Flatten: new(true)})
		}
	})
}

func (b *Browser) onAttached(e *target.EventAttachedToTarget) {
	info, session := e.TargetInfo, b.conn.Session(e.SessionID)
	if info.Type != b.options.TabType || session == nil {
		return
	}
	b.mu.Lock()
	b.sessions[info.TargetID] = session
	popup := b.driven[info.OpenerID] && !b.driven[info.TargetID]
	if popup {
		b.driven[info.TargetID] = true
	}
	b.mu.Unlock()
	if popup {
		b.events.Emit(drivers.Popup{Tab: b.tab(info), OpenerID: string(info.OpenerID), Session: session})
	}
	if e.WaitingForDebugger {
		cdp.Start(session, runtime.RunIfWaitingForDebugger, cdp.Empty{})
	}
}

func (b *Browser) tab(info *target.Info) drivers.Tab {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.numbers[info.TargetID] == 0 {
		b.numbers[info.TargetID] = int(lastTabNumber.Add(1))
	}
	return drivers.Tab{
		ID: string(info.TargetID), Number: b.numbers[info.TargetID], Context: string(info.BrowserContextID),
		URL: info.URL, Title: info.Title, WindowType: "normal",
	}
}

// Tabs implements drivers.Browser.
func (b *Browser) Tabs(ctx context.Context) ([]drivers.Tab, error) {
	listed, err := cdp.Do(ctx, b.Root(), target.GetTargets, target.GetTargetsParams{Filter: target.Filter{{Type: b.options.TabType}}})
	var tabs []drivers.Tab
	for _, info := range listed.TargetInfos {
		if info.Subtype == "" {
			tabs = append(tabs, b.tab(info))
		}
	}
	slices.SortFunc(tabs, func(a, b drivers.Tab) int { return a.Number - b.Number })
	return tabs, err
}

// Open implements drivers.Browser. In our own browser a tab gets its own window, where it keeps drawing frames.
func (b *Browser) Open(ctx context.Context, request drivers.OpenRequest) (drivers.Tab, error) {
	params := target.CreateTargetParams{URL: "about:blank", BrowserContextID: cdptypes.BrowserContextID(request.Context)}
	if b.options.Info.Exclusive {
		params.NewWindow = new(true)
	} else {
		params.Background = new(true)
	}
	created, err := cdp.Do(ctx, b.Root(), target.CreateTarget, params)
	if err != nil {
		return drivers.Tab{}, err
	}
	return b.tab(&target.Info{TargetID: created.TargetID, URL: params.URL, BrowserContextID: params.BrowserContextID}), nil
}

// Attach implements drivers.Browser.
func (b *Browser) Attach(ctx context.Context, tabID string) (*cdp.Session, error) {
	id := target.ID(tabID)
	b.mu.Lock()
	session := b.sessions[id]
	b.driven[id] = true
	b.mu.Unlock()
	if session != nil && session.Err() == nil {
		return session, nil
	}
	attached, err := cdp.Do(ctx, b.Root(), target.AttachToTarget, target.AttachToTargetParams{TargetID: id, Flatten: new(true)})
	if _, refused := errors.AsType[*cdp.Error](err); err != nil && !refused {
		return nil, err
	}
	if session = b.conn.Session(attached.SessionID); err != nil || session == nil {
		return nil, fault.New(fault.PageNotFound, "the tab has closed. List the open ones with site_tabs.")
	}
	return session, nil
}

// Detach implements drivers.Browser.
func (b *Browser) Detach(ctx context.Context, tabID string) error {
	b.mu.Lock()
	session := b.sessions[target.ID(tabID)]
	delete(b.sessions, target.ID(tabID))
	delete(b.driven, target.ID(tabID))
	b.mu.Unlock()
	if session == nil || session.Err() != nil {
		return nil
	}
	_, err := cdp.Do(ctx, b.Root(), target.DetachFromTarget, target.DetachFromTargetParams{SessionID: session.ID})
	return err
}

// closePatience is how long a tab gets to close. Chrome forgets the request if a navigation commits first.
const closePatience = time.Second

// CloseTab implements drivers.Browser.
func (b *Browser) CloseTab(ctx context.Context, tabID string) error {
	b.mu.Lock()
	session := b.sessions[target.ID(tabID)]
	b.mu.Unlock()
	for {
		_, err := cdp.Do(ctx, b.Root(), target.CloseTarget, target.CloseTargetParams{TargetID: target.ID(tabID)})
		if err != nil || session == nil {
			return err
		}
		select {
		case <-session.Done():
			return nil
		case <-time.After(closePatience):
		}
	}
}

// Focus implements drivers.Browser.
func (b *Browser) Focus(ctx context.Context, tabID string) error {
	_, err := cdp.Do(ctx, b.Root(), target.ActivateTarget, target.ActivateTargetParams{TargetID: target.ID(tabID)})
	return err
}
