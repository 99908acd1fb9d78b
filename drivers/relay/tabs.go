package relay

import (
	"cmp"
	"context"
	"encoding/json"
	"strconv"

	"github.com/chromedp/cdproto/target"

	"github.com/sitehand/sitehand/drivers"
	"github.com/sitehand/sitehand/drivers/cdp"
)

// tab is a Tab of extension/chrome/worker/tabs.js.
type tab struct {
	ID         int    `json:"id"`
	URL        string `json:"url"`
	Title      string `json:"title"`
	Active     bool   `json:"active"`
	WindowID   int    `json:"windowId"`
	WindowType string `json:"windowType"`
	Sleeping   bool   `json:"sleeping"`
	Connected  bool   `json:"connected"`
}

func (t tab) asDriver() drivers.Tab {
	return drivers.Tab{
		ID: strconv.Itoa(t.ID), Number: t.ID, URL: cmp.Or(t.URL, "about:blank"), Title: t.Title, Active: t.Active,
		WindowID: t.WindowID, WindowType: t.WindowType, Sleeping: t.Sleeping, Connected: t.Connected,
	}
}

// askAbout sends a command that names a tab, whose id is a number in the browser.
func askAbout[R any](ctx context.Context, b *Browser, method, tabID string) (R, error) {
	return ask[R](ctx, b, method, map[string]json.RawMessage{"tabId": json.RawMessage(tabID)})
}

func (b *Browser) list(ctx context.Context, method string) ([]drivers.Tab, error) {
	listed, err := ask[[]tab](ctx, b, method, cdp.Empty{})
	b.awaitChores(ctx)
	tabs := make([]drivers.Tab, len(listed))
	for i, tab := range listed {
		tabs[i] = tab.asDriver()
	}
	return tabs, err
}

// Tabs implements drivers.Browser. It leaves out what the user keeps from agents.
func (b *Browser) Tabs(ctx context.Context) ([]drivers.Tab, error) { return b.list(ctx, "Relay.tabs") }

// Visible implements drivers.Browser.
func (b *Browser) Visible(ctx context.Context, _ string) ([]drivers.Tab, error) {
	return b.list(ctx, "Relay.frontTabs")
}

// Tab describes one tab.
func (b *Browser) Tab(ctx context.Context, tabID string) (drivers.Tab, error) {
	found, err := askAbout[tab](ctx, b, "Relay.tab", tabID)
	return found.asDriver(), err
}

// Open implements drivers.Browser.
func (b *Browser) Open(ctx context.Context, request drivers.OpenRequest) (drivers.Tab, error) {
	opened, err := ask[tab](ctx, b, "Relay.open", map[string]string{"url": request.URL})
	return opened.asDriver(), err
}

// Attach implements drivers.Browser.
func (b *Browser) Attach(ctx context.Context, tabID string) (*cdp.Session, error) {
	attached, err := askAbout[target.AttachToTargetResult](ctx, b, "Relay.attach", tabID)
	if err != nil {
		if ctx.Err() != nil {
			// The browser may attach yet, and nobody would then have the tab.
			go b.Detach(context.WithoutCancel(ctx), tabID) //nolint:errcheck // nobody waits for it
		}
		return nil, err
	}
	if session := b.conn.Session(attached.SessionID); session != nil {
		return session, nil
	}
	return nil, refusal{Reason: "closed"}.fault()
}

// Detach implements drivers.Browser.
func (b *Browser) Detach(ctx context.Context, tabID string) error {
	_, err := askAbout[cdp.Empty](ctx, b, "Relay.detach", tabID)
	return err
}

// CloseTab implements drivers.Browser.
func (b *Browser) CloseTab(ctx context.Context, tabID string) error {
	_, err := askAbout[cdp.Empty](ctx, b, "Relay.close", tabID)
	return err
}

// Focus implements drivers.Browser.
func (b *Browser) Focus(ctx context.Context, tabID string) error {
	_, err := askAbout[cdp.Empty](ctx, b, "Relay.focus", tabID)
	return err
}

// Diagnose tells what the browser knows of a tab's window, targets and frames, without attaching.
func (b *Browser) Diagnose(ctx context.Context, tabID string) (map[string]any, error) {
	return askAbout[map[string]any](ctx, b, "Relay.diagnose", tabID)
}
