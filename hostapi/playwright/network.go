package playwright

import (
	"context"
	"errors"
	"maps"
	"net/url"
	"slices"
	"strings"

	cdptypes "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/hostapi/apirequest"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/hostapi/route"
	"github.com/sitehand/sitehand/hostapi/traffic"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/scripts/plugins/netlog"
)

// Exchange is what network.js knows of a request and its response.
type Exchange struct {
	ID             string           `json:"id"`
	URL            string           `json:"url"`
	Method         string           `json:"method"`
	ResourceType   string           `json:"resourceType"`
	Frame          cdptypes.FrameID `json:"frame,omitzero"`
	Headers        []*route.Header  `json:"headers"`
	Body           []byte           `json:"body,omitempty"`
	Response       *answer          `json:"response,omitzero"`
	Failure        string           `json:"failure,omitzero"`
	RedirectedFrom *Exchange        `json:"redirectedFrom,omitzero"`
}

type answer struct {
	Status     int             `json:"status"`
	StatusText string          `json:"statusText"`
	Headers    []*route.Header `json:"headers"`
}

func isCookieHeader(name string) bool {
	return strings.EqualFold(name, "Cookie") || strings.EqualFold(name, "Set-Cookie")
}

// refuseCookies keeps a script from writing the cookies that it may not read.
func refuseCookies(headers []*route.Header) error {
	if slices.ContainsFunc(headers, func(header *route.Header) bool { return header == nil || isCookieHeader(header.Name) }) {
		return fault.New(fault.Denied, "scripts have no Cookie or Set-Cookie headers. Leave them out: the tab's cookies are sent for you.")
	}
	return nil
}

// show returns the headers that a script may see. The redactor learns the secrets among them, as the script may return one.
func (s *Script) show(headers []netlog.Header) (shown []*route.Header) {
	for _, header := range headers {
		s.Redactor.Header(header.Name, header.Value)
		if !isCookieHeader(header.Name) && !strings.HasPrefix(header.Name, ":") {
			shown = append(shown, &route.Header{Name: header.Name, Value: header.Value})
		}
	}
	return shown
}

func (s *Script) describe(request *traffic.Request) *Exchange {
	if request == nil {
		return nil
	}
	described := &Exchange{
		ID: request.ID, URL: request.URL, Method: request.Method, ResourceType: request.Type, Frame: request.FrameID,
		Headers: s.show(request.Headers()), Body: []byte(request.PostData), Failure: request.Failure(),
		RedirectedFrom: s.describe(request.RedirectedFrom),
	}
	if response := request.Response(); response != nil {
		described.Response = &answer{response.Status, response.StatusText, s.show(response.Headers)}
	}
	return described
}

func (t *Tab) startWatching() error {
	watcher, err := traffic.Watch(t.lifetime, t.page, t.onTraffic)
	if err == nil {
		t.atEnd(watcher.Close)
	}
	return err
}

func (t *Tab) onTraffic(e traffic.Event) {
	request := e.Request
	if request.Type == "websocket" || t.Workspace.MayRead(request.URL) != nil {
		return
	}
	t.mu.Lock()
	t.exchanges.note(request, e.Stage == traffic.Finished || e.Stage == traffic.Failed)
	if request.Type == "document" && e.Stage == traffic.Answered {
		t.documents[request.FrameID] = request
	}
	t.mu.Unlock()
	name := [...]string{traffic.Sent: "request", traffic.Answered: "response", traffic.Finished: "requestfinished", traffic.Failed: "requestfailed"}[e.Stage]
	if t.wants(name) {
		t.send(name, t.describe(request))
	}
	t.changed.Wake()
}

// ExchangeArgs name a request, and how far to wait for it: its "response", or its "end".
type ExchangeArgs struct {
	Target
	ID    string `json:"id"`
	Until string `json:"until"`
}

