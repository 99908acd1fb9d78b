package evaluate

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"slices"

	cdptypes "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/jsonx"
)

// BindingCall is the page's call of an exposed function.
type BindingCall struct {
	Name  string           `json:"name"`
	Frame cdptypes.FrameID `json:"frame"`
	Call  float64          `json:"call"`
	Args  json.RawMessage  `json:"args"`
}

// Expose gives each document of the page a global function, until stop is called. Stop is never nil.
// The listener hears of each call, and must not block. Answer settles it.
func Expose(ctx context.Context, p *page.Page, name string, listener func(BindingCall)) (stop func(), err error) {
	var stops []func()
	stop = func() {
		for _, stop := range slices.Backward(stops) {
			stop()
		}
	}
	helper, err := helperSource()
	if err != nil {
		return stop, err
	}
	binding := "sitehand" + rand.Text()
	stops = append(stops, func() { withdraw(p, name) }, page.OnEachTarget(p, runtime.BindingCalled, func(session *cdp.Session, e *runtime.EventBindingCalled) {
		var call BindingCall
		if frame, _ := p.FrameOf(session, e.ExecutionContextID); frame != nil && e.Name == binding && jsonx.Unmarshal([]byte(e.Payload), &call) == nil {
			call.Name, call.Frame = name, frame.ID
			listener(call)
		}
	}))
	unbind, err := page.Broadcast(ctx, p, runtime.AddBinding, runtime.AddBindingParams{Name: binding}, func(session *cdp.Session, _ cdp.Empty) {
		cdp.Start(session, runtime.RemoveBinding, runtime.RemoveBindingParams{Name: binding})
	})
	if stops = append(stops, unbind); err != nil {
		return stop, err
	}
	undefine, err := p.AddInitScript(ctx, helper+".expose("+quote(name)+","+quote(binding)+")", true)
	stops = append(stops, undefine)
	return stop, err
}

// withdraw removes the function from the documents that have it, without waiting for them.
func withdraw(p *page.Page, name string) {
	for _, frame := range p.Frames() {
		if world, ok := frame.PresentContext(page.MainWorld); ok {
			cdp.Start(world.Session, runtime.Evaluate,
				runtime.EvaluateParams{Expression: "globalThis[" + quote(name) + "]?.withdraw?.()", UniqueContextID: world.UniqueID, Silent: new(true)})
		}
	}
}

// Answer settles a call of an exposed function. The answer's argument is {name, call, value} or {name, call, failed, error}.
func (s *Scope) Answer(ctx context.Context, frame *page.Frame, answer Script) error {
	answer.Source, answer.IsFunction = "(answer) => globalThis[answer.name]?.settle?.(answer)", true
	_, err := s.Value(ctx, frame, answer, Subject{})
	if fault.Is(err, fault.StaleRef) || fault.Is(err, fault.PageNotFound) {
		return nil // the caller has gone
	}
	return err
}
