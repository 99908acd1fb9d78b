package traffic

import (
	"context"
	"sync"

	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/hostapi/redact"
	"github.com/sitehand/sitehand/scripts/plugins/netlog"
)

// Recorder keeps a page's API traffic. Raw values stay in it: what it gives out is redacted.
type Recorder struct {
	page    *page.Page
	monitor *monitor
	owed    debts

	switching sync.Mutex // guards following
	following *subscriptions

	mu       sync.Mutex
	redactor *redact.Redactor
	buffer   *buffer
	open     map[network.RequestID]*exchange
	actions  actionLog
	// submitted has the addresses to which forms are about to navigate.
	submitted map[string]bool
}

// exchange is a stored request. The recorder's lock guards its own fields.
type exchange struct {
	*Request
	kind, frame string
	// foreign is set until a request to another site proves to be JSON.
	foreign           bool
	request, response netlog.Side // without headers
	stream            *stream
	messages          []netlog.Message
	trigger           *netlog.Trigger
	previous          *exchange // the hop before a redirect, whose trigger counts
	bytes             int       // of bodies and messages
	headerBytes       int
	dropped           bool
}

// Of returns the page's recorder, which starts idle and empty.
func Of(p *page.Page) *Recorder {
	return page.State(p, func() *Recorder {
		return &Recorder{page: p, monitor: monitorOf(p), buffer: &buffer{}, redactor: redact.New()}
	})
}

// Start empties the buffer and records until Stop. The redactor learns each secret as it passes.
func (r *Recorder) Start(ctx context.Context, redactor *redact.Redactor) error {
	r.switching.Lock()
	defer r.switching.Unlock()
	r.mu.Lock()
	r.redactor = redactor
	r.mu.Unlock()
	if r.Clear(); r.following != nil {
		return nil
	}
	following := &subscriptions{}
	following.add(r.monitor.listeners.Add(r.onEvent))
	following.add(r.page.EachTarget(func(target page.Target) { r.follow(target, following) }))
	following.add(r.monitor.release)
	if err := r.monitor.acquire(ctx); err != nil {
		following.stop()
		return err
	}
	r.followSharedWorkers(following)
	r.followActions(ctx, following)
	r.mu.Lock()
	r.following = following
	r.mu.Unlock()
	return nil
}

// Stop ends the recording and keeps what it has. Responses that are still open are marked partial.
func (r *Recorder) Stop(ctx context.Context) {
	r.switching.Lock()
	defer r.switching.Unlock()
	if r.following == nil {
		return
	}
	r.settle(ctx)
	r.mu.Lock()
	following := r.following
	for _, x := range r.openInOrder() {
		x.response = x.responseSoFar()
		x.stream = nil
		r.buffer.add(x)
	}
	r.open, r.following = nil, nil
	r.mu.Unlock()
	following.stop()
	callFrames(ctx, r.page.Frames(), "stopReportingActions")
}

// Clear empties the buffer. A recording goes on, and so do its open streams and sockets, from empty.
func (r *Recorder) Clear() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, x := range r.buffer.ended {
		x.dropped = true
	}
	r.buffer = &buffer{}
	if r.open == nil {
		r.open, r.submitted = map[network.RequestID]*exchange{}, map[string]bool{}
	}
	for _, x := range r.open {
		x.messages, x.bytes = nil, 0
		if x.stream != nil {
			x.stream.data = nil
		}
	}
}

// Recording reports whether Start was called last, rather than Stop.
func (r *Recorder) Recording() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.following != nil
}

// Count is the number of requests in the buffer.
func (r *Recorder) Count() int { return len(r.snapshot().entries) }

