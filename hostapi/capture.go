package hostapi

import (
	"context"
	"path/filepath"
	"time"

	"github.com/sitehand/sitehand/hostapi/act"
	"github.com/sitehand/sitehand/hostapi/capture"
	"github.com/sitehand/sitehand/hostapi/locate"
	"github.com/sitehand/sitehand/hostapi/overlay"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/hostapi/traffic"
	"github.com/sitehand/sitehand/internal/fault"
)

const (
	maxSettleMs = 20_000
	// captureCalm is how long a page must have sent nothing to count as settled.
	captureCalm = 300 * time.Millisecond
)

func init() { Register("page.capture", capturePage) }

type captureArgs struct {
	PageRef
	Selector   string   `json:"selector"`
	MaxNodes   *float64 `json:"maxNodes"`
	SettleMs   *float64 `json:"settleMs"`
	Screenshot bool     `json:"screenshot"`
	Dir        string   `json:"dir"`
}

// captureSource is what reads and ranks a page for this session.
func (c *Call) captureSource(p *page.Page) capture.Source {
	rankers, _ := c.userModules(p)
	return capture.Source{Page: p, Redactor: c.Session.Redactor(), Runner: Service[capture.Runner](c.Session.Host), Rankers: rankers}
}

func capturePage(ctx context.Context, call *Call, args captureArgs) (capture.Bundle, error) {
	var options capture.Options
	if args.MaxNodes != nil {
		if *args.MaxNodes < 1 {
			return capture.Bundle{}, fault.New(fault.InvalidArgument, "maxNodes is %v. Give 1 or more, or leave it out.", *args.MaxNodes)
		}
		options.MaxNodes = int(min(*args.MaxNodes, 1<<30))
	}
	p, err := call.Page(ctx, args.PageRef)
	if err != nil {
		return capture.Bundle{}, err
	}
	source, files := call.captureSource(p), call.Session.Workspace()
	source.Runner.Warm()
	root, err := files.CaptureRoot(args.Dir)
	if err != nil {
		return capture.Bundle{}, err
	}

	recorder := traffic.Of(p)
	if !recorder.Recording() {
		defer recorder.Stop(context.WithoutCancel(ctx))
	}
	if err := settle(ctx, call, recorder, args.SettleMs); err != nil {
		return capture.Bundle{}, err
	}
	if options.Folder, err = files.Resolve(filepath.Join(root, capture.SiteFolder(p.URL()))); err != nil {
		return capture.Bundle{}, err
	}
	if args.Selector != "" {
		if options.Scope, err = locate.One(ctx, p, args.Selector, locate.Options{}); err != nil {
			return capture.Bundle{}, err
		}
	}
	options.Traffic = func(ctx context.Context) (traffic.Export, error) { return recorder.Export(ctx, p.Tab().Number) }
	if args.Screenshot {
		options.Screenshot = func(ctx context.Context) (act.Shot, error) {
			ctx, cancel := context.WithTimeout(ctx, time.Duration(call.Session.Settings().ScreenshotTimeoutMs)*time.Millisecond)
			defer cancel()
			defer overlay.Hide(ctx, p)()
			return act.Screenshot(ctx, p, act.ShotOptions{FullPage: true})
		}
	}
	source.Rankers, options.Serializers = call.userModules(p) // by the address at which the page has settled
	return source.Capture(ctx, options)
}

// settle lets a recording that is under way go on until the page is quiet, for at most settleMs.
// Otherwise it starts one, and gives it all of that time.
func settle(ctx context.Context, call *Call, recorder *traffic.Recorder, settleMs *float64) error {
	if settleMs == nil {
		settleMs = new(float64(call.Session.Settings().SettleMs))
	}
	recording := recorder.Recording()
	if *settleMs <= 0 {
		if !recording {
			recorder.Reset(call.Session.Redactor())
		}
		return nil
	}
	if !recording {
		if err := recorder.Start(ctx, call.Session.Redactor()); err != nil {
			return err
		}
	}
	settling, cancel := context.WithTimeout(ctx, time.Duration(min(*settleMs, maxSettleMs))*time.Millisecond)
	defer cancel()
	if !recording {
		<-settling.Done()
	} else if err := recorder.Quiet(settling, captureCalm); settling.Err() == nil {
		return err
	}
	return ctx.Err()
}
