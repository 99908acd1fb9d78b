package hostapi

import (
	"context"
	"strings"

	"github.com/sitehand/sitehand/hostapi/act"
	"github.com/sitehand/sitehand/hostapi/page"
)

func init() {
	Register("page.click", clickElement)
	Register("page.fill", fillElement)
	Register("page.press", pressKey)
}

type actionArgs struct {
	PageRef
	Observe bool `json:"observe"`
}

type actionResult struct {
	PageID string `json:"pageId"`
	// Result is all that the action set off, for a model. It is empty if that was nothing.
	Result string `json:"result"`
	act.Effects
	observation
}

// perform runs an action, which may return a note, and reports what it set off.
func (c *Call) perform(ctx context.Context, args actionArgs, action func(context.Context, *page.Page) (string, error)) (actionResult, error) {
	p, err := c.Page(ctx, args.PageRef)
	if err != nil {
		return actionResult{}, err
	}
	result := actionResult{PageID: p.ID}
	var lines []string
	result.observation, err = c.observe(ctx, p, args.Observe, func() (err error) {
		lines, result.Effects, err = c.watch(ctx, p, action)
		return err
	})
	result.Result = strings.Join(append(lines, result.observation.lines()...), "\n")
	return result, err
}

func (c *Call) watch(ctx context.Context, p *page.Page, action func(context.Context, *page.Page) (string, error)) (lines []string, effects act.Effects, err error) {
	ctx, cancel := withTimeout(ctx, c.Session.Settings().TimeoutMs)
	defer cancel()
	effects, err = act.Watch(ctx, p, func() error {
		note, err := action(ctx, p)
		if note != "" {
			lines = append(lines, note)
		}
		return err
	})
	if ctx.Err() != nil && err != nil {
		c.unstick(p)
	}
	return append(lines, effects.Lines...), effects, err
}

type clickArgs struct {
	actionArgs
	Ref       string   `json:"ref"`
	Button    string   `json:"button"`
	Double    bool     `json:"double"`
	Modifiers []string `json:"modifiers"`
}

func clickElement(ctx context.Context, call *Call, args clickArgs) (actionResult, error) {
	press := act.Press{Button: args.Button, ClickCount: 1, Modifiers: args.Modifiers}
	if args.Double {
		press.ClickCount = 2
	}
	return call.perform(ctx, args.actionArgs, func(ctx context.Context, p *page.Page) (string, error) {
		hit, err := act.Click(ctx, act.Named(p, args.Ref), act.Options{Press: press})
		return hit.Note, err
	})
}

type fillArgs struct {
	actionArgs
	Ref    string `json:"ref"`
	Text   string `json:"text"`
	Submit bool   `json:"submit"`
}

func fillElement(ctx context.Context, call *Call, args fillArgs) (actionResult, error) {
	return call.perform(ctx, args.actionArgs, func(ctx context.Context, p *page.Page) (string, error) {
		filled, err := act.Fill(ctx, act.Named(p, args.Ref), args.Text, call.Session.Redactor(), act.Options{})
		if err != nil || !args.Submit {
			return filled.Note, err
		}
		if !filled.Refocus(ctx) {
			return strings.TrimSpace(filled.Note + " Enter was not pressed, since the field no longer takes keys."), nil
		}
		return filled.Note, act.Keyboard(p).Press(ctx, act.Stroke{Chord: "Enter"})
	})
}

type pressArgs struct {
	actionArgs
	Key string `json:"key"`
}

func pressKey(ctx context.Context, call *Call, args pressArgs) (actionResult, error) {
	return call.perform(ctx, args.actionArgs, func(ctx context.Context, p *page.Page) (string, error) {
		return "", act.Keyboard(p).Press(ctx, act.Stroke{Chord: args.Key})
	})
}
