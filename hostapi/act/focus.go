package act

import (
	"context"
	"time"

	cdptypes "github.com/chromedp/cdproto/cdp"

	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/hostapi/redact"
)

// Focus gives an element the keyboard, if it takes it.
func Focus(ctx context.Context, target Target) error {
	return Retry(ctx, target, func(element page.Element) error { return element.Call(ctx, "focusElement", nil) })
}

// TakeFocus is Focus for keys that must not go anywhere else.
func TakeFocus(ctx context.Context, target Target) error {
	return Retry(ctx, target, func(element page.Element) error {
		var taken bool
		if err := element.Call(ctx, "focusElement", &taken); err != nil || taken {
			return err
		}
		return NotYet(element.String() + " does not take the focus")
	})
}

// focus is what has the keyboard in one document.
type focus struct {
	InFrame bool `json:"inFrame"`
	Secret  bool `json:"secret"`
}

// framePatience is how long a focused frame gets to answer. One that cannot has no events to send either.
const framePatience = 3 * time.Second

// follow goes from the main document's focus down to the frame that has the keyboard, calling function in each.
func (f focus) follow(ctx context.Context, p *page.Page, function string) focus {
	for frame := p.Main(); f.InFrame && !p.Main().Navigating(); {
		ctx, cancel := context.WithTimeout(ctx, framePatience)
		defer cancel()
		var id cdptypes.FrameID
		if frame.LinkChildren(ctx) != nil || frame.Call(ctx, "focusedFrameId", &id) != nil {
			break
		}
		if frame, f = p.Frame(id), (focus{}); frame == nil || callPresent(ctx, frame, function, &f) != nil {
			break
		}
	}
	return f
}

// Finish lets the page's handlers finish with input that had no element as its target.
func Finish(ctx context.Context, p *page.Page) error {
	var found focus
	if err := callPresent(ctx, p.Main(), "finishInFocus", &found); err != nil {
		return afterInput(p, err)
	}
	// A focused frame's process sends its events in its own time.
	found.follow(ctx, p, "finishInFocus")
	return nil
}

// LearnIfSecret teaches the redactor text that is about to be typed, if the focus is in a secret field.
func LearnIfSecret(ctx context.Context, p *page.Page, text string, redactor *redact.Redactor) {
	var found focus
	if p.Main().Call(ctx, "describeFocus", &found) == nil && found.follow(ctx, p, "describeFocus").Secret {
		redactor.LearnPassword(text)
	}
}
