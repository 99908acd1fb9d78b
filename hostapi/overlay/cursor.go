// Package overlay draws over a page: a cursor that shows where the mouse is, and a picker for the user.
package overlay

import (
	"context"
	"sync/atomic"

	"github.com/sitehand/sitehand/hostapi/page"
)

// usage says whether anything has ever been drawn on a page.
type usage struct{ drawn atomic.Bool }

func usageOf(p *page.Page) *usage { return page.State(p, func() *usage { return &usage{} }) }

// DrawCursor shows the cursor at a point of the viewport, with a ripple if it is clicking. It sends no input.
func DrawCursor(ctx context.Context, p *page.Page, x, y float64, clicking bool) error {
	usageOf(p).drawn.Store(true)
	return p.Main().Call(ctx, "drawCursor", nil, x, y, clicking)
}

// FollowClick moves the cursor to a click that has been made, if anyone could be watching: the browser has a window,
// or something has been drawn on the page before. A page that cannot draw it now goes without.
func FollowClick(ctx context.Context, p *page.Page, x, y float64) {
	if !p.Browser().Info().Headless || usageOf(p).drawn.Load() {
		_ = DrawCursor(ctx, p, x, y, true)
	}
}

// Hide keeps the overlay out of screenshots until show is called. It costs nothing on a page that never had one.
func Hide(ctx context.Context, p *page.Page) (show func()) {
	if !usageOf(p).drawn.Load() || p.Main().Call(ctx, "setOverlayHidden", nil, true) != nil {
		return func() {}
	}
	return func() { _ = p.Main().Call(ctx, "setOverlayHidden", nil, false) }
}
