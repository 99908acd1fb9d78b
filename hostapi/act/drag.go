package act

import (
	"context"

	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/internal/fault"
)

// dragSteps gives libraries that wait for a few pixels of travel, or for a second move, what they wait for.
const dragSteps = 5

// Drag presses on one element and releases on another, whether the page uses mouse events or native drag and drop.
// Of toOptions only Position, Force and Steps count.
func Drag(ctx context.Context, from, to Target, fromOptions, toOptions Options) (note string, err error) {
	if err := Retry(ctx, to, func(element page.Element) error { return checkDropTarget(ctx, element, toOptions) }); err != nil {
		return "", err
	}
	start, err := Hover(ctx, from, fromOptions)
	if err != nil || fromOptions.Trial {
		return "", err
	}
	p, mouse := from.Page, Mouse(from.Page)
	defer mouse.ReleaseAll()
	if err := mouse.Down(ctx, Press{}); err != nil {
		return "", err
	}
	// A native drag begins only if the mouse moves before any scrolling takes the element away.
	if err := mouse.Move(ctx, Point{start.X + 5, start.Y + 5}, 1); err != nil {
		return "", err
	}
	err = Retry(ctx, to, func(element page.Element) error {
		// What is being dragged usually covers the place where it is going.
		found, err := aimAt(ctx, element, scriptOptions{Guard: "drop", Force: true, Exact: true, Position: toOptions.Position})
		if err != nil {
			return err
		}
		err = mouse.Move(ctx, found.Point, max(toOptions.Steps, dragSteps))
		native := mouse.isDragging()
		if err == nil {
			err = mouse.Up(ctx, Press{})
		}
		// A held button keeps mouse events in the frame where it went down, so another cannot tell.
		canTell := found.Guarded && (native || element.Frame == start.frame)
		if err = endInput(ctx, element.Frame, err); err == nil && canTell && !fromOptions.Playwright {
			note, err = judgeDrop(p, native)
		}
		return final(err)
	})
	return note, err
}

// checkDropTarget looks before the press, so that a bad target leaves no button down. Only then can what
// covers it be told from what is dragged. One that is hidden may yet show once the drag has begun.
func checkDropTarget(ctx context.Context, element page.Element, options Options) error {
	if options.Force {
		return nil
	}
	var state readiness
	if err := element.Call(ctx, "checkDropTarget", &state); state.check(err) != nil {
		return state.check(err)
	}
	return checkFramesAround(ctx, element)
}

func judgeDrop(p *page.Page, native bool) (note string, err error) {
	heard := verdictsOf(p)
	_, reached := heard.has("hit")
	_, dropped := heard.has("dropped")
	other, elsewhere := heard.has("changed")
	switch {
	case p.Dialog() != nil:
	case !reached:
		err = fault.New(fault.NotActionable, "the drag did not reach its target, which moved away. Take a snapshot to see where the element is.")
	case native && !dropped:
		err = fault.New(fault.NotActionable, "the drag reached its target, but the page takes no drop there. Take a snapshot, and choose another target.")
	case elsewhere:
		note = "The target moved during the drag, so the button came up on " + other + "."
	}
	return note, err
}
