package act

import (
	"context"

	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/internal/fault"
)

// Options are the choices that actions on elements share.
type Options struct {
	Press
	// Position is a point on the element, from the top left of its padding box.
	Position *Point
	// Force skips the checks. Trial makes them, and then does nothing.
	Force, Trial bool
	// Playwright keeps to Playwright's rules where the tools are more forgiving or more careful:
	// only an element's centre is aimed at, no label stands in for it, and a field may alter its text.
	Playwright bool
	// Steps is the number of moves that take the mouse to the element.
	Steps int
}

// Hit is where input reached its element.
type Hit struct {
	Point
	// Note is anything about it that the caller should hear.
	Note  string
	frame *page.Frame
}

// Click presses on an element once it is visible, still, enabled and uncovered.
func Click(ctx context.Context, target Target, options Options) (hit Hit, err error) {
	if err := options.Check(); err != nil {
		return hit, err
	}
	err = Retry(ctx, target, func(element page.Element) (err error) {
		hit, err = clickOnce(ctx, element, options)
		return err
	})
	return hit, err
}

func clickOnce(ctx context.Context, element page.Element, options Options) (Hit, error) {
	p := element.Frame.Page()
	found, err := aimAt(ctx, element, options.forScript("press"))
	if err != nil || options.Trial {
		return Hit{Point: found.Point}, err
	}
	if err := pressAt(ctx, element.Frame, found, options); err != nil {
		disarm(element.Frame)
		return Hit{}, final(err)
	}
	return judge(p, found, options)
}

// pressAt sends a click, and lets the frame and those around it finish with it.
func pressAt(ctx context.Context, frame *page.Frame, found aim, options Options) error {
	p, mouse := frame.Page(), Mouse(frame.Page())
	if options.Steps > 1 {
		if err := mouse.Move(ctx, found.Point, options.Steps); err != nil {
			return err
		}
	}
	// The guard knows the end only of a plain click.
	if !found.Guarded || options.ClickCount > 1 || len(options.Modifiers) > 0 {
		if err := mouse.Click(ctx, found.Point, options.Press); err != nil {
			return err
		}
		return finishInput(ctx, frame)
	}
	finish, err := frame.Start(ctx, "finishInput", true)
	if err == nil {
		err = mouse.Click(ctx, found.Point, options.Press)
	}
	if err != nil {
		return err
	}
	if err := afterInput(p, awaitEcho(ctx, frame, finish, nil)); err != nil {
		return err
	}
	return finishInput(ctx, frame.Parent())
}

// endInput removes the guards whether or not the input could be sent. Its failure is final.
func endInput(ctx context.Context, frame *page.Frame, sending error) error {
	if sending != nil {
		disarm(frame)
		return final(sending)
	}
	return final(finishInput(ctx, frame))
}

// judge turns the guards' verdicts into the action's result. Only input that a guard swallowed may be sent again.
func judge(p *page.Page, found aim, options Options) (Hit, error) {
	heard, hit := verdictsOf(p), Hit{Point: found.Point}
	_, reached := heard.has("hit")
	if other, missed := heard.has("missed"); missed && !reached {
		return hit, NotYet("the pointer would have landed on " + other + ", because the element moved or was covered")
	}
	if other, slipped := heard.has("slipped"); slipped && !options.Playwright {
		return hit, final(fault.New(fault.NotActionable,
			"the element moved between press and release, so the button came up on %s and no click reached it. Take a snapshot, and click again if need be.", other))
	}
	if other, changed := heard.has("changed"); changed {
		hit.Note = "The page changed on the press, so the button came up on " + other + ". The element got the press, but no click."
	}
	if !reached && found.Guarded && p.Dialog() == nil && p.Err() == nil {
		return hit, final(fault.New(fault.NotActionable,
			"the input was sent but did not arrive at the element: the page took it first, or was navigating. Take a snapshot before trying again."))
	}
	return hit, nil
}

// Hover moves the mouse onto an element.
func Hover(ctx context.Context, target Target, options Options) (hit Hit, err error) {
	_, modifiers, err := options.parse()
	if err != nil {
		return hit, err
	}
	p := target.Page
	err = Retry(ctx, target, func(element page.Element) error {
		found, err := aimAt(ctx, element, options.forScript("hover"))
		if err != nil || options.Trial {
			return err
		}
		Keyboard(p).sendAll(modifiers, true)
		err = Mouse(p).Move(ctx, found.Point, options.Steps)
		Keyboard(p).sendAll(modifiers, false)
		if err = endInput(ctx, element.Frame, err); err != nil {
			return err
		}
		if _, reached := verdictsOf(p).has("hit"); !reached && found.Guarded && p.Dialog() == nil {
			return NotYet("the pointer did not arrive at the element")
		}
		hit = Hit{Point: found.Point, frame: element.Frame}
		return nil
	})
	return hit, err
}

// Check clicks a checkbox or radio button if it is not in the wanted state, and makes sure that it then is.
func Check(ctx context.Context, target Target, wanted bool, options Options) error {
	var state struct {
		Checked bool `json:"checked"`
		Radio   bool `json:"radio"`
	}
	return Retry(ctx, target, func(element page.Element) error {
		if err := element.Call(ctx, "readChecked", &state); err != nil || state.Checked == wanted {
			return err
		}
		if state.Radio && !wanted {
			return fault.New(fault.NotActionable, "Cannot uncheck a radio button. Check another of its group.")
		}
		if _, err := clickOnce(ctx, element, options); err != nil || options.Trial {
			return err
		}
		for attempt := range 2 {
			if attempt > 0 {
				// Some frameworks draw the new state only at the next frame.
				_ = element.Frame.Call(ctx, "afterFrames", nil, 2) // the read below reports any failure
			}
			err := element.Call(ctx, "readChecked", &state)
			if fault.Is(err, fault.StaleRef) && !target.Fixed {
				// The click has redrawn it, so ask the one that took its place.
				if successor, missing := target.Find(ctx); missing == nil {
					err = successor.Call(ctx, "readChecked", &state)
				}
			}
			if interrupted(target.Page, err) || err == nil && state.Checked == wanted {
				return nil
			} else if err != nil {
				return final(err)
			}
		}
		return final(fault.New(fault.NotActionable, "Clicking the checkbox did not change its state. Take a snapshot to see why."))
	})
}

// ClickAt clicks whatever is at a point of the viewport.
func ClickAt(ctx context.Context, p *page.Page, at Point, press Press) error {
	view, err := Viewport(ctx, p)
	if err != nil {
		return err
	}
	if at.X < 0 || at.Y < 0 || at.X >= view.Width || at.Y >= view.Height {
		return fault.New(fault.InvalidArgument,
			"(%g, %g) is outside the viewport of %gx%g. Scroll first, or name the element.", at.X, at.Y, view.Width, view.Height)
	}
	if err := Mouse(p).Click(ctx, at, press); err != nil {
		return err
	}
	return Finish(ctx, p)
}
