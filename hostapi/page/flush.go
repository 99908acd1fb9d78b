package page

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	cdppage "github.com/chromedp/cdproto/page"

	"github.com/sitehand/sitehand/drivers/cdp"
)

// startPatience is how long a navigation that was asked for may take to begin. Some never do.
const startPatience = 200 * time.Millisecond

// Flush returns once the events that the frame's renderer has already sent are dispatched.
func (f *Frame) Flush(ctx context.Context) error {
	return f.page.Await(ctx, f.startFlush())
}

// startFlush returns a condition for Await.
func (f *Frame) startFlush() (flushed func() bool) {
	var answered atomic.Bool
	f.afterFlush(func() {
		answered.Store(true)
		f.page.changed.Wake()
	})
	return answered.Load
}

// afterFlush asks the renderer for nothing. Any answer will do, a refusal too.
func (f *Frame) afterFlush(then func()) {
	cdp.Then(f.Session(), cdppage.Enable, cdppage.EnableParams{}, func(cdp.Empty, error) { then() })
}

// Within waits for a condition that may never come to hold. A busy browser can sit on an event for longer than
// any patience, so when that has run out, the frame must still show that it has caught up.
func (f *Frame) Within(ctx context.Context, patience time.Duration, condition func() bool) {
	if condition() {
		return
	}
	brief, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if !errors.Is(f.page.Await(brief, condition), context.DeadlineExceeded) {
		return
	}
	ctx, cancel = context.WithTimeout(ctx, answerPatience)
	defer cancel()
	flushed := f.startFlush()
	_ = f.page.Await(ctx, func() bool { return condition() || flushed() }) // the caller looks at how things stand
}

// AwaitDeparture waits until a navigation that was asked for since the mark has begun, if it is going to.
func (m Mark) AwaitDeparture(ctx context.Context) {
	m.frame.Within(ctx, startPatience, func() bool { return m.frame.Navigating() || m.Concluded() })
}

// AwaitOutcome waits until the frame is not navigating. A document that comes out of the browser's
// back/forward cache announces itself only after the browser has said that loading is over.
func (m Mark) AwaitOutcome(ctx context.Context) error {
	f := m.frame
	if err := f.await(ctx, func() bool { return !f.Navigating() }); err != nil || m.Moved() {
		return err
	}
	return f.Flush(ctx)
}
