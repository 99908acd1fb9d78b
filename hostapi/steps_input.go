package hostapi

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"math"

	"github.com/sitehand/sitehand/hostapi/act"
	"github.com/sitehand/sitehand/hostapi/overlay"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/internal/fault"
)

// input runs a step that gives the page input. The action fills in the outcome, and may return a note.
func (c *Call) input(ctx context.Context, p *page.Page, action func(context.Context, outcome) (string, error)) (outcome, error) {
	done := outcome{}
	lines, _, err := c.watch(ctx, p, func(ctx context.Context, _ *page.Page) (string, error) { return action(ctx, done) })
	return withEffects(done, lines), err
}

// onElement is the keys of a step that needs an element.
type onElement struct {
	op
	Selector string `json:"selector"`
}

func (s onElement) check(*Session) error {
	if s.Selector == "" {
		return missing("a selector")
	}
	return nil
}

// atPoint is the keys of a step that may name a point in the viewport.
type atPoint struct {
	X *float64 `json:"x"`
	Y *float64 `json:"y"`
}

func (s atPoint) point() (act.Point, bool) {
	if s.X == nil || s.Y == nil {
		return act.Point{}, false
	}
	return act.Point{X: *s.X, Y: *s.Y}, true
}

type clickStep struct {
	onElement
	atPoint
	Button     string   `json:"button"`
	ClickCount int      `json:"clickCount"`
	Modifiers  []string `json:"modifiers"`
}

func (s *clickStep) press() act.Press {
	return act.Press{Button: s.Button, ClickCount: s.ClickCount, Modifiers: s.Modifiers}
}

func (s *clickStep) check(*Session) error {
	if _, ok := s.point(); !ok && s.Selector == "" {
		return missing("a selector, or x and y")
	}
	return s.press().Check()
}

func (s *clickStep) run(ctx context.Context, call *Call, p *page.Page) (outcome, error) {
	return call.input(ctx, p, func(ctx context.Context, done outcome) (string, error) {
		if point, ok := s.point(); ok {
			done["clicked"] = point
			overlay.FollowClick(ctx, p, point.X, point.Y)
			return "", act.ClickAt(ctx, p, point, s.press())
		}
		hit, err := act.Click(ctx, act.Named(p, s.Selector), act.Options{Press: s.press()})
		if err == nil && !p.Main().Navigating() {
			overlay.FollowClick(ctx, p, hit.X, hit.Y)
		}
		done["clicked"] = struct {
			Selector string `json:"selector"`
			act.Point
		}{s.Selector, act.Point{X: math.Round(hit.X), Y: math.Round(hit.Y)}}
		return hit.Note, err
	})
}

type hoverStep struct{ onElement }

func (s *hoverStep) run(ctx context.Context, call *Call, p *page.Page) (outcome, error) {
	return call.input(ctx, p, func(ctx context.Context, done outcome) (string, error) {
		done["hovered"] = s.Selector
		_, err := act.Hover(ctx, act.Named(p, s.Selector), act.Options{})
		return "", err
	})
}

// scalar is text that may be written as a number or a boolean.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '"', 'n':
		return json.Unmarshal(data, (*string)(s))
	case '[', '{':
		return errors.New("a value must be text")
	}
	*s = scalar(data)
	return nil
}

// fillStep is also type, which clicks the field first: some only become editable then.
type fillStep struct {
	onElement
	Value scalar `json:"value"`
}

func (s *fillStep) run(ctx context.Context, call *Call, p *page.Page) (outcome, error) {
	return call.input(ctx, p, func(ctx context.Context, done outcome) (string, error) {
		target := act.Named(p, s.Selector)
		if s.Op == "type" {
			_, err := act.Click(ctx, target, act.Options{})
			if p.Main().Navigating() {
				// A TIMEOUT here would pass for input that has arrived and waits on the server.
				return "", fault.New(fault.NotActionable, "the page is leaving, so nothing was typed. Take a snapshot, and use fill, which does not click.")
			}
			if err != nil {
				return "", err
			}
		}
		filled, err := act.Fill(ctx, target, string(s.Value), call.Session.Redactor(), act.Options{})
		if s.Op == "type" {
			done["typed"] = s.Selector
		} else {
			done["filled"], done["value"] = s.Selector, filled.Value
		}
		return filled.Note, err
	})
}

// scalars is one value or several.
type scalars []scalar

func (s *scalars) UnmarshalJSON(data []byte) error {
	if data[0] == '[' {
		return json.Unmarshal(data, (*[]scalar)(s))
	}
	*s = make(scalars, 1)
	return json.Unmarshal(data, &(*s)[0])
}

type selectStep struct {
	onElement
	Value scalars `json:"value"`
}

func (s *selectStep) run(ctx context.Context, call *Call, p *page.Page) (outcome, error) {
	var choices []act.Choice
	for _, value := range s.Value {
		choices = append(choices, act.Choice{Text: new(string(value))})
	}
	return call.input(ctx, p, func(ctx context.Context, done outcome) (string, error) {
		target := act.Named(p, s.Selector)
		values, err := act.Select(ctx, target, choices, act.Options{})
		done["selected"], done["value"] = s.Selector, nil
		switch {
		case errors.Is(err, act.ErrNotSelect):
			_, err = act.Click(ctx, target, act.Options{})
			return "It is not a <select>, so it was clicked, and no value was chosen.", err
		case len(values) == 1:
			done["value"] = values[0]
		case len(values) > 1:
			done["value"] = values
		}
		return "", err
	})
}

