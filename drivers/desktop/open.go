package desktop

import (
	"context"
	"errors"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/sitehand/sitehand/drivers"
	"github.com/sitehand/sitehand/internal/fault"
)

// openTimeout bounds an Open, which ends when the site has begun to answer.
const openTimeout = 45 * time.Second

// Placement says where a tab opened.
type Placement struct {
	// Background says that its conversation is off screen.
	Background bool `json:"background"`
	// Flashed says that the window showed that conversation for a moment, to open the tab.
	Flashed bool `json:"flashed"`
}

// Placement says where Open put a tab.
func (b *Browser) Placement(tabID string) Placement {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.placements[tabID]
}

// Open implements drivers.Browser. The tab opens at the URL, in the sidebar of the session's conversation.
func (b *Browser) Open(ctx context.Context, request drivers.OpenRequest) (drivers.Tab, error) {
	url := request.URL
	if url == "about:blank" {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return drivers.Tab{}, err
		}
		// The sidebar takes only web addresses, so an empty page is served to it.
		server := &http.Server{Handler: http.HandlerFunc(serveBlank), ReadHeaderTimeout: openTimeout}
		go server.Serve(listener) //nolint:errcheck // it ends when closed
		defer server.Close()
		url = "http://" + listener.Addr().String() + "/"
	}
	if !strings.HasPrefix(url, "http://") && !strings.HasPrefix(url, "https://") {
		return drivers.Tab{}, fault.New(fault.Denied,
			`DSH's sidebar opens only http and https. Serve the file on localhost, or pass browser: "launched".`)
	}
	opened, earlier, err := b.openView(ctx, conversationOf(request.SessionID), url)
	if err != nil {
		return drivers.Tab{}, err
	}
	tab, err := b.awaitGuest(ctx, opened.view, earlier)
	if err != nil {
		cleanup, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanupTimeout)
		defer cancel()
		return tab, errors.Join(err, ask(cleanup, opened.shell, nil, "close", opened.ID))
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.placements[tab.ID] = opened.Placement
	return tab, nil
}

func serveBlank(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Type", "text/html") }

type openedView struct {
	view
	Placement
}

// openView also returns the tabs that were there before.
func (b *Browser) openView(ctx context.Context, conversation, url string) (opened openedView, earlier []drivers.Tab, err error) {
	window, err := b.windowFor(ctx, conversation)
	if err != nil {
		return opened, nil, err
	}
	if earlier, err = b.Tabs(ctx); err != nil {
		return opened, nil, err
	}
	// The sidebar cannot be stopped midway, and only its answer names the tab to close after a cancellation.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), openTimeout)
	defer cancel()
	opened.shell = window.shell
	return opened, earlier, ask(ctx, window.shell, &opened, "open", conversation, url)
}

// awaitGuest finds the view's target among those whose ids are new. Its URL may change meanwhile, by a redirect.
func (b *Browser) awaitGuest(ctx context.Context, v view, earlier []drivers.Tab) (drivers.Tab, error) {
	ctx, cancel := context.WithTimeout(ctx, openTimeout)
	defer cancel()
	for {
		changed := b.guestsChanged.Next()
		if err := ask(ctx, v.shell, &v.URL, "address", v.ID); err != nil {
			return drivers.Tab{}, err
		}
		tabs, err := b.Tabs(ctx)
		if err != nil {
			return drivers.Tab{}, err
		}
		fresh := slices.DeleteFunc(tabs, func(tab drivers.Tab) bool {
			return slices.ContainsFunc(earlier, func(old drivers.Tab) bool { return old.ID == tab.ID })
		})
		if tab, ok := b.pair(ctx, []view{v}, fresh); ok {
			return tab, nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return drivers.Tab{}, fault.New(fault.Timeout, "the sidebar opened a tab, but its page could not be reached. Try again.")
		}
	}
}
