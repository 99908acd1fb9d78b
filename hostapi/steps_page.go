package hostapi

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"strings"
	"time"

	"github.com/chromedp/cdproto/runtime"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/hostapi/act"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/internal/fault"
)

func navigateStep(ctx context.Context, call *Call, p *page.Page, args navigateArgs, key string, value any) (outcome, error) {
	args.PageID = p.ID
	arrived, err := navigatePage(ctx, call, args)
	line := "At " + arrived.URL + " — " + arrived.Title
	return withEffects(outcome{key: value}, append([]string{line}, arrived.Notes...)), err
}

type gotoStep struct {
	op
	URL     string `json:"url"`
	Back    bool   `json:"back"`
	Forward bool   `json:"forward"`
}

func (s *gotoStep) check(session *Session) (err error) {
	if s.Back && s.Forward || (s.Back || s.Forward) == (s.URL != "") {
		return missing("one of url, back and forward")
	}
	if s.URL != "" {
		s.URL, err = session.Workspace().CheckURL(s.URL)
	}
	return err
}

func (s *gotoStep) run(ctx context.Context, call *Call, p *page.Page) (outcome, error) {
	switch {
	case s.Back:
		return (&historyStep{op{"back"}}).run(ctx, call, p)
	case s.Forward:
		return (&historyStep{op{"forward"}}).run(ctx, call, p)
	}
	return navigateStep(ctx, call, p, navigateArgs{URL: s.URL}, "navigated", s.URL)
}

type historyStep struct{ op }

func (*historyStep) check(*Session) error { return nil }

func (s *historyStep) run(ctx context.Context, call *Call, p *page.Page) (outcome, error) {
	return navigateStep(ctx, call, p, navigateArgs{Type: s.Op}, "navigated", s.Op)
}

type reloadStep struct {
	op
	Hard bool `json:"hard"`
}

func (*reloadStep) check(*Session) error { return nil }

func (s *reloadStep) run(ctx context.Context, call *Call, p *page.Page) (outcome, error) {
	return navigateStep(ctx, call, p, navigateArgs{Type: "reload", Hard: s.Hard}, "reloaded", true)
}

type waitStep struct {
	onElement
	Ms        *float64 `json:"ms"`
	State     string   `json:"state"`
	QuietMs   float64  `json:"quietMs"`
	TimeoutMs float64  `json:"timeoutMs"`
}

func (s *waitStep) check(*Session) error {
	switch {
	case s.Ms != nil, s.State == "settle":
		return nil
	case s.State != "" && s.State != "visible" && s.State != "hidden":
		return fault.New(fault.InvalidArgument, "%q is not a state. Use visible, hidden or settle.", s.State)
	case s.Selector == "":
		return missing(`ms, a selector, or the state "settle"`)
	}
	return nil
}

func milliseconds(value, limit float64) time.Duration {
	return time.Duration(min(max(value, 0), limit)) * time.Millisecond
}

func (s *waitStep) run(ctx context.Context, _ *Call, p *page.Page) (outcome, error) {
	if s.Ms != nil {
		delay := milliseconds(*s.Ms, 60000)
		select {
		case <-time.After(delay):
			return outcome{"waitedMs": delay.Milliseconds()}, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	ctx, cancel := context.WithTimeout(ctx, milliseconds(s.TimeoutMs, 60000))
	defer cancel()
	switch s.State {
	case "settle":
		quiet := milliseconds(s.QuietMs, 5000)
		return outcome{"settled": true, "quietMs": quiet.Milliseconds()}, act.Settle(ctx, p, quiet)
	case "hidden":
		return outcome{"hidden": s.Selector}, act.AwaitShown(ctx, p, s.Selector, false)
	}
	return outcome{"appeared": s.Selector}, act.AwaitShown(ctx, p, s.Selector, true)
}

type existsStep struct{ onElement }

func (s *existsStep) run(ctx context.Context, _ *Call, p *page.Page) (outcome, error) {
	element, shown, err := act.FirstShown(ctx, p, s.Selector)
	if fault.Is(err, fault.ElementNotFound) || fault.Is(err, fault.StaleRef) && !errors.Is(err, page.ErrDocumentGone) {
		return outcome{"exists": false, "box": nil}, nil
	}
	var inFrame, inPage act.Box
	if err == nil {
		err = element.Call(ctx, "boxInFrame", &inFrame)
	}
	if err == nil {
		inPage, err = act.BoxOf(ctx, element)
	}
	type offset struct {
		X float64 `json:"ox"`
		Y float64 `json:"oy"`
	}
	return outcome{"exists": true, "box": struct {
		act.Point
		Width   float64 `json:"w"`
		Height  float64 `json:"h"`
		Visible bool    `json:"visible"`
		Frame   offset  `json:"frame"`
	}{
		act.Point{X: math.Round(inPage.X), Y: math.Round(inPage.Y)}, math.Round(inPage.Width), math.Round(inPage.Height), shown,
		offset{math.Round(inPage.X - inFrame.X), math.Round(inPage.Y - inFrame.Y)},
	}}, err
}

type evalStep struct {
	op
	Expression string `json:"expression"`
}

func (s *evalStep) check(*Session) error {
	if strings.TrimSpace(s.Expression) == "" {
		return missing("an expression")
	}
	return nil
}

func (s *evalStep) run(ctx context.Context, call *Call, p *page.Page) (outcome, error) {
	return call.input(ctx, p, func(ctx context.Context, done outcome) (string, error) {
		result, err := s.evaluate(ctx, p)
		done["value"] = nil
		switch refusal, refused := errors.AsType[*cdp.Error](err); {
		case refused:
			return "", fault.New(fault.ScriptError, "the expression gave no value: %s. Return plain data, and navigate in a step of its own.", refusal.Message)
		case fault.Is(err, fault.DialogOpen):
			return "The expression has no value yet.", nil
		case err != nil:
			return "", err
		case result.ExceptionDetails != nil:
			return "", fault.New(fault.ScriptError, "%s", page.ExceptionText(result.ExceptionDetails))
		case len(result.Result.Value) > 0:
			done["value"] = json.RawMessage(result.Result.Value)
		case result.Result.UnserializableValue != "":
			done["value"] = result.Result.UnserializableValue
		}
		return "", act.Finish(ctx, p)
	})
}

func (s *evalStep) evaluate(ctx context.Context, p *page.Page) (result runtime.EvaluateResult, err error) {
	ctx, release := p.Guard(ctx)
	defer release()
	for range 3 {
		var world page.Context
		if world, err = p.Main().Context(ctx, page.MainWorld); err != nil {
			break
		}
		result, err = cdp.Do(ctx, world.Session, runtime.Evaluate, runtime.EvaluateParams{
			Expression: s.Expression, UniqueContextID: world.UniqueID, ReturnByValue: new(true), AwaitPromise: new(true), UserGesture: new(true),
		})
		if !page.NeverRan(err) {
			break
		}
	}
	return result, err
}

type screenshotStep struct {
	op
	FullPage bool `json:"fullPage"`
}

func (*screenshotStep) check(*Session) error { return nil }

func (s *screenshotStep) run(ctx context.Context, call *Call, p *page.Page) (outcome, error) {
	shot, notes, err := call.showShot(ctx, p, act.ShotOptions{FullPage: s.FullPage})
	return withEffects(outcome{"png": shot.Data, "width": shot.Width, "height": shot.Height}, notes), err
}
