package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/domsnapshot"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/sitehand/sitehand/drivers"
	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/drivers/launch"
	"github.com/sitehand/sitehand/internal/jsonx"
)

// A bareBrowser is the floor: sitehand's launcher and CDP client, sending the least that does each job.
// It checks nothing, records nothing, and has no server between it and the benchmark.
type bareBrowser struct {
	drivers.Browser
	tab *cdp.Session
}

func floorLaunch(ctx context.Context, s *session, _ []string) (reply, error) {
	browser, err := launch.Start(ctx, launch.Options{Executable: s.vars["browser"], Headless: true, Home: s.vars["dir"]})
	if err != nil {
		return reply{}, err
	}
	s.bare = &bareBrowser{Browser: browser}
	tab, err := browser.Open(ctx, drivers.OpenRequest{})
	if err != nil {
		return reply{}, err
	}
	if s.bare.tab, err = browser.Attach(ctx, tab.ID); err != nil {
		return reply{}, err
	}
	return reply{}, waitAll(ctx,
		cdp.Start(s.bare.tab, page.Enable, page.EnableParams{}),
		cdp.Start(s.bare.tab, emulation.SetDeviceMetricsOverride,
			emulation.SetDeviceMetricsOverrideParams{Width: 1280, Height: 720}))
}

func floorNavigate(ctx context.Context, s *session, inputs []string) (reply, error) {
	return reply{}, s.bare.load(ctx, func() error {
		result, err := cdp.Do(ctx, s.bare.tab, page.Navigate, page.NavigateParams{URL: inputs[0]})
		if err == nil && result.ErrorText != "" {
			return errors.New(result.ErrorText)
		}
		return err
	})
}

// load waits for the page that begin leads to.
func (b *bareBrowser) load(ctx context.Context, begin func() error) error {
	waiting, loaded := context.WithCancel(ctx)
	defer loaded()
	// Both listeners run on one goroutine. The blank page's load, if it is late, comes before the commit.
	committed := false
	defer cdp.On(b.tab, page.FrameNavigated, func(*page.EventFrameNavigated) { committed = true })()
	defer cdp.On(b.tab, page.LoadEventFired, func(*page.EventLoadEventFired) {
		if committed {
			loaded()
		}
	})()
	if err := begin(); err != nil {
		return err
	}
	<-waiting.Done()
	return ctx.Err()
}

func (b *bareBrowser) evaluate(ctx context.Context, expression string, into any) error {
	result, err := cdp.Do(ctx, b.tab, runtime.Evaluate, runtime.EvaluateParams{
		Expression: expression, ReturnByValue: new(true), AwaitPromise: new(true),
	})
	if err != nil {
		return err
	}
	if result.ExceptionDetails != nil {
		return fmt.Errorf("%s threw %s", expression, result.Result.Description)
	}
	return jsonx.Unmarshal(result.Result.Value, into)
}

func floorEvaluate(ctx context.Context, s *session, inputs []string) (got reply, err error) {
	err = s.bare.evaluate(ctx, inputs[0], &got.text)
	return got, err
}

func floorText(ctx context.Context, s *session, _ []string) (reply, error) {
	return floorEvaluate(ctx, s, []string{`document.body.innerText.replace(/\s+/g, " ")`})
}

func floorClick(ctx context.Context, s *session, inputs []string) (reply, error) {
	var box [4]float64
	locate := fmt.Sprintf(`(r => [r.x, r.y, r.width, r.height])(document.getElementById(%q).getBoundingClientRect())`, inputs[0])
	if err := s.bare.evaluate(ctx, locate, &box); err != nil {
		return reply{}, err
	}
	send := func(kind input.DispatchMouseEventType, button input.MouseButton) cdp.Pending[cdp.Empty] {
		return cdp.Start(s.bare.tab, input.DispatchMouseEvent, input.DispatchMouseEventParams{
			Type: kind, X: box[0] + box[2]/2, Y: box[1] + box[3]/2, Button: button, ClickCount: 1,
		})
	}
	return reply{}, waitAll(ctx,
		send(input.DispatchMouseEventTypeMouseMoved, input.MouseButtonNone),
		send(input.DispatchMouseEventTypeMousePressed, input.MouseButtonLeft),
		send(input.DispatchMouseEventTypeMouseReleased, input.MouseButtonLeft))
}

func floorFill(ctx context.Context, s *session, inputs []string) (reply, error) {
	focus := fmt.Sprintf(`(field => [field.focus(), field.select()])(document.getElementById(%q))`, inputs[0])
	if err := s.bare.evaluate(ctx, focus, new(any)); err != nil {
		return reply{}, err
	}
	_, err := cdp.Do(ctx, s.bare.tab, input.InsertText, input.InsertTextParams{Text: inputs[1]})
	return reply{}, err
}

func floorPress(ctx context.Context, s *session, inputs []string) (reply, error) {
	letter, capital := inputs[0], strings.ToUpper(inputs[0])
	send := func(kind input.DispatchKeyEventType, text string) cdp.Pending[cdp.Empty] {
		return cdp.Start(s.bare.tab, input.DispatchKeyEvent, input.DispatchKeyEventParams{
			Type: kind, Text: text, Key: letter, Code: "Key" + capital, WindowsVirtualKeyCode: int64(capital[0]),
		})
	}
	return reply{}, waitAll(ctx, send(input.DispatchKeyEventTypeKeyDown, letter), send(input.DispatchKeyEventTypeKeyUp, ""))
}

func floorScreenshot(ctx context.Context, s *session, _ []string) (reply, error) {
	shot, err := cdp.Do(ctx, s.bare.tab, page.CaptureScreenshot, page.CaptureScreenshotParams{OptimizeForSpeed: new(true)})
	return reply{image: shot.Data}, err
}

// floorDOMSnapshot asks for the styles that a bundle has, and does not even decode the answer.
func floorDOMSnapshot(ctx context.Context, s *session, _ []string) (reply, error) {
	undecoded := protocol.Command[domsnapshot.CaptureSnapshotParams, json.RawMessage]{Method: domsnapshot.CommandCaptureSnapshot}
	raw, err := cdp.Do(ctx, s.bare.tab, undecoded, domsnapshot.CaptureSnapshotParams{ComputedStyles: bundleStyles})
	return reply{text: string(raw)}, err
}

var bundleStyles = strings.Fields(`display position color background-color background-image font-family font-size
	font-weight line-height letter-spacing border-top-width border-color border-radius box-shadow padding-top
	padding-left margin-top margin-left gap row-gap column-gap justify-content align-items flex-direction
	grid-template-columns opacity z-index text-transform width height`)

func waitAll(ctx context.Context, commands ...cdp.Pending[cdp.Empty]) error {
	for _, pending := range commands {
		if _, err := pending.Wait(ctx); err != nil {
			return err
		}
	}
	return nil
}