type checkStep struct {
	onElement
	Checked bool `json:"checked"`
	// Value is another name for Checked, since the other steps that set something use it.
	Value *bool `json:"value"`
}

func (s *checkStep) run(ctx context.Context, call *Call, p *page.Page) (outcome, error) {
	wanted := *cmp.Or(s.Value, &s.Checked)
	return call.input(ctx, p, func(ctx context.Context, done outcome) (string, error) {
		done["selector"], done["checked"] = s.Selector, wanted
		return "", act.Check(ctx, act.Named(p, s.Selector), wanted, act.Options{})
	})
}

type pressStep struct {
	onElement
	Key  string `json:"key"`
	Code string `json:"code"`
}

func (s *pressStep) check(*Session) error { return act.CheckChord(s.Key) }

func (s *pressStep) run(ctx context.Context, call *Call, p *page.Page) (outcome, error) {
	return call.input(ctx, p, func(ctx context.Context, done outcome) (string, error) {
		done["pressed"] = s.Key
		if s.Selector != "" {
			if err := act.TakeFocus(ctx, act.Named(p, s.Selector)); err != nil {
				return "", err
			}
		}
		return "", act.Keyboard(p).Press(ctx, act.Stroke{Chord: s.Key, Code: s.Code})
	})
}

type dragStep struct {
	onElement
	// From is another name for the selector.
	From string `json:"from"`
	To   string `json:"to"`
	// Position is the point on the element dropped on, from its top left. The default is its centre.
	Position *act.Point `json:"position"`
}

func (s *dragStep) check(*Session) error {
	if s.Selector = cmp.Or(s.Selector, s.From); s.Selector == "" || s.To == "" {
		return missing("a selector and a to")
	}
	return nil
}

func (s *dragStep) run(ctx context.Context, call *Call, p *page.Page) (outcome, error) {
	return call.input(ctx, p, func(ctx context.Context, done outcome) (string, error) {
		done["dragged"], done["to"] = s.Selector, s.To
		return act.Drag(ctx, act.Named(p, s.Selector), act.Named(p, s.To), act.Options{}, act.Options{Position: s.Position})
	})
}

type scrollStep struct {
	onElement
	atPoint
	DX *float64 `json:"dx"`
	DY *float64 `json:"dy"`
}

func (s *scrollStep) check(*Session) error { return nil }

func (s *scrollStep) run(ctx context.Context, call *Call, p *page.Page) (outcome, error) {
	delta := act.Point{X: *cmp.Or(s.DX, new(0.0)), Y: *cmp.Or(s.DY, new(0.0))}
	return call.input(ctx, p, func(ctx context.Context, done outcome) (string, error) {
		if s.DX == nil && s.DY == nil {
			if s.Selector != "" {
				done["scrolledTo"] = s.Selector
				_, err := act.Reveal(ctx, act.Named(p, s.Selector))
				return "", err
			}
			delta.Y = 600
		}
		at, err := s.wheelPoint(ctx, p)
		if err != nil {
			return "", err
		}
		moved, err := act.Scroll(ctx, p, at, delta)
		done["scrolled"], done["atEnd"] = struct {
			DX float64 `json:"dx"`
			DY float64 `json:"dy"`
		}{moved.X, moved.Y}, moved.AtEnd
		return "", err
	})
}

func (s *scrollStep) wheelPoint(ctx context.Context, p *page.Page) (act.Point, error) {
	if s.Selector != "" {
		hit, err := act.Hover(ctx, act.Named(p, s.Selector), act.Options{})
		return hit.Point, err
	}
	at := act.Point{X: *cmp.Or(s.X, new(400.0)), Y: *cmp.Or(s.Y, new(400.0))}
	if s.X != nil || s.Y != nil {
		return at, nil
	}
	return act.ScrollPoint(ctx, p, at)
}

type uploadStep struct {
	onElement
	Files []string `json:"files"`
	files []act.File
}

func (s *uploadStep) check(session *Session) error {
	if len(s.Files) == 0 {
		return missing("files, an array of paths")
	}
	if err := act.CheckFileCount(len(s.Files)); err != nil {
		return err
	}
	for _, name := range s.Files {
		path, err := session.Workspace().Resolve(name)
		if err != nil {
			return err
		}
		s.files = append(s.files, act.File{Path: path})
	}
	return s.onElement.check(session)
}

func (s *uploadStep) run(ctx context.Context, call *Call, p *page.Page) (outcome, error) {
	return call.input(ctx, p, func(ctx context.Context, done outcome) (string, error) {
		done["uploaded"], done["to"] = len(s.files), s.Selector
		if err := act.Upload(ctx, act.Named(p, s.Selector), s.files, act.Options{}); err != nil {
			return "", err
		}
		return "", act.Finish(ctx, p)
	})
}
