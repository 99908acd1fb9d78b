package attach

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	cdptypes "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"

	"github.com/sitehand/sitehand/drivers"
	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/internal/fault"
)

// lastTabNumber is shared, so that a number means one tab across all browsers.
var lastTabNumber atomic.Int64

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
	b.opening.Add(1)
	defer b.opening.Add(-1)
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