func (r *Recorder) follow(target page.Target, following *subscriptions) {
	s := target.Session
	following.addFor(s,
		cdp.On(s, dataReceived, r.onData),
		cdp.On(s, frameSent, func(e *frameEvent) { r.onFrame(e, true) }),
		cdp.On(s, frameReceived, func(e *frameEvent) { r.onFrame(e, false) }),
		cdp.On(s, cdppage.FrameRequestedNavigation, func(e *cdppage.EventFrameRequestedNavigation) {
			r.locked(func() {
				if clear(r.submitted); e.Reason == "formSubmissionGet" && r.submitted != nil {
					r.submitted[e.URL] = true
				}
			})
		}),
	)
}

func (r *Recorder) locked(do func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	do()
}

func (r *Recorder) onEvent(e Event) {
	if e.Stage == Sent {
		r.begin(e)
		return
	}
	r.mu.Lock()
	x, redactor := r.open[e.Request.chain.id], r.redactor
	r.mu.Unlock()
	switch {
	case x == nil || x.Request != e.Request:
		if e.Stage == Answered && e.Request.Type == "document" {
			learnHeaders(redactor, e.Request)
		}
	case e.Stage == Answered:
		r.answer(x)
	default:
		r.end(x, learnHeaders(redactor, e.Request))
	}
}

// learnHeaders also says how long they are, with the address.
func learnHeaders(redactor *redact.Redactor, request *Request) (size int) {
	redactor.URL(request.URL)
	all := request.Headers()
	if response := request.Response(); response != nil {
		all = append(all, response.Headers...)
	}
	for _, header := range all {
		redactor.Header(header.Name, header.Value)
		size += len(header.Name) + len(header.Value)
	}
	return size + len(request.URL)
}

func (r *Recorder) begin(e Event) {
	request, pageURL := e.Request, r.page.URL()
	frame := request.documentURL
	if f := r.page.Frame(request.FrameID); f != nil && request.Type != "document" {
		frame = f.URL()
	} else if request.Type == "websocket" {
		frame = request.target.URL
	}
	r.mu.Lock()
	x := &exchange{Request: request, kind: entryType(request, r.submitted[request.URL]), previous: r.buffer.hopBefore(request)}
	if x.previous != nil && x.kind == "" {
		x.kind = netlog.Document
	}
	if x.kind == "" || r.open == nil {
		r.buffer.assets++
		r.mu.Unlock()
		return
	}
	site := siteOf(request.URL)
	x.foreign = x.previous == nil && request.Type != "document" && site != siteOf(pageURL) && site != siteOf(frame) &&
		site != siteOf(request.documentURL) && !isJSON(request.headers.get("content-type"))
	pageOrigin, _ := splitOrigin(pageURL)
	if origin, host := splitOrigin(frame); origin != pageOrigin && host != "" && request.target.IsFrame() &&
		request.FrameID != r.page.Main().ID && (request.FrameID != "" || request.target.Type == "iframe") {
		x.frame = frame
	}
	r.open[request.chain.id] = x
	r.mu.Unlock()
	r.keepPostData(x, e.postData)
	if request.Type != "document" {
		r.blame(x, request.stack)
	}
}

func (r *Recorder) answer(x *exchange) {
	response := x.Response()
	r.mu.Lock()
	x.foreign = x.foreign && !isJSON(response.MimeType)
	unwanted := x.foreign || x.target.Type == "service_worker" && isAsset(response.MimeType)
	if unwanted {
		r.skip(x)
	}
	r.mu.Unlock()
	if x.Type == "document" { // By now the page has surely reported the click that led here.
		r.blame(x, nil)
	}
	if !unwanted && isStream(response.MimeType) {
		r.tap(x)
	}
}

// skip needs the lock.
func (r *Recorder) skip(x *exchange) {
	delete(r.open, x.chain.id)
	r.buffer.skip(x)
}

func (r *Recorder) end(x *exchange, headerBytes int) {
	r.mu.Lock()
	x.headerBytes = headerBytes
	if x.foreign {
		r.skip(x)
		r.mu.Unlock()
		return
	}
	delete(r.open, x.chain.id)
	r.buffer.add(x)
	r.mu.Unlock()
	r.collectBody(x)
}
