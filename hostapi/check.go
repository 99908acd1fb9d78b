package hostapi

import (
	"context"
	"net"
	"slices"
	"strings"
	"sync"

	"github.com/sitehand/sitehand/hostapi/capture"
	"github.com/sitehand/sitehand/hostapi/check"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/hostapi/report"
	"github.com/sitehand/sitehand/hostapi/traffic"
	"github.com/sitehand/sitehand/hostapi/workspace"
	"github.com/sitehand/sitehand/internal/textfile"
	"github.com/sitehand/sitehand/scripts/plugins/record"
)

// checkPatienceMs bounds the wait for a page to go quiet. It is longer than a capture's,
// since what has not arrived by then is reported as missing.
const checkPatienceMs = 10_000

func init() { Register("page.check", checkPage) }

type checkArgs struct {
	PageRef
	Bundle string `json:"bundle"`
	URL    string `json:"url"`
	Script string `json:"script"`
}

type checkResult struct {
	check.Result
	Bundle string `json:"bundle"`
	// Loaded is false for a page that was checked as it stood.
	Loaded bool     `json:"loaded"`
	Report string   `json:"report,omitzero"`
	Notes  []string `json:"notes,omitzero"`
}

func checkPage(ctx context.Context, call *Call, args checkArgs) (result checkResult, err error) {
	files := call.Session.Workspace()
	if result.Bundle, err = files.Absolute(args.Bundle); err != nil {
		return result, err
	}
	result.Bundle = check.Folder(result.Bundle)
	meta, err := check.ReadMeta(result.Bundle)
	if err != nil {
		return result, err
	}
	dir := result.Bundle
	readBundle := sync.OnceValues(func() (*check.Bundle, error) { return check.ReadBundle(dir) })
	go runEarly(readBundle) // while the page is read
	script, err := readCheckedScript(files, args.Script)
	if err != nil {
		return result, err
	}
	p, url, err := call.pageToCheck(ctx, args, meta)
	if err != nil {
		return result, err
	}
	if result.Loaded = url != ""; result.Loaded {
		if _, err := readBundle(); err != nil { // A damaged bundle is no reason to open or load anything.
			return result, err
		}
		if args.PageRef == (PageRef{}) { // A page that the caller did not name is never navigated.
			if p, err = call.scratchPage(ctx, p); err != nil {
				return result, err
			}
		}
	}
	source, recorder := call.captureSource(p), traffic.Of(p)
	source.Runner.Warm()
	if result.Loaded {
		if !recorder.Recording() {
			defer recorder.Stop(context.WithoutCancel(ctx))
		}
		if result.Notes, err = call.loadRecorded(ctx, p, url); err != nil {
			return result, err
		}
	}
	if recorder.Recording() {
		if err := settle(ctx, call, recorder, new(float64(checkPatienceMs))); err != nil {
			return result, err
		}
	}
	// The traffic comes first, as it teaches the redactor what to take out of the page.
	called, err := recorder.Export(ctx, p.Tab().Number)
	if err != nil {
		return result, err
	}
	var compare func() (*check.Comparison, error)
	live, err := source.Read(ctx, capture.ReadOptions{
		MaxNodes: max(capture.DefaultMaxNodes, 2*meta.Nodes),
		WhileRanking: func(live *record.Record) {
			compare = sync.OnceValues(func() (*check.Comparison, error) {
				bundle, err := readBundle()
				if err != nil {
					return nil, err
				}
				return check.Compare(bundle, live), nil
			})
			runEarly(compare)
		},
	})
	if err != nil {
		return result, err
	}
	defer live.Close(ctx)
	comparison, err := compare()
	if err != nil {
		return result, err
	}
	for _, detail := range recorder.WorkerGaps() {
		live.Meta.Gaps = append(live.Meta.Gaps, record.Gap{Area: "network", Detail: detail})
		result.Notes = slices.DeleteFunc(result.Notes, func(note string) bool { return note == detail })
	}
	if result.Result, err = comparison.Run(ctx, live, called.Log.Endpoints, script); err == nil && !result.LoginPage {
		result.addReport(files)
	}
	return result, err
}

