package see

import (
	"context"
	"time"

	"github.com/sitehand/sitehand/hostapi/page"
)

// rehearsalPatience bounds work that nobody has asked for yet.
const rehearsalPatience = 2 * time.Second

// Rehearse does in the background, once, what makes the first read of a document slow, if an earlier one of the page was read.
// A read stops it, and makes every look-up again.
func Rehearse(p *page.Page) {
	r := readerOf(p)
	select {
	case r.turn <- struct{}{}:
	default:
		return
	}
	present, ok := p.Main().PresentContext(page.Isolated)
	if !ok || r.last == (page.Context{}) || r.last == present {
		<-r.turn
		return
	}
	r.last = present
	ctx, stop := context.WithTimeout(context.Background(), rehearsalPatience)
	r.stopRehearsal.Store(&stop)
	go func() {
		defer func() { <-r.turn }()
		defer stop()
		r.rehearse(ctx, p)
	}()
}

// rehearse leaves closed roots alone: a call that runs meanwhile has to be the one that learns of them.
// It drops errors, since the read that follows reports what is wrong.
func (r *reader) rehearse(ctx context.Context, p *page.Page) {
	ctx, done := p.Guard(ctx)
	defer done()
	// The answer comes once the modules have loaded, so a read that follows at once finds little to stop.
	var small bool
	if err := p.Main().Call(ctx, "isWorthRehearsing", &small); err != nil || !small {
		return
	}
	if listeners, err := r.listened.startSearch(ctx, []*page.Frame{p.Main()}); err == nil {
		listeners.finish(ctx)
	}
	if ctx.Err() == nil {
		_ = p.Main().Call(ctx, "rehearseOutline", nil)
	}
}
