package desktop

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/chromedp/cdproto/runtime"

	"github.com/sitehand/sitehand/drivers"
	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/internal/fault"
)

// guestPatience is how long a guest gets to say when its document began.
const guestPatience = 15 * time.Second

// view is a webview element in DSH's window. Neither it nor CDP says which target it shows.
type view struct {
	ID       string `json:"id"`
	URL      string `json:"url"`
	OnScreen bool   `json:"onScreen"`

	shell *cdp.Session
}

// pair finds a view and a tab that show one document, and remembers them as one.
// Equal URLs are told apart by when each document began, which both sides can read without changing it.
func (b *Browser) pair(ctx context.Context, views []view, tabs []drivers.Tab) (drivers.Tab, bool) {
	type candidate struct {
		view view
		tab  drivers.Tab
	}
	var candidates []candidate
	for _, view := range views {
		for _, tab := range tabs {
			known, paired := b.knownView(tab.ID)
			if paired && known.ID == view.ID {
				return tab, true
			}
			if !paired && view.URL == tab.URL {
				candidates = append(candidates, candidate{view, tab})
			}
		}
	}
	for _, c := range candidates {
		if len(candidates) == 1 || b.sameDocument(ctx, c.view, c.tab) {
			b.mu.Lock()
			b.views[c.tab.ID] = c.view
			b.mu.Unlock()
			return c.tab, true
		}
	}
	return drivers.Tab{}, false
}

func (b *Browser) sameDocument(ctx context.Context, v view, tab drivers.Tab) bool {
	ctx, cancel := context.WithTimeout(ctx, guestPatience)
	defer cancel()
	var began float64
	if ask(ctx, v.shell, &began, "timeOrigin", v.ID) != nil {
		return false
	}
	// The session stays for whoever claims the tab: it enables nothing, and a second one would pass for the first.
	guest, err := b.Attach(ctx, tab.ID)
	if err != nil {
		return false
	}
	evaluated, err := cdp.Do(ctx, guest, runtime.Evaluate, runtime.EvaluateParams{Expression: "performance.timeOrigin"})
	if err != nil {
		return false
	}
	theirs, _ := strconv.ParseFloat(string(evaluated.Result.Value), 64) // zero is no document's
	return theirs == began
}

func (b *Browser) knownView(tabID string) (view, bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	known, ok := b.views[tabID]
	return known, ok
}

// askAbout has the plugin act on the view of a tab.
func (b *Browser) askAbout(ctx context.Context, tabID, operation string) error {
	if _, ok := b.knownView(tabID); !ok {
		if err := b.findView(ctx, tabID); err != nil {
			return err
		}
	}
	known, ok := b.knownView(tabID)
	if !ok {
		return fault.New(fault.PageNotFound, "DSH's sidebar does not show this page. Open it again with browser_open.")
	}
	return ask(ctx, known.shell, nil, operation, known.ID)
}

func (b *Browser) findView(ctx context.Context, tabID string) error {
	windows, err := b.Windows(ctx)
	if err != nil {
		return err
	}
	var views []view
	for _, window := range windows {
		views = append(views, window.views...)
	}
	tabs, err := b.Tabs(ctx)
	b.pair(ctx, views, slices.DeleteFunc(tabs, func(tab drivers.Tab) bool { return tab.ID != tabID }))
	return err
}
