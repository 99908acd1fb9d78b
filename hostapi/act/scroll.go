package act

import (
	"context"
	"slices"

	cdptypes "github.com/chromedp/cdproto/cdp"

	"github.com/sitehand/sitehand/hostapi/page"
)

// Reveal scrolls every container so that an element shows, and returns the element.
func Reveal(ctx context.Context, target Target) (revealed page.Element, err error) {
	err = Retry(ctx, target, func(element page.Element) (err error) {
		revealed = element
		// Scrolling in a cross-site frame reaches the frames around it only later, so each is asked itself.
		var chain []page.Element
		for at := element; ; {
			chain = append(chain, at)
			if at.Frame.Parent() == nil {
				break
			}
			if at, err = at.Frame.Owner(ctx); err != nil {
				return err
			}
		}
		for _, at := range slices.Backward(chain) {
			var state readiness
			if err := at.Call(ctx, "revealElement", &state); state.check(err) != nil {
				return state.check(err)
			}
		}
		if len(chain) > 1 {
			// A frame may be too tall to show whole, with the element in the part that does not.
			_, err = aimAt(ctx, element, scriptOptions{Force: true})
		}
		return err
	})
	return revealed, err
}

// Box is a rectangle in CSS pixels.
type Box struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// BoxOf returns an element's bounds in the main frame's viewport.
func BoxOf(ctx context.Context, element page.Element) (Box, error) {
	var box struct {
		Box
		FrameWidth float64 `json:"frameWidth"`
	}
	err := element.Call(ctx, "boxInFrame", &box)
	for frame := element.Frame; frame.Parent() != nil && err == nil; frame = frame.Parent() {
		var owner page.Element
		if owner, err = frame.Owner(ctx); err == nil {
			err = owner.Call(ctx, "boxThroughFrame", &box, box)
		}
	}
	return box.Box, err
}

// Scrolled is how far a turn of the wheel went.
type Scrolled struct {
	Point
	// AtEnd says that the pane can go no further that way.
	AtEnd bool `json:"atEnd"`
}

// Scroll turns the wheel over a point, and measures the panes under it, in every frame.
func Scroll(ctx context.Context, p *page.Page, at, delta Point) (Scrolled, error) {
	frames, err := watchPanes(ctx, p, at)
	if err == nil {
		err = Mouse(p).Move(ctx, at, 1)
	}
	if err == nil {
		err = Mouse(p).Wheel(ctx, delta)
	}
	total := Scrolled{AtEnd: true}
	for _, frame := range slices.Backward(frames) {
		var scrolled Scrolled
		if err == nil {
			err = frame.Call(ctx, "measureScroll", &scrolled, delta)
		}
		if scrolled.Point != (Point{}) {
			return scrolled, err
		}
		total.AtEnd = total.AtEnd && scrolled.AtEnd
	}
	return total, err
}

// watchPanes returns the frames that have a pane under the point, outermost first.
func watchPanes(ctx context.Context, p *page.Page, at Point) (frames []*page.Frame, err error) {
	for frame := p.Main(); frame != nil; {
		var under struct {
			Point
			Panes int              `json:"panes"`
			Frame cdptypes.FrameID `json:"frame"`
		}
		if err = frame.LinkChildren(ctx); err == nil {
			err = frame.Call(ctx, "watchPanesAt", &under, at)
		}
		if err != nil {
			return nil, err
		}
		if under.Panes > 0 {
			frames = append(frames, frame)
		}
		frame, at = p.Frame(under.Frame), under.Point
	}
	return frames, nil
}

// ScrollPoint returns the preferred point if something under it scrolls, and otherwise the viewport's centre.
func ScrollPoint(ctx context.Context, p *page.Page, preferred Point) (Point, error) {
	frames, err := watchPanes(ctx, p, preferred)
	if err != nil || len(frames) > 0 {
		return preferred, err
	}
	viewport, err := Viewport(ctx, p)
	return Point{viewport.Width / 2, viewport.Height / 2}, err
}

// View is the part of the main document that is on screen.
type View struct {
	Box
	// Ratio is the number of device pixels in a CSS pixel.
	Ratio float64 `json:"ratio"`
}

// Viewport asks the page what it shows.
func Viewport(ctx context.Context, p *page.Page) (view View, err error) {
	err = p.Main().Call(ctx, "viewportFacts", &view)
	return view, err
}
