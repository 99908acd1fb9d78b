package act

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"image"
	"image/draw"
	"image/jpeg"
	"image/png"
	"math"
	"strings"
	"sync/atomic"

	cdptypes "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	cdppage "github.com/chromedp/cdproto/page"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/internal/fault"
)

const (
	// maxTexture is below the size at which a graphics card repeats or drops the rest of an image.
	maxTexture      = 16000
	maxShotPixels   = 64 << 20
	maxShotAttempts = 10
)

// ShotOptions say what to picture. The zero value is the viewport, as PNG.
type ShotOptions struct {
	FullPage bool
	// Element is scrolled into view and pictured alone.
	Element *Target
	// Clip is a part of the viewport, or with FullPage, of the page.
	Clip *Box
	// Scale is image pixels per CSS pixel. Zero means one, so that points in the image are points to click.
	Scale float64
	// JPEGQuality above zero asks for JPEG.
	JPEGQuality    int
	OmitBackground bool
}

// Shot is a picture of a page.
type Shot struct {
	Data          []byte
	Width, Height int
	// Area is what it shows, in the main document's CSS pixels.
	Area Box
	// Cut says that the page goes on below or beside the largest picture allowed.
	Cut bool
}

// Screenshot pictures a page without bringing it to the front. The context must have a deadline: a minimised window never answers.
func Screenshot(ctx context.Context, p *page.Page, options ShotOptions) (Shot, error) {
	for _, frame := range p.Frames() {
		if err := frame.MayRead(); err != nil && (frame == p.Main() || strings.HasPrefix(frame.URL(), "file:")) {
			return Shot{}, err
		}
	}
	ctx, done := p.Guard(ctx)
	defer done()
	if err := p.Stage(ctx, true); err != nil {
		return Shot{}, err
	}
	camera, area, err := frameShot(ctx, p, options)
	if err != nil {
		return Shot{}, err
	}
	if options.OmitBackground {
		cdp.Start(p.Session(), emulation.SetDefaultBackgroundColorOverride,
			emulation.SetDefaultBackgroundColorOverrideParams{Color: &cdptypes.RGBA{A: 1e-9}}) // an alpha of zero would be left out, and mean opaque
		defer cdp.Start(p.Session(), emulation.SetDefaultBackgroundColorOverride, emulation.SetDefaultBackgroundColorOverrideParams{})
	}
	shot := Shot{Area: area}
	if area.Width > maxTexture && area != camera.view.Box {
		shot.Area.Width, shot.Cut = maxTexture, true
	}
	if tallest := math.Floor(maxShotPixels / (shot.Area.Width * camera.scale * camera.scale)); area.Height > tallest {
		shot.Area.Height, shot.Cut = tallest, true
	}
	if shot.Data, err = camera.takeTiled(ctx, shot.Area); errors.Is(err, context.DeadlineExceeded) {
		return Shot{}, fault.New(fault.Timeout, "the page drew no picture in time: its window may be minimised or hidden. Restore it, or use browser_snapshot.")
	} else if err != nil {
		return Shot{}, err
	}
	size, _, err := image.DecodeConfig(bytes.NewReader(shot.Data))
	shot.Width, shot.Height = size.Width, size.Height
	return shot, err
}

// display remembers what the last picture found.
type display struct{ dense atomic.Bool }

type camera struct {
	early   *cdp.Pending[cdppage.CaptureScreenshotResult]
	page    *page.Page
	view    View
	zoom    float64
	scale   float64
	quality int
}