func (t *Tab) awaitExchange(ctx context.Context, args ExchangeArgs) (*traffic.Request, error) {
	ctx, done := t.page.Guard(ctx)
	defer done()
	var known *exchange
	err := t.await(ctx, func() bool {
		known = t.exchanges.byID[args.ID]
		return known != nil && (known.ended || args.Until == "response" && known.Response() != nil)
	})
	if err != nil {
		return nil, err
	}
	if known.Request == nil {
		return nil, fault.New(fault.Limit, "%d requests have ended since this one. Ask about a request sooner.", maxEndedRequests)
	}
	return known.Request, nil
}

// AwaitExchange describes a request once it has got far enough, or has failed.
func (t *Tab) AwaitExchange(ctx context.Context, args ExchangeArgs) (*Exchange, error) {
	request, err := t.awaitExchange(ctx, args)
	return t.describe(request), err
}

// ResponseBody waits for a response to end, and returns its body.
func (t *Tab) ResponseBody(ctx context.Context, args ExchangeArgs) ([]byte, error) {
	request, err := t.awaitExchange(ctx, args)
	if err != nil {
		return nil, err
	}
	return request.Body(ctx)
}

// HeadersArgs are headers to add to each of the page's requests.
type HeadersArgs struct {
	Target
	Headers map[string]string `json:"headers"`
}

// SetExtraHeaders replaces the headers that the script adds.
func (t *Tab) SetExtraHeaders(ctx context.Context, args HeadersArgs) (Result, error) {
	headers := network.Headers{}
	for name, value := range args.Headers {
		if err := refuseCookies([]*route.Header{{Name: name}}); err != nil {
			return Result{}, err
		}
		t.Redactor.Header(name, value)
		headers[name] = value
	}
	// The browser adds them only while it reports requests.
	if err := t.watchRequests(); err != nil {
		return Result{}, err
	}
	t.mu.Lock()
	t.extraHeaders = args.Headers
	t.mu.Unlock()
	stop, err := page.Broadcast(ctx, t.page, network.SetExtraHTTPHeaders, network.SetExtraHTTPHeadersParams{Headers: headers}, func(session *cdp.Session, _ cdp.Empty) {
		cdp.Start(session, network.SetExtraHTTPHeaders, network.SetExtraHTTPHeadersParams{})
	})
	t.atEnd(stop)
	return Result{}, refusedAs("these headers", err)
}

// refusedAs blames the script's argument for a command that the browser would not take.
func refusedAs(what string, err error) error {
	if refusal, refused := errors.AsType[*cdp.Error](err); refused {
		return fault.New(fault.InvalidArgument, "the browser refused %s: %s. Correct that.", what, refusal.Message)
	}
	return err
}

// FetchArgs are a request for the host to send.
type FetchArgs struct {
	Target
	apirequest.Request
}

// Fetch sends a request with the tab's cookies. A relative URL starts from the page's.
func (t *Tab) Fetch(ctx context.Context, args FetchArgs) (response *apirequest.Response, err error) {
	if err := refuseCookies(args.Headers); err != nil {
		return nil, err
	}
	args.URL = resolveURL(t.page.URL(), args.URL)
	defaults := map[string]string{"Accept": "*/*"}
	if userAgent := ""; t.page.Dialog() == nil && !t.page.Main().Navigating() && t.page.Main().Call(ctx, "userAgent", &userAgent) == nil {
		defaults["User-Agent"] = userAgent
	}
	maps.Copy(defaults, guarded(t.Script, func() map[string]string { return t.extraHeaders }))
	err = args.bound(ctx, func(ctx context.Context) error {
		client := apirequest.Client{Tab: t.page.Session(), Redactor: t.Redactor, Defaults: defaults, Allow: t.Workspace.MayRead}
		response, err = client.Send(ctx, args.Request)
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, header := range slices.Concat(args.Headers, response.Headers) {
		t.Redactor.Header(header.Name, header.Value)
	}
	return response, nil
}

// resolveURL lets a path stand for a URL on the page's own site, as Playwright's baseURL would.
func resolveURL(base, given string) string {
	from, err := url.Parse(base)
	if err != nil || !strings.HasPrefix(given, "/") || !strings.HasPrefix(from.Scheme, "http") {
		return given
	}
	resolved, err := from.Parse(given)
	if err != nil {
		return given
	}
	return resolved.String()
}
