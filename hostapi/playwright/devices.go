package playwright

import (
	"context"

	"github.com/sitehand/sitehand/hostapi/act"
)

// KeyboardArgs are one use of the keyboard. Text is a key's name, except to type and insertText.
type KeyboardArgs struct {
	Target
	Action string  `json:"action"`
	Text   string  `json:"text"`
	Delay  float64 `json:"delay"`
}

// Keyboard sends keys to whatever has the focus.
func (t *Tab) Keyboard(ctx context.Context, args KeyboardArgs) (_ Result, err error) {
	keys, delay := act.Keyboard(t.page), milliseconds(args.Delay)
	switch args.Action {
	case "down":
		t.atEnd(keys.ReleaseAll)
		err = keys.Down(ctx, args.Text)
	case "up":
		err = keys.Up(ctx, args.Text)
	case "press":
		return Result{}, keys.Press(ctx, act.Stroke{Chord: args.Text, Delay: delay})
	case "type":
		act.LearnIfSecret(ctx, t.page, args.Text, t.Redactor)
		err = keys.Type(ctx, args.Text, delay)
	default:
		act.LearnIfSecret(ctx, t.page, args.Text, t.Redactor)
		err = keys.InsertText(ctx, args.Text)
	}
	if err != nil {
		return Result{}, err
	}
	return Result{}, act.Finish(ctx, t.page)
}

// PressArgs say how a mouse button is pressed.
type PressArgs struct {
	Button     string  `json:"button"`
	ClickCount int     `json:"clickCount"`
	Delay      float64 `json:"delay"`
}

func (p PressArgs) press() act.Press {
	return act.Press{Button: p.Button, ClickCount: p.ClickCount, Delay: milliseconds(p.Delay)}
}

// MouseArgs are one use of the mouse. The point is the distance for the wheel, and otherwise a place.
type MouseArgs struct {
	Target
	PressArgs
	act.Point
	Action string `json:"action"`
	Steps  int    `json:"steps"`
}

// Mouse sends mouse input to whatever is under it.
func (t *Tab) Mouse(ctx context.Context, args MouseArgs) (_ Result, err error) {
	mouse := act.Mouse(t.page)
	switch args.Action {
	case "move":
		err = mouse.Move(ctx, args.Point, args.Steps)
	case "down":
		t.atEnd(mouse.ReleaseAll)
		err = mouse.Down(ctx, args.press())
	case "up":
		err = mouse.Up(ctx, args.press())
	case "wheel":
		err = mouse.Wheel(ctx, args.Point)
	case "dblclick":
		args.ClickCount = 2
		fallthrough
	default:
		err = mouse.Click(ctx, args.Point, args.press())
	}
	return Result{}, err
}
