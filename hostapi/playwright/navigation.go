package playwright

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/hostapi/traffic"
	"github.com/sitehand/sitehand/internal/fault"
)

// LoadArgs say how far a document must load.
type LoadArgs struct {
	Target
	WaitUntil page.WaitUntil `json:"waitUntil"`
}

// Loaded has the request of a new document, if there was one.
type Loaded struct {
	Exchange *Exchange `json:"exchange,omitzero"`
}

// load runs a navigation or a wait for one within the timeout.
func (t *Tab) load(ctx context.Context, args LoadArgs, run func(context.Context, *page.Frame, page.WaitUntil) error) error {
	until := cmp.Or(args.WaitUntil, page.Load)
	if until == "networkidle0" {
		until = page.NetworkIdle // Puppeteer's word, which Playwright takes too
	}
	frame, err := t.frame(args.Target)
	if err = cmp.Or(err, oneOf("the load state", string(until), "load domcontentloaded networkidle commit")); err != nil {
		return err
	}
	return args.bound(ctx, func(ctx context.Context) error {
		err := run(ctx, frame, until)
		if errors.Is(err, context.DeadlineExceeded) {
			return fault.New(fault.Timeout, "%s has not reached %q.", frame.URL(), until)
		}
		return err
	})
}

// navigate is load for what may bring a new document.
func (t *Tab) navigate(ctx context.Context, args LoadArgs, run func(context.Context, *page.Frame, page.WaitUntil) error) (loaded Loaded, err error) {
	if err := t.watchRequests(); err != nil {
		return loaded, err
	}
	err = t.load(ctx, args, func(ctx context.Context, frame *page.Frame, until page.WaitUntil) error {
		before := t.document(frame)
		err := run(ctx, frame, until)
		if after := t.document(frame); after != before {
			loaded.Exchange = t.describe(after)
		}
		return err
	})
	return loaded, err
}

// document is the last request for the frame's document that was answered while the script watched.
func (t *Tab) document(frame *page.Frame) *traffic.Request {
	return guarded(t.Script, func() *traffic.Request { return t.documents[frame.ID] })
}

// GotoArgs say where a frame is to go.
type GotoArgs struct {
	LoadArgs
	URL     string `json:"url"`
	Referer string `json:"referer"`
}

// Goto loads a URL that the tools would load too.
func (t *Tab) Goto(ctx context.Context, args GotoArgs) (Loaded, error) {
	address, err := t.Workspace.CheckURL(resolveURL(t.page.URL(), args.URL))
	if err != nil {
		return Loaded{}, err
	}
	return t.navigate(ctx, args.LoadArgs, func(ctx context.Context, frame *page.Frame, until page.WaitUntil) error {
		navigation, err := frame.Navigate(ctx, address, args.Referer, until)
		if err == nil && navigation.Download {
			return fault.New(fault.NavigationFailed, `Download is starting, so the page stays where it is. Get it with page.waitForEvent("download").`)
		}
		return err
	})
}

// Reload loads the page again.
func (t *Tab) Reload(ctx context.Context, args LoadArgs) (Loaded, error) {
	return t.navigate(ctx, args, func(ctx context.Context, _ *page.Frame, until page.WaitUntil) error {
		return t.page.Reload(ctx, false, until)
	})
}

// TraverseArgs are a step through history.
type TraverseArgs struct {
	LoadArgs
	Delta int `json:"delta"`
}

// Traverse goes back or forward. At either end of the history it does nothing.
func (t *Tab) Traverse(ctx context.Context, args TraverseArgs) (Loaded, error) {
	return t.navigate(ctx, args.LoadArgs, func(ctx context.Context, _ *page.Frame, until page.WaitUntil) error {
		if err := t.page.History(ctx, args.Delta, until); !errors.Is(err, page.ErrNoHistory) {
			return err
		}
		return nil
	})
}

// WaitForLoadState waits for the frame's present document.
func (t *Tab) WaitForLoadState(ctx context.Context, args LoadArgs) (loaded Loaded, err error) {
	err = t.load(ctx, args, func(ctx context.Context, frame *page.Frame, until page.WaitUntil) error {
		err := frame.WaitFor(ctx, until)
		loaded.Exchange = t.describe(t.document(frame))
		return err
	})
	return loaded, err
}

// ContentArgs are a document's new markup.
type ContentArgs struct {
	LoadArgs
	HTML string `json:"html"`
}

// SetContent writes over the frame's document, which keeps its URL.
func (t *Tab) SetContent(ctx context.Context, args ContentArgs) (Loaded, error) {
	return Loaded{}, t.load(ctx, args.LoadArgs, func(ctx context.Context, frame *page.Frame, until page.WaitUntil) error {
		if until != page.NetworkIdle {
			return frame.Call(ctx, "writeDocument", nil, args.HTML, until)
		}
		watcher, err := traffic.Watch(ctx, t.page, nil)
		if err != nil {
			return err
		}
		defer watcher.Close()
		if err := frame.Call(ctx, "writeDocument", nil, args.HTML, page.Load); err != nil {
			return err
		}
		const idleAfter = 500 * time.Millisecond
		return watcher.Quiet(ctx, idleAfter)
	})
}
