// Package act gives a page trusted input, and reports success only if the input reached the element that was meant.
package act

import (
	"context"
	"errors"
	"time"

	"github.com/sitehand/sitehand/hostapi/locate"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/internal/fault"
)

// Point is a place in CSS pixels, from the top left of a viewport.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Target is the element of an action, found afresh for each attempt.
type Target struct {
	Page *page.Page
	Find func(ctx context.Context) (page.Element, error)
	// Fixed says that Find always gives the same element, so its loss is final.
	Fixed bool
	// Patience is how long to wait for it to appear and be ready. Zero waits until the context ends.
	Patience time.Duration
}

// ToolPatience is how long the tools wait for an element before they say what is wrong with it.
const ToolPatience = 3 * time.Second

// minAttempts keeps a machine on which one attempt outlasts the patience from making only that one.
const minAttempts = 3

// Named is the target that a tool names by a ref or selector.
func Named(p *page.Page, selector string) Target {
	_, err := p.Element(selector)
	isRef := !fault.Is(err, fault.InvalidArgument)
	return Target{Page: p, Fixed: isRef, Patience: ToolPatience, Find: func(ctx context.Context) (page.Element, error) {
		return locate.One(ctx, p, selector, locate.Options{})
	}}
}

// NotYet is an attempt that had no effect, and may succeed once the page has changed. It says what was seen.
type NotYet string

func (n NotYet) Error() string { return string(n) }

// readiness is the part of a page script's reply that asks for another attempt.
type readiness struct {
	Wait string `json:"wait"`
}

func (r readiness) check(err error) error {
	if err == nil && r.Wait != "" {
		return NotYet(r.Wait)
	}
	return err
}

// Retry finds the target and runs attempt, again after each change to the page while either says NotYet
// or the element is missing. When the context ends first, the TIMEOUT says what was last seen.
func Retry(ctx context.Context, target Target, attempt func(page.Element) error) error {
	began := time.Now()
	var seen error
	for attempts := 1; ; attempts++ {
		element, err := target.Find(ctx)
		missing := fault.Is(err, fault.ElementNotFound)
		if err == nil {
			err = attempt(element)
		}
		_, early := errors.AsType[NotYet](err)
		if _, effect := errors.AsType[afterEffect](err); effect || !early && (target.Fixed || !missing && !fault.Is(err, fault.StaleRef)) {
			if seen != nil && !effect && errors.Is(err, context.DeadlineExceeded) {
				return lastSeen(seen)
			}
			return err
		}
		seen = err
		if target.Patience > 0 && attempts >= minAttempts && time.Since(began) > target.Patience {
			if early {
				return fault.New(fault.NotActionable, "%w. Deal with that first; a snapshot shows the page as it is.", err)
			}
			return err
		}
		if AwaitChange(ctx, target.Page) != nil {
			return lastSeen(seen)
		}
	}
}

func lastSeen(seen error) error {
	reason := seen.Error() + "."
	if coded, ok := errors.AsType[*fault.Error](seen); ok {
		reason = coded.Message
	}
	return fault.New(fault.Timeout, "the element was not ready in time: %s", reason)
}

// afterEffect is a failure that came after input was sent, so the attempt must not be repeated.
type afterEffect struct{ error }

func (e afterEffect) Unwrap() error { return e.error }

func final(err error) error {
	if err == nil {
		return nil
	}
	return afterEffect{err}
}

// recheck bounds the wait for a change, since frames, styles and layout can change without a mutation of the main document.
const recheck = 50 * time.Millisecond

// AwaitChange returns when it is worth looking at the page again. Its only error is the context's.
func AwaitChange(ctx context.Context, p *page.Page) error {
	brief, cancel := context.WithTimeout(ctx, recheck)
	defer cancel()
	if err := p.Main().Call(brief, "afterNextChange", nil, recheck.Milliseconds()); err != nil && !fault.Is(err, fault.StaleRef) {
		<-brief.Done()
	}
	return ctx.Err()
}
