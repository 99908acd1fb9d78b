package hostapi

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/sitehand/sitehand/hostapi/capture"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/hostapi/traffic"
	"github.com/sitehand/sitehand/internal/fault"
)

const mostListedRequests = 200

type networkListArgs struct {
	PageRef
	Query  string `json:"query"`
	Method string `json:"method"`
	Status string `json:"status"`
	Limit  int    `json:"limit"`
}

type networkList struct {
	Items     []traffic.Item `json:"items"`
	Matches   int            `json:"matches"`
	Total     int            `json:"total"`
	Assets    int            `json:"assets"`
	Recording bool           `json:"recording"`
	Gaps      []string       `json:"gaps"`
}

type networkGetArgs struct {
	PageRef
	ID string `json:"id"`
}

type networkState struct {
	Recording bool `json:"recording"`
	Requests  int  `json:"requests"`
}

func init() {
	Register("network.start", onRecorder(startRecording))
	Register("network.stop", onRecorder(func(ctx context.Context, _ *Call, p *page.Page) error {
		traffic.Of(p).Stop(ctx)
		return nil
	}))
	Register("network.clear", onRecorder(func(_ context.Context, _ *Call, p *page.Page) error {
		traffic.Of(p).Clear()
		return nil
	}))
	Register("network.list", listRequests)
	Register("network.get", getRequest)
	OnNewPage(func(_ *Session, p *page.Page) {
		if opener := p.Opener(); opener != nil {
			traffic.Of(opener).ExtendTo(p)
		}
	})
}

// onRecorder makes a method that changes a page's recording, and replies with its state.
func onRecorder(change func(context.Context, *Call, *page.Page) error) func(context.Context, *Call, PageRef) (networkState, error) {
	return func(ctx context.Context, call *Call, ref PageRef) (networkState, error) {
		p, err := call.Page(ctx, ref)
		if err != nil {
			return networkState{}, err
		}
		err = change(ctx, call, p)
		recorder := traffic.Of(p)
		return networkState{recorder.Recording(), recorder.Count()}, err
	}
}

func startRecording(ctx context.Context, call *Call, p *page.Page) error {
	// Recording a blank page is how a capture begins, so the modules compile while it loads.
	// On a live page that work would slow the very requests that are being recorded.
	if runner := Service[capture.Runner](call.Session.Host); runner != nil && p.URL() == "about:blank" {
		runner.Warm()
	}
	return traffic.Of(p).Start(ctx, call.Session.Redactor())
}

// recordedPages is the page that ref names, or all of the session's.
func recordedPages(ctx context.Context, call *Call, ref PageRef) ([]*page.Page, error) {
	if ref == (PageRef{}) {
		return call.Session.Pages(), nil
	}
	p, err := call.Page(ctx, ref)
	return []*page.Page{p}, err
}

func listRequests(ctx context.Context, call *Call, args networkListArgs) (list networkList, err error) {
	filter := traffic.Filter{Query: args.Query, Method: args.Method, Status: args.Status}
	if err := filter.Check(); err != nil {
		return list, err
	}
	pages, err := recordedPages(ctx, call, args.PageRef)
	if err != nil {
		return list, err
	}
	limit := min(max(args.Limit, 1), mostListedRequests)
	for _, p := range pages {
		recorder := traffic.Of(p)
		found := recorder.List(ctx, filter, limit)
		list.Items, list.Gaps = append(list.Items, found.Items...), append(list.Gaps, found.Gaps...)
		list.Matches, list.Total, list.Assets = list.Matches+found.Matches, list.Total+found.Total, list.Assets+found.Assets
		list.Recording = list.Recording || recorder.Recording()
	}
	if len(pages) > 1 {
		slices.SortStableFunc(list.Items, func(a, b traffic.Item) int { return cmp.Compare(a.Start, b.Start) })
	}
	list.Items = list.Items[max(0, len(list.Items)-limit):]
	return list, nil
}

func getRequest(ctx context.Context, call *Call, args networkGetArgs) (map[string]json.RawMessage, error) {
	if args.ID == "" {
		return nil, fault.New(fault.InvalidArgument, "get needs an id. Take one from the list action.")
	}
	pages, err := recordedPages(ctx, call, args.PageRef)
	if err != nil {
		return nil, err
	}
	for _, p := range pages {
		if entry := traffic.Of(p).Get(ctx, args.ID, p.Tab().Number); entry != nil {
			return map[string]json.RawMessage{"entry": entry}, nil
		}
	}
	return nil, fault.New(fault.InvalidArgument, "no recorded request has the id %q. Take one from the list action.", args.ID)
}

// cookiePatience bounds the wait for a browser that has stopped answering.
const cookiePatience = 2 * time.Second

// LearnCookies teaches the redactor the cookies of the call's pages, which no recorded request may
// have carried. It spares the round trip when nothing in the reply could be one.
func (c *Call) LearnCookies(ctx context.Context, reply ...string) {
	c.mu.Lock()
	pages := slices.Collect(maps.Keys(c.turns))
	c.mu.Unlock()
	if len(pages) == 0 || !slices.ContainsFunc(reply, c.Session.redactor.MayHoldSecret) {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cookiePatience)
	defer cancel()
	for _, owned := range pages {
		_ = traffic.LearnCookies(ctx, owned.Page, c.Session.redactor) // A page that has gone has no cookies to ask for.
	}
}