// runEarly runs a sync.OnceValues function beside a call. A panic comes again when the call asks for the result,
// and there it fails that call instead of ending the hub.
func runEarly[T any](once func() (T, error)) {
	defer func() { _ = recover() }()
	_, _ = once()
}

// addReport writes the drift view. The check stands without it, as on a read-only copy in CI.
func (r *checkResult) addReport(files workspace.Workspace) {
	dir, err := files.Resolve(r.Bundle)
	if err == nil {
		r.Report, err = report.AddDrift(dir, r.View())
	}
	if err != nil {
		r.Notes = append(r.Notes, "report.html was not updated: "+err.Error())
	}
}

// readCheckedScript takes a file's name, or source text, which has a line break.
func readCheckedScript(files workspace.Workspace, given string) (*check.Script, error) {
	if given == "" {
		return nil, nil
	}
	if !strings.Contains(given, "\n") {
		path, err := files.Resolve(given)
		if err != nil {
			return nil, err
		}
		if given, err = textfile.Read(path); err != nil {
			return nil, err
		}
	}
	script, err := check.ParseScript(given)
	return &script, err
}

// pageToCheck returns the page if there is one, and the address to load or "" to take the page as it stands.
// A page that the caller did not name is not trusted at the bundle's own address,
// where it may be the very document that was captured, which would show no drift.
func (c *Call) pageToCheck(ctx context.Context, args checkArgs, meta check.Meta) (p *page.Page, url string, err error) {
	named := args.PageRef != PageRef{}
	if named || c.Session.CurrentPageID() != "" {
		if p, err = c.Page(ctx, args.PageRef); err != nil {
			return nil, "", err
		}
		now := c.Session.Redactor().URL(p.URL())
		elsewhereOnSite := now != meta.URL && hostName(now) == hostName(meta.URL)
		if args.URL == "" && now != "about:blank" && (named || elsewhereOnSite) {
			return p, "", nil
		}
	}
	if url = args.URL; url == "" && p != nil && c.Session.Redactor().URL(p.URL()) == meta.URL {
		url = p.URL()
	} else if url == "" {
		url, err = meta.Address()
	}
	if err == nil {
		url, err = c.Session.Workspace().CheckURL(url)
	}
	return p, url, err
}

func hostName(address string) string {
	host := workspace.Host(address)
	if name, _, err := net.SplitHostPort(host); err == nil {
		return name
	}
	return host
}

// scratchPage opens a blank page, with the cookies of another if there is one, that closes when the call ends.
func (c *Call) scratchPage(ctx context.Context, beside *page.Page) (p *page.Page, err error) {
	if beside != nil {
		p, err = c.NewPageBeside(ctx, beside)
	} else if _, err = c.open(ctx, openArgs{URL: "about:blank"}, ForOpen); err == nil {
		p, err = c.Page(ctx, PageRef{})
	}
	if err != nil {
		return nil, err
	}
	c.Defer(func() {
		cleanup, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanupTimeout)
		defer cancel()
		_, _ = c.ClosePage(cleanup, PageRef{PageID: p.ID}, false) // or else it is gone already
	})
	return p, nil
}

// loadRecorded loads an address afresh, recording from its first request.
func (c *Call) loadRecorded(ctx context.Context, p *page.Page, url string) (notes []string, err error) {
	if recorder := traffic.Of(p); !recorder.Recording() {
		if err := recorder.Start(ctx, c.Session.Redactor()); err != nil {
			return nil, err
		}
	}
	arrived, err := c.arrive(ctx, p, func(ctx context.Context) (page.Navigation, error) {
		if p.URL() == url { // going to the same #fragment would load nothing
			return page.Navigation{}, p.Reload(ctx, false, page.Usable)
		}
		return p.Navigate(ctx, url, page.Usable)
	})
	return arrived.Notes, err
}
