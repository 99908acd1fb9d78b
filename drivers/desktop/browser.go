// Package desktop uses DSH Desktop's sidebar as a browser. Its tabs are webview guests, which CDP can drive but
// cannot open, show or close: the DSH plugin does those, from inside DSH's window.
package desktop

import (
	"context"
	"sync"
	"time"

	"github.com/chromedp/cdproto/target"

	"github.com/sitehand/sitehand/drivers"
	"github.com/sitehand/sitehand/drivers/attach"
	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/notify"
)

// Kind is the sidebar's name among the browsers.
const Kind = "desktop"

// cleanupTimeout bounds what is asked of the sidebar when no call waits for it.
const cleanupTimeout = 10 * time.Second

// Browser is a drivers.Browser whose tabs are the sidebar's. DSH's own window is never one of them.
type Browser struct {
	*attach.Browser
	guestsChanged notify.Signal

	mu         sync.Mutex
	shells     map[target.ID]*cdp.Session
	views      map[string]view
	placements map[string]Placement
}

// Connect reaches the DSH Desktop that last wrote the port file.
func Connect(ctx context.Context, portFile string) (*Browser, error) {
	endpoint := Probe(ctx, portFile)
	if err := endpoint.Err(); err != nil {
		return nil, err
	}
	conn, err := attach.Dial(ctx, endpoint.socket)
	if err != nil {
		return nil, err
	}
	guests, err := attach.New(ctx, conn, attach.Options{
		Info: drivers.Info{Kind: Kind, Endpoint: endpoint.URL, Embedded: true}, TabType: "webview",
	})
	if err != nil {
		return nil, err
	}
	b := &Browser{
		Browser: guests,
		shells:  map[target.ID]*cdp.Session{}, views: map[string]view{}, placements: map[string]Placement{},
	}
	cdp.On(b.Root(), target.TargetCreated, func(*target.EventTargetCreated) { b.guestsChanged.Wake() })
	cdp.On(b.Root(), target.TargetInfoChanged, func(*target.EventTargetInfoChanged) { b.guestsChanged.Wake() })
	cdp.On(b.Root(), target.TargetDestroyed, func(e *target.EventTargetDestroyed) {
		b.mu.Lock()
		defer b.mu.Unlock()
		delete(b.views, string(e.TargetID))
		delete(b.placements, string(e.TargetID))
	})
	b.clearBadges() // a hub that was killed leaves them up
	return b, nil
}

// Visible implements drivers.Browser. Only the conversation on screen has a visible tab.
func (b *Browser) Visible(ctx context.Context, sessionID string) ([]drivers.Tab, error) {
	conversation := conversationOf(sessionID)
	window, err := b.windowFor(ctx, conversation)
	if err != nil {
		return nil, err
	}
	if conversation != "" && window.Mounted != conversation {
		return nil, fault.New(fault.PageForeignSession,
			"DSH is not showing this conversation. Ask the user to switch to it, or use browser_open.")
	}
	shown, ok := window.front()
	if !ok {
		return nil, nil
	}
	tabs, err := b.Tabs(ctx)
	if err != nil {
		return nil, err
	}
	if tab, ok := b.pair(ctx, []view{shown}, tabs); ok {
		return []drivers.Tab{tab}, nil
	}
	return nil, fault.New(fault.PageNotFound, "the sidebar's page is still loading, or does not answer. Try again when it shows.")
}

// CloseTab implements drivers.Browser. Closing the target would leave DSH an empty tab.
func (b *Browser) CloseTab(ctx context.Context, tabID string) error {
	return b.askAbout(ctx, tabID, "close")
}

// Focus implements drivers.Browser.
func (b *Browser) Focus(ctx context.Context, tabID string) error {
	return b.askAbout(ctx, tabID, "focus")
}

// Stage implements drivers.Stager.
func (b *Browser) Stage(ctx context.Context, tabID string, picture bool) error {
	if picture {
		return b.askAbout(ctx, tabID, "expose")
	}
	return b.askAbout(ctx, tabID, "layOut")
}

// ShowBadge marks a tab as an agent's for as long as the session lasts. A sidebar that cannot do so goes without.
func (b *Browser) ShowBadge(tabID string, session *cdp.Session) {
	for _, operation := range []string{"mark", "unmark"} {
		ctx, cancel := context.WithTimeout(context.Background(), cleanupTimeout)
		_ = b.askAbout(ctx, tabID, operation)
		cancel()
		<-session.Done()
	}
}

// Close takes the badges down and disconnects. DSH and its tabs go on.
func (b *Browser) Close() {
	b.clearBadges()
	b.Browser.Close()
}

func (b *Browser) clearBadges() {
	ctx, cancel := context.WithTimeout(context.Background(), cleanupTimeout)
	defer cancel()
	windows, _ := b.Windows(ctx) // a window that has gone has no badge
	for _, window := range windows {
		_ = ask(ctx, window.shell, nil, "unmarkAll")
	}
}
