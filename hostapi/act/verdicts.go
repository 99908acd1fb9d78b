package act

import (
	"context"
	"errors"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/runtime"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/internal/fault"
)

// verdictBinding is the function through which guard.js reports, in the isolated world alone.
const verdictBinding = "sitehandInput"

// verdicts are what the guards have said since the last input, each with the element that it names.
type verdicts struct {
	mu    sync.Mutex
	heard map[string]string
}

func verdictsOf(p *page.Page) *verdicts {
	return page.State(p, func() *verdicts {
		v := &verdicts{heard: map[string]string{}}
		p.EachTarget(func(target page.Target) {
			if !target.IsFrame() {
				return
			}
			cdp.On(target.Session, runtime.BindingCalled, func(e *runtime.EventBindingCalled) {
				if e.Name == verdictBinding {
					verdict, element, _ := strings.Cut(e.Payload, " ")
					v.mu.Lock()
					defer v.mu.Unlock()
					v.heard[verdict] = element
				}
			})
			cdp.Start(target.Session, runtime.AddBinding, runtime.AddBindingParams{Name: verdictBinding, ExecutionContextName: page.Isolated})
		})
		return v
	})
}

func (v *verdicts) reset() {
	v.mu.Lock()
	defer v.mu.Unlock()
	clear(v.heard)
}

func (v *verdicts) has(verdict string) (element string, ok bool) {
	v.mu.Lock()
	defer v.mu.Unlock()
	element, ok = v.heard[verdict]
	return element, ok
}

// interrupted reports whether err only says that input set off a dialog, a navigation or the page's closing.
func interrupted(p *page.Page, err error) bool {
	return fault.Is(err, fault.DialogOpen) || fault.Is(err, fault.StaleRef) || fault.Is(err, fault.PageNotFound) && p.Browser().Err() == nil
}

// finishInput lets the handlers of a frame and those around it finish, so that their events have arrived, and removes the guards.
func finishInput(ctx context.Context, frame *page.Frame) error {
	for at := frame; at != nil; at = at.Parent() {
		err := at.Call(ctx, "finishInput", nil)
		if err != nil && !fault.Is(err, fault.StaleRef) {
			disarm(at)
		}
		if err != nil && !interrupted(frame.Page(), err) && !fault.Is(err, fault.Denied) {
			return deliveredButLate(err)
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

func deliveredButLate(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return fault.New(fault.Timeout,
			"the input was sent, but the page has not answered since. Do not repeat it before a snapshot shows what it did.")
	}
	return err
}

// batch is input that is sent without waiting between events.
type batch []cdp.Pending[cdp.Empty]

// wait returns once the page has handled the input, or cannot because of what the input set off.
func (b batch) wait(ctx context.Context, p *page.Page) error {
	ctx, done := p.Guard(ctx)
	defer done()
	for _, event := range b {
		if _, err := event.Wait(ctx); interrupted(p, err) {
			return nil
		} else if err != nil {
			return deliveredButLate(err)
		}
	}
	return nil
}

// mayTakeInput refuses before anything is sent to a page that is blocked or that its owner must not touch.
func mayTakeInput(ctx context.Context, p *page.Page) error {
	ctx, done := p.Guard(ctx)
	defer done()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return p.Main().MayRead()
}
