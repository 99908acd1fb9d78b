package act

import (
	"context"
	"slices"

	"github.com/sitehand/sitehand/hostapi/page"
)

// scriptOptions are Options as aim.js and fields.js take them.
type scriptOptions struct {
	Guard    string `json:"guard"`
	Enabled  bool   `json:"enabled"`
	Force    bool   `json:"force"`
	Exact    bool   `json:"exact"`
	Position *Point `json:"position"`
}

func (o Options) forScript(guard string) scriptOptions {
	script := scriptOptions{Guard: guard, Enabled: guard == "press", Force: o.Force, Exact: o.Playwright, Position: o.Position}
	if o.Trial || o.Force {
		script.Guard = ""
	}
	return script
}

type aim struct {
	readiness
	Point
	FrameWidth float64 `json:"frameWidth"`
	Scrolled   bool    `json:"scrolled"`
	// Guarded says that the element's document will give a verdict on the input.
	Guarded bool `json:"guarded"`
}

// aimAt finds a point in the main frame's viewport that reaches the element through every frame around it.
func aimAt(ctx context.Context, element page.Element, options scriptOptions) (found aim, err error) {
	p := element.Frame.Page()
	if err := p.Stage(ctx, false); err != nil {
		return found, err
	}
	verdictsOf(p).reset()
	if err = element.Call(ctx, "aimAtElement", &found, options); err == nil && found.Wait != "" {
		return found, NotYet(found.Wait)
	}
	if err == nil {
		err = found.carryOut(ctx, element.Frame, options)
	}
	if err == nil && found.Scrolled && hasCrossSiteFrames(p) {
		// The browser picks the process that gets an event from the last frame drawn.
		err = p.Main().Call(ctx, "afterFrames", nil, 2)
	}
	if err != nil {
		disarm(element.Frame)
	}
	return found, err
}

// carryOut takes an aim from a frame's viewport to the main frame's.
func (a *aim) carryOut(ctx context.Context, frame *page.Frame, options scriptOptions) (err error) {
	for ; frame.Parent() != nil && err == nil; frame = frame.Parent() {
		var owner page.Element
		if owner, err = frame.Owner(ctx); err == nil {
			err = owner.Call(ctx, "aimThroughFrame", a, *a, options)
			err = a.check(err)
		}
	}
	return err
}

// checkFramesAround says NotYet if something outside an element's frame covers it.
func checkFramesAround(ctx context.Context, element page.Element) error {
	if element.Frame.Parent() == nil {
		return nil
	}
	var found aim
	if err := element.Call(ctx, "aimAtElement", &found, scriptOptions{Force: true}); err != nil || found.Wait != "" {
		return err // its own document is for the action to judge
	}
	return found.carryOut(ctx, element.Frame, scriptOptions{})
}

func hasCrossSiteFrames(p *page.Page) bool {
	return slices.ContainsFunc(p.Targets(), func(t page.Target) bool { return t.Type == "iframe" })
}
