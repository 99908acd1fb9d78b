package act

import (
	"context"
	"errors"
	"time"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/internal/fault"
)

// mayTakeInput refuses before anything is sent to a page that is blocked or that its owner must not touch.
func mayTakeInput(ctx context.Context, p *page.Page) error {
	ctx, done := p.Guard(ctx)
	defer done()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return p.Main().MayRead()
}

// batch is input that is sent without waiting between events.
type batch []cdp.Pending[cdp.Empty]

// wait returns once the page has handled the input, or cannot because of what the input set off.
func (b batch) wait(ctx context.Context, p *page.Page) error {
	ctx, done := p.Guard(ctx)
	defer done()
	for _, event := range b {
		if _, err := event.Wait(ctx); err != nil {
			return afterInput(p, err)
		}
	}
	return nil
}

// interrupted reports whether err only says that input set off a dialog, a navigation or the page's closing.
func interrupted(p *page.Page, err error) bool {
	return fault.Is(err, fault.DialogOpen) || fault.Is(err, fault.StaleRef) || fault.Is(err, fault.PageNotFound) && p.Browser().Err() == nil
}

// afterInput is what a failure means once input has been sent. What the input set off is none.
func afterInput(p *page.Page, err error) error {
	switch {
	case interrupted(p, err), fault.Is(err, fault.Denied):
		return nil
	case errors.Is(err, context.DeadlineExceeded):
		return fault.New(fault.Timeout,
			"the input was sent, but the page has not answered since. Do not repeat it before a snapshot shows what it did.")
	}
	return err
}

// echoPatience is how long after the browser's word on input the page's own is likely to come. It decides only speed.
// A user's browser holds the page's timers until its next frame.
const echoPatience = 20 * time.Millisecond

// awaitEcho waits for a call that went ahead of input, to answer as soon as the page is done with it. That saves
// a round trip. The input has been handled by now, so a document that has not seen its end is told.
func awaitEcho(ctx context.Context, frame *page.Frame, call page.Started, out any) error {
	select {
	case <-call.Answered:
	case <-time.After(echoPatience):
		frame.Post("endInput")
	}
	return call.Wait(ctx, out)
}

// callPresent is Frame.Call for what only concerns the document that got the input, and not one that it led to.
func callPresent(ctx context.Context, frame *page.Frame, function string, out any) error {
	call, err := frame.Start(ctx, function)
	if err != nil {
		return err
	}
	return call.Wait(ctx, out)
}

// finishInput lets the handlers of a frame and those around it finish, so that their events have arrived, and removes the guards.
func finishInput(ctx context.Context, frame *page.Frame) error {
	for at := frame; at != nil; at = at.Parent() {
		if err := callPresent(ctx, at, "finishInput", nil); err != nil {
			disarm(at)
			if err = afterInput(at.Page(), err); err != nil {
				return err
			}
		}
	}
	return nil
}

// disarm removes the guards of a frame and those around it as soon as each can answer, as after a dialog.
// One that stayed would swallow the user's own input.
func disarm(frame *page.Frame) {
	for at := frame; at != nil; at = at.Parent() {
		at.Post("disarmGuard")
	}
}
