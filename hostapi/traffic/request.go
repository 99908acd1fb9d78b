package traffic

import (
	"context"
	"time"

	cdptypes "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/scripts/plugins/netlog"
)

// Request is one hop of a request, as the page made it: nothing in it is redacted.
// Its fields never change, and its methods say what has happened to it so far.
type Request struct {
	// ID is Chrome's. Each hop after a redirect adds a suffix.
	ID          string
	Method, URL string
	// Type is Chrome's resource type in lower case: document, script, xhr, fetch, ping, websocket and so on.
	Type    string
	FrameID cdptypes.FrameID
	// PostData is filled in for a Watcher's listener. It is empty for a blob, and for more than a megabyte.
	PostData       string
	HasPostData    bool
	RedirectedFrom *Request
	Started        time.Time

	monitor     *monitor
	chain       *chain
	target      page.Target
	documentURL string
	fragment    string
	loaderID    cdptypes.LoaderID
	timestamp   float64             // on the browser's clock, in seconds
	stack       *runtime.StackTrace // let go once the listeners have seen it

	// The monitor's lock guards the rest.
	headers     headers
	response    *Response
	offTheWire  bool // a redirect that the browser made up, for which no extra info comes
	ended       bool
	endstamp    float64
	failure     string
	lastSession *cdp.Session // a frame's document ends in the process that it moved to
}

// Response is the start of an answer.
type Response struct {
	Status            int    `json:"status"`
	StatusText        string `json:"statusText"`
	MimeType          string `json:"mimeType"`
	FromServiceWorker bool   `json:"fromServiceWorker"`
	// WorkerSource is where a service worker got it: network, http-cache, cache-storage or fallback-code.
	WorkerSource string  `json:"serviceWorkerResponseSource"`
	Headers      headers `json:"headers"`
}

// chain is the hops that share a request id. The headers on the wire come in events of their own,
// before or after the hop's, and are matched to hops by order.
type chain struct {
	id             network.RequestID
	hops           []*Request
	sent, received []headers
}

func (c *chain) last() *Request {
	if c == nil || len(c.hops) == 0 {
		return nil
	}
	return c.hops[len(c.hops)-1]
}

func (r *Request) onTheWire(all []headers) headers {
	index := 0
	for hop := r.RedirectedFrom; hop != nil; hop = hop.RedirectedFrom {
		if !hop.offTheWire {
			index++
		}
	}
	if r.offTheWire || index >= len(all) {
		return nil
	}
	return all[index]
}

// Headers returns the request's headers. Those that the browser adds, such as Cookie, join them once it is sent.
func (r *Request) Headers() []netlog.Header {
	r.monitor.mu.Lock()
	defer r.monitor.mu.Unlock()
	return r.onTheWire(r.chain.sent).over(r.headers)
}

// Response is nil until the answer starts.
func (r *Request) Response() *Response {
	r.monitor.mu.Lock()
	defer r.monitor.mu.Unlock()
	if r.response == nil {
		return nil
	}
	response := *r.response
	response.Headers = r.onTheWire(r.chain.received).over(response.Headers)
	return &response
}

// status is 0 until the answer starts.
func (r *Request) status() int {
	r.monitor.mu.Lock()
	defer r.monitor.mu.Unlock()
	if r.response == nil {
		return 0
	}
	return r.response.Status
}

// workerSource is for a request that has been answered. It is "" unless a service worker did that.
func (r *Request) workerSource() string {
	r.monitor.mu.Lock()
	defer r.monitor.mu.Unlock()
	if !r.response.FromServiceWorker {
		return ""
	}
	return r.response.WorkerSource
}

// Stack is where the page's JavaScript was when it made the request, or nil. Only a listener to Sent can read it.
func (r *Request) Stack() *runtime.StackTrace { return r.stack }

// Failure is Chrome's error text, or "" for a request that has not failed.
func (r *Request) Failure() string {
	r.monitor.mu.Lock()
	defer r.monitor.mu.Unlock()
	return r.failure
}

// Body waits for the response to end and returns its body. A Watcher must stay open until then.
func (r *Request) Body(ctx context.Context) ([]byte, error) {
	for {
		changed := r.monitor.changed.Next()
		if _, ended := r.duration(); ended {
			break
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
	if r.redirected() {
		return nil, fault.New(fault.InvalidArgument, "a redirect has no body. Read the response that it leads to.")
	}
	result, err := cdp.Do(ctx, r.session(), network.GetResponseBody, network.GetResponseBodyParams{RequestID: r.chain.id})
	if err != nil && ctx.Err() == nil {
		return nil, fault.New(fault.Limit, "the browser does not have the response's body (%w). Read it before the page navigates.", err)
	}
	return result.Body, err
}

func (r *Request) session() *cdp.Session {
	r.monitor.mu.Lock()
	defer r.monitor.mu.Unlock()
	return r.lastSession
}

func (r *Request) redirected() bool {
	r.monitor.mu.Lock()
	defer r.monitor.mu.Unlock()
	return r.chain.last() != r
}

// duration is 0 until the request has ended.
func (r *Request) duration() (took time.Duration, ended bool) {
	r.monitor.mu.Lock()
	defer r.monitor.mu.Unlock()
	return time.Duration(max(0, r.endstamp-r.timestamp) * float64(time.Second)), r.ended
}
