package playwright

import (
	"context"
	"maps"
	"sync"

	"github.com/chromedp/cdproto/emulation"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/internal/fault"
)

// maxViewportSide keeps a viewport within what a renderer can draw.
const maxViewportSide = 16384

// Size is a viewport's, in CSS pixels.
type Size struct {
	Width  int64 `json:"width"`
	Height int64 `json:"height"`
}

// emulated outlasts a script, so that the tools see the page as the script left it.
type emulated struct {
	mu        sync.Mutex
	viewport  Size
	media     map[string]string
	stopMedia func()
}

func (t *Tab) emulated() *emulated {
	return page.State(t.page, func() *emulated { return &emulated{media: map[string]string{}, stopMedia: func() {}} })
}

// ViewportArgs are a new size for the viewport.
type ViewportArgs struct {
	Target
	Size
}

// SetViewport resizes the page's viewport.
func (t *Tab) SetViewport(ctx context.Context, args ViewportArgs) (Result, error) {
	if t.page.Browser().Info().Embedded {
		return Result{}, fault.New(fault.Denied, `a page in the sidebar of DSH keeps the size of the sidebar. Open it with browser: "launched" to choose a size.`)
	}
	if min(args.Width, args.Height) < 1 || max(args.Width, args.Height) > maxViewportSide {
		return Result{}, fault.New(fault.InvalidArgument, "width and height must be from 1 to %d.", maxViewportSide)
	}
	ctx, done := t.page.Guard(ctx)
	defer done()
	_, err := cdp.Do(ctx, t.page.Session(), emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{Width: args.Width, Height: args.Height})
	if err != nil {
		return Result{}, err
	}
	state := t.emulated()
	state.mu.Lock()
	defer state.mu.Unlock()
	state.viewport = args.Size
	return Result{}, nil
}

// Viewport gives the size that was set, or else the one that the page has.
func (t *Tab) Viewport(ctx context.Context, _ Target) (Size, error) {
	state := t.emulated()
	state.mu.Lock()
	size := state.viewport
	state.mu.Unlock()
	if size != (Size{}) {
		return size, nil
	}
	err := t.page.Main().Call(ctx, "windowSize", &size)
	return size, err
}

// MediaArgs change the media type and features. A null value ends its emulation.
type MediaArgs struct {
	Target
	Media map[string]string `json:"media"`
}

// EmulateMedia changes what the page's media queries see.
func (t *Tab) EmulateMedia(ctx context.Context, args MediaArgs) (Result, error) {
	options := map[string]struct{ feature, values string }{
		"media":         {"", "screen print"},
		"colorScheme":   {"prefers-color-scheme", "light dark no-preference"},
		"contrast":      {"prefers-contrast", "more no-preference"},
		"forcedColors":  {"forced-colors", "active none"},
		"reducedMotion": {"prefers-reduced-motion", "reduce no-preference"},
	}
	state := t.emulated()
	state.mu.Lock()
	defer state.mu.Unlock()
	media := maps.Clone(state.media)
	for name, value := range args.Media {
		option := options[name]
		if err := oneOf(name, value, option.values); err != nil {
			return Result{}, err
		}
		media[option.feature] = value
	}
	params := emulation.SetEmulatedMediaParams{Media: media[""]}
	for feature, value := range media {
		if feature != "" {
			params.Features = append(params.Features, &emulation.MediaFeature{Name: feature, Value: value})
		}
	}
	state.stopMedia()
	stop, err := page.Broadcast(ctx, t.page, emulation.SetEmulatedMedia, params, nil)
	state.media, state.stopMedia = media, stop
	return Result{}, err
}