func frameShot(ctx context.Context, p *page.Page, options ShotOptions) (c camera, area Box, err error) {
	if options.Element != nil {
		element, err := Reveal(ctx, *options.Element)
		if err == nil {
			area, err = BoxOf(ctx, element)
		}
		if err != nil {
			return c, area, err
		}
		options.Clip, options.FullPage = &area, false
	}
	awaitCrossSiteFrames(ctx, p)
	c = camera{page: p, scale: cmp.Or(options.Scale, 1), quality: options.JPEGQuality}
	// The plain viewport is asked for at once, and is the right picture unless the display proves to be dense.
	display := page.State(p, func() *display { return &display{} })
	if options == (ShotOptions{}) && !display.dense.Load() {
		c.early = new(cdp.Start(p.Session(), cdppage.CaptureScreenshot, cdppage.CaptureScreenshotParams{Format: "png", OptimizeForSpeed: new(true)}))
	}
	if c.view, err = Viewport(ctx, p); err != nil {
		return c, area, err
	}
	if display.dense.Store(c.view.Ratio != 1); c.early != nil && c.view.Ratio == 1 && c.view.Width >= 1 && c.view.Height >= 1 {
		return c, c.view.Box, nil
	}
	metrics, err := cdp.Do(ctx, p.Session(), cdppage.GetLayoutMetrics, cdp.Empty{})
	if err != nil {
		return c, area, err
	}
	c.zoom = cmp.Or(metrics.CSSVisualViewport.Zoom, 1)
	whole := c.view.Box
	if options.FullPage {
		whole = Box{0, 0, max(metrics.CSSContentSize.Width, c.view.Width), max(metrics.CSSContentSize.Height, c.view.Height)}
	}
	if clip := options.Clip; clip != nil {
		whole = Box{whole.X + clip.X, whole.Y + clip.Y, clip.Width, clip.Height}
	}
	left, top := max(math.Floor(whole.X), 0), max(math.Floor(whole.Y), 0)
	area = Box{left, top, math.Ceil(whole.X+whole.Width) - left, math.Ceil(whole.Y+whole.Height) - top}
	if options.Clip == nil && !options.FullPage {
		area = c.view.Box
	}
	if area.Width < 1 || area.Height < 1 {
		return c, area, fault.New(fault.NotActionable, "the area to picture is empty or outside the page. Choose another, or show the page's window.")
	}
	return c, area, nil
}

func (c camera) take(ctx context.Context, area Box) ([]byte, error) {
	params := cdppage.CaptureScreenshotParams{Format: "png", OptimizeForSpeed: new(true)}
	if c.quality > 0 {
		params.Format, params.Quality = "jpeg", new(int64(c.quality))
	}
	embedded, inView := c.page.Browser().Info().Embedded, c.view.holds(area)
	if embedded && !inView {
		return nil, fault.New(fault.Limit, "the sidebar draws only what is on screen. Scroll, and picture the viewport.")
	}
	// A clip makes Chrome resize its surface, which takes time and disturbs an embedded page.
	if area != c.view.Box || c.scale != c.view.Ratio && !embedded {
		params.Clip = &cdppage.Viewport{
			X: area.X * c.zoom, Y: area.Y * c.zoom, Width: area.Width * c.zoom, Height: area.Height * c.zoom, Scale: c.scale / c.view.Ratio,
		}
		params.CaptureBeyondViewport = new(!inView)
	}
	if c.early != nil {
		// Even one that is of no use must end first, since a clip resizes the surface under it.
		if result, err := c.early.Wait(ctx); err == nil && params.Clip == nil {
			return result.Data, nil
		}
	}
	for attempt := 1; ; attempt++ {
		result, err := cdp.Do(ctx, c.page.Session(), cdppage.CaptureScreenshot, params)
		if _, refused := errors.AsType[*cdp.Error](err); !refused || attempt == maxShotAttempts {
			return result.Data, err
		}
		// Chrome refuses a document that has not drawn its first frame.
		if err := c.page.Main().Call(ctx, "afterFrames", nil, 2); err != nil {
			return nil, err
		}
	}
}

func (b Box) holds(inner Box) bool {
	return inner.X >= math.Floor(b.X) && inner.Y >= math.Floor(b.Y) &&
		inner.X+inner.Width <= math.Ceil(b.X+b.Width) && inner.Y+inner.Height <= math.Ceil(b.Y+b.Height)
}

func (c camera) takeTiled(ctx context.Context, area Box) ([]byte, error) {
	tileHeight := math.Floor(maxTexture / max(c.scale, 1))
	if area.Height <= tileHeight {
		return c.take(ctx, area)
	}
	whole := image.NewRGBA(image.Rect(0, 0, int(area.Width*c.scale), int(area.Height*c.scale)))
	for top := 0.0; top < area.Height; top += tileHeight {
		data, err := c.take(ctx, Box{area.X, area.Y + top, area.Width, min(tileHeight, area.Height-top)})
		if err != nil {
			return nil, err
		}
		tile, _, err := image.Decode(bytes.NewReader(data))
		if err != nil {
			return nil, err
		}
		draw.Draw(whole, tile.Bounds().Add(image.Pt(0, int(top*c.scale))), tile, image.Point{}, draw.Src)
	}
	var encoded bytes.Buffer
	var err error
	if c.quality > 0 {
		err = jpeg.Encode(&encoded, whole, &jpeg.Options{Quality: c.quality})
	} else {
		err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, whole)
	}
	return encoded.Bytes(), err
}
