package userbrowser

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/internal/jsonx"
)

// Tab is a tab, the popup or a worker, in the user's hands.
type Tab struct {
	*cdp.Session
	Target target.ID
}

// poll waits for what happens in the browser and sends no word.
func poll(ctx context.Context, happened func() bool) error {
	for !happened() {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(25 * time.Millisecond):
		}
	}
	return nil
}

// Read evaluates an expression, and decodes its value into out unless that is nil.
func (t *Tab) Read(ctx context.Context, expression string, out any) error {
	got, err := cdp.Do(ctx, t.Session, runtime.Evaluate,
		runtime.EvaluateParams{Expression: expression, AwaitPromise: new(true), ReturnByValue: new(true)})
	switch {
	case err != nil:
		return err
	case got.ExceptionDetails != nil:
		return errors.New(got.Result.Description)
	case out == nil:
		return nil
	}
	return jsonx.Unmarshal(got.Result.Value, out)
}

// Await waits until an expression is truthy.
func (t *Tab) Await(ctx context.Context, expression string) error {
	var last error
	err := poll(ctx, func() (truthy bool) {
		if err := t.Read(ctx, "(async () => Boolean(await ("+expression+")))()", &truthy); ctx.Err() == nil {
			last = err
		}
		return truthy
	})
	if err != nil {
		return fmt.Errorf("waiting for %s: %w", expression, errors.Join(err, last))
	}
	return nil
}

// AwaitState waits until the popup shows a state of the link.
func (t *Tab) AwaitState(ctx context.Context, state string) error {
	return t.Await(ctx, fmt.Sprintf(`document.querySelector("#status").dataset.state === %q`, state))
}

// aimScript gives an element's middle once it is enabled and under the pointer. The popup may be redrawn
// before the click arrives, so one that lands elsewhere is swallowed.
const aimScript = `(() => {
	const element = document.querySelector(%q);
	element.scrollIntoView({block: "nearest"});
	const box = element.getBoundingClientRect(), point = [box.x + box.width / 2, box.y + box.height / 2];
	if (element.disabled || !element.contains(document.elementFromPoint(...point))) throw new Error("it cannot be clicked");
	self.missedClick = false;
	addEventListener("click", (event) => {
		self.missedClick = !element.contains(event.target);
		if (self.missedClick) event.preventDefault(), event.stopImmediatePropagation();
	}, {capture: true, once: true});
	return point;
})()`

// Click clicks an element with the mouse. The click may close the tab.
func (t *Tab) Click(ctx context.Context, selector string) error {
	var last error
	err := poll(ctx, func() bool {
		var point [2]float64
		if last = t.Read(ctx, fmt.Sprintf(aimScript, selector), &point); last != nil {
			return t.Err() != nil
		}
		var missed bool
		if last = t.ClickAt(ctx, point[0], point[1]); last == nil {
			_ = t.Read(ctx, "self.missedClick === true", &missed) // a tab that has gone was hit
		}
		return !missed
	})
	if err = errors.Join(err, last); err != nil {
		return fmt.Errorf("clicking %s: %w", selector, err)
	}
	return nil
}

// ClickAt clicks a point of the viewport. The click may close the tab.
func (t *Tab) ClickAt(ctx context.Context, x, y float64) error {
	press := input.DispatchMouseEventParams{Type: "mousePressed", X: x, Y: y, Button: "left", ClickCount: 1}
	release := press
	release.Type = "mouseReleased"
	cdp.Start(t.Session, input.DispatchMouseEvent, press)
	if _, err := cdp.Do(ctx, t.Session, input.DispatchMouseEvent, release); t.Err() == nil {
		return err
	}
	return nil
}

// Type clicks a field and puts text into it.
func (t *Tab) Type(ctx context.Context, selector, text string) error {
	if err := errors.Join(t.Click(ctx, selector), t.Read(ctx, "document.activeElement.select()", nil)); err != nil {
		return err
	}
	_, err := cdp.Do(ctx, t.Session, input.InsertText, input.InsertTextParams{Text: text})
	return err
}

// Choose gives a file to a file input.
func (t *Tab) Choose(ctx context.Context, selector, path string) error {
	found, err := cdp.Do(ctx, t.Session, runtime.Evaluate, runtime.EvaluateParams{Expression: fmt.Sprintf("document.querySelector(%q)", selector)})
	if err == nil {
		_, err = cdp.Do(ctx, t.Session, dom.SetFileInputFiles, dom.SetFileInputFilesParams{Files: []string{path}, ObjectID: found.Result.ObjectID})
	}
	return err
}

// Leave stops driving the tab, and leaves it as it is.
func (t *Tab) Leave() {
	cdp.Start(t.Conn().Root(), target.DetachFromTarget, target.DetachFromTargetParams{SessionID: t.ID})
}

// Close closes the tab, and waits until it has gone.
func (t *Tab) Close(ctx context.Context) error {
	cdp.Start(t.Conn().Root(), target.CloseTarget, target.CloseTargetParams{TargetID: t.Target})
	select {
	case <-t.Done():
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
