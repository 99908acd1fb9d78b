package hostapi

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/sitehand/sitehand/hostapi/act"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/hostapi/workspace"
	"github.com/sitehand/sitehand/internal/fault"
)

func init() {
	Register("page.screenshot", saveScreenshot)
	Register("page.shot", saveNamedShot)
}

// The limits of an image in a reply, which every common model and client accepts.
const (
	maxInlineSide  = 2000
	maxInlineBytes = 3_500_000
	// minInlineScale is the most that an image is shrunk before its text is of no use, and its top is shown instead.
	minInlineScale = 0.5
)

type screenshotArgs struct {
	PageRef
	FullPage bool   `json:"fullPage"`
	Target   string `json:"target"`
}

type screenshotResult struct {
	PageID string   `json:"pageId"`
	Path   string   `json:"path"`
	Width  int      `json:"width"`
	Height int      `json:"height"`
	Bytes  int      `json:"bytes"`
	Notes  []string `json:"notes,omitzero"`
}

func saveScreenshot(ctx context.Context, call *Call, args screenshotArgs) (screenshotResult, error) {
	return call.saveShot(ctx, args, "", func(*page.Page) string { return "screenshot-" + workspace.Stamp() })
}

type namedShotArgs struct {
	screenshotArgs
	Name string `json:"name"`
	Dir  string `json:"dir"`
}

func saveNamedShot(ctx context.Context, call *Call, args namedShotArgs) (screenshotResult, error) {
	return call.saveShot(ctx, args.screenshotArgs, args.Dir, func(p *page.Page) string {
		name := strings.TrimSuffix(args.Name, ".png")
		if name == "" {
			name = cmp.Or(workspace.Host(p.URL()), "page") + "-" + time.Now().UTC().Format("2006-01-02T15-04-05")
		}
		return workspace.PlainName(name, 80)
	})
}

func (c *Call) saveShot(ctx context.Context, args screenshotArgs, dir string, name func(*page.Page) string) (screenshotResult, error) {
	if args.FullPage && args.Target != "" {
		return screenshotResult{}, fault.New(fault.InvalidArgument, "fullPage and target exclude each other. Give one.")
	}
	p, err := c.Page(ctx, args.PageRef)
	if err != nil {
		return screenshotResult{}, err
	}
	options := act.ShotOptions{FullPage: args.FullPage}
	if args.Target != "" {
		options.Element = new(act.Named(p, args.Target))
	}
	shot, notes, err := c.showShot(ctx, p, options)
	if err != nil {
		return screenshotResult{}, err
	}
	path, err := c.Session.Workspace().SaveFrom(dir, workspace.Shots, name(p)+".png", bytes.NewReader(shot.Data))
	c.Session.Redactor().Allow(path)
	return screenshotResult{p.ID, path, shot.Width, shot.Height, len(shot.Data), notes}, err
}

// showShot takes a picture and attaches it to the reply, smaller if need be. The notes say how its pixels map to the page's.
func (c *Call) showShot(ctx context.Context, p *page.Page, options act.ShotOptions) (shot act.Shot, notes []string, err error) {
	ctx, cancel := withTimeout(ctx, c.Session.Settings().ScreenshotTimeoutMs)
	defer cancel()
	if shot, err = act.Screenshot(ctx, p, options); err != nil {
		return shot, nil, err
	}
	if shot.Cut {
		notes = append(notes, fmt.Sprintf("The page goes on beyond the %dx%d pixels that one picture can hold.", shot.Width, shot.Height))
	}
	inline, mime := shot, "image/png"
	if max(shot.Width, shot.Height) > maxInlineSide || len(shot.Data) > maxInlineBytes {
		area, fit := shot.Area, float64(maxInlineSide-1)
		scale := min(1, fit/area.Width, fit/area.Height)
		if scale < minInlineScale && area.Height > area.Width {
			scale = min(1, fit/area.Width)
			area.Height = math.Floor(fit / scale)
			notes = append(notes, fmt.Sprintf("The image shows the top %.0f of %.0f pixels; the file has them all.", area.Height, shot.Area.Height))
		}
		if inline, err = act.Screenshot(ctx, p, act.ShotOptions{FullPage: true, Clip: &area, Scale: scale, JPEGQuality: 80}); err != nil {
			return shot, nil, err
		}
		if mime = "image/jpeg"; max(inline.Width, inline.Height) > maxInlineSide {
			// A sidebar is pictured at its display's density, whatever is asked.
			if inline, err = inline.Within(maxInlineSide); err != nil {
				return shot, nil, err
			}
		}
	}
	if scale := float64(inline.Width) / inline.Area.Width; math.Abs(scale-1) > 0.01 {
		notes = append(notes, fmt.Sprintf("The image is at scale %.3g: divide its coordinates by that.", scale))
	}
	c.AttachImage(mime, inline.Data)
	return shot, notes, nil
}
