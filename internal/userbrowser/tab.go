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

// Click clicks an element with the mouse, once it is enabled and under the pointer.
func (t *Tab) Click(ctx context.Context, selector string) error {
	middle := fmt.Sprintf(`(() => {
		const element = document.querySelector(%q);
		element.scrollIntoView({block: "nearest"});
		const box = element.getBoundingClientRect(), point = [box.x + box.width / 2, box.y + box.height / 2];
		return !element.disabled && element.contains(document.elementFromPoint(...point)) && point;
	})()`, selector)
	var point [2]float64
	if err := errors.Join(t.Await(ctx, middle), t.Read(ctx, middle, &point)); err != nil {
		return err
	}
	return t.ClickAt(ctx, point[0], point[1])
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
