package playwright

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/sitehand/sitehand/hostapi/act"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/hostapi/see"
	"github.com/sitehand/sitehand/internal/fault"
)

// BoundingBox gives an element's bounds in the page's viewport, or null if it is not drawn.
func (t *Tab) BoundingBox(ctx context.Context, target Target) (Result, error) {
	result := Result{Value: null()}
	err := t.retryOn(ctx, target, func(ctx context.Context, element page.Element) error {
		var drawn bool
		if err := element.Call(ctx, "hasLayoutBox", &drawn); err != nil || !drawn {
			return err
		}
		box, err := act.BoxOf(ctx, element)
		result.Value = box
		return err
	})
	if errors.Is(err, errDetached) {
		err = nil
	}
	return result, err
}

// AriaSnapshot gives the whole snapshot of an element or of the page, as browser_snapshot writes it.
func (t *Tab) AriaSnapshot(ctx context.Context, target Target) (result Result, err error) {
	err = t.retryOn(ctx, target, func(ctx context.Context, element page.Element) error {
		options := see.Options{MaxChars: see.MaxChars}
		if element.Ref != 0 {
			options.Target = element.String()
		}
		snapshot, err := see.Take(ctx, t.page, t.Redactor, options)
		result.Value = snapshot.Whole
		return err
	})
	return result, err
}

// ShotArgs say what to picture, and how the page is to look meanwhile.
type ShotArgs struct {
	Target
	FullPage       bool     `json:"fullPage"`
	Clip           *act.Box `json:"clip"`
	OmitBackground bool     `json:"omitBackground"`
	Path           string   `json:"path"`
	Type           string   `json:"type"`
	Quality        *int     `json:"quality"`
	Scale          string   `json:"scale"`
	Masks          []Target `json:"masks"`
	MaskColor      string   `json:"maskColor"`
	shotLook
}

// shotLook is what dressForShot in scripts/page/playwright/shot.js takes.
type shotLook struct {
	Animations string `json:"animations"`
	Caret      string `json:"caret"`
	Style      string `json:"style"`
}

// Screenshot pictures the page or an element, and also saves the picture if a path is given.
func (t *Tab) Screenshot(ctx context.Context, args ShotArgs) ([]byte, error) {
	quality, err := args.jpegQuality()
	err = cmp.Or(err, oneOf("animations", args.Animations, "allow disabled"), oneOf("caret", args.Caret, "hide initial"), oneOf("scale", args.Scale, "css device"))
	if err != nil {
		return nil, err
	}
	options := act.ShotOptions{FullPage: args.FullPage, Clip: args.Clip, OmitBackground: args.OmitBackground, JPEGQuality: quality}
	var shot act.Shot
	_, err = t.act(ctx, args.Target, func(ctx context.Context, target act.Target) error {
		if args.Selector != nil || args.Handle != 0 {
			options.Element = &target
			// Masks are placed by where things are once it shows.
			if _, err := act.Reveal(ctx, target); err != nil {
				return err
			}
		}
		if args.Scale != "css" {
			view, err := act.Viewport(ctx, t.page)
			if err != nil {
				return err
			}
			options.Scale = view.Ratio
		}
		undress, err := t.dress(ctx, args)
		defer undress()
		if err == nil {
			shot, err = act.Screenshot(ctx, t.page, options)
		}
		return err
	})
	if shot.Cut {
		t.Notify(fmt.Sprintf("A screenshot was cut at %dx%d pixels, the most that one picture can hold.", shot.Width, shot.Height))
	}
	if err == nil && args.Path != "" {
		_, err = t.Workspace.Replace(args.Path, bytes.NewReader(shot.Data))
	}
	return shot.Data, err
}

// jpegQuality is 0 for a PNG.
func (a ShotArgs) jpegQuality() (int, error) {
	const defaultQuality = 80
	format := cmp.Or(a.Type, strings.ToLower(strings.TrimPrefix(filepath.Ext(a.Path), ".")), "png")
	switch quality := *cmp.Or(a.Quality, new(defaultQuality)); {
	case format == "png" && a.Quality == nil:
		return 0, nil
	case format == "png":
		return 0, fault.New(fault.InvalidArgument, `a PNG has no quality. Leave that out, or give type: "jpeg".`)
	case format != "jpeg" && format != "jpg":
		return 0, fault.New(fault.InvalidArgument, "%q is not a type of screenshot. Use png or jpeg.", format)
	case quality < 0 || quality > 100:
		return 0, fault.New(fault.InvalidArgument, "quality must be from 0 to 100.")
	default:
		return max(quality, 1), nil
	}
}

// dress changes how the page looks until undress is called, which is never nil.
func (t *Tab) dress(ctx context.Context, args ShotArgs) (undress func(), err error) {
	dressed := map[*page.Frame]bool{}
	undress = func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		for frame := range dressed {
			_ = frame.Call(ctx, "undressAfterShot", nil) // a document that has gone needs none
		}
	}
	if args.shotLook != (shotLook{}) {
		for _, frame := range t.page.Frames() {
			dressed[frame] = true
			if err := frame.Call(ctx, "dressForShot", nil, args.shotLook); err != nil && frame == t.page.Main() {
				return undress, err
			}
		}
	}
	for _, mask := range args.Masks {
		elements, err := t.matches(ctx, mask, true)
		if err == nil && len(elements) > 0 {
			dressed[elements[0].Frame] = true
			err = elements[0].Frame.Call(ctx, "maskForShot", nil, refsOf(elements), cmp.Or(args.MaskColor, "#f0f"))
		}
		if err != nil {
			return undress, err
		}
	}
	return undress, nil
}
