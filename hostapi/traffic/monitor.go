// Package traffic follows a page's requests: briefly for whoever watches them, and in full while recording.
// The browser reports them only while someone does, since reporting slows the page down.
package traffic

import (
	"context"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/network"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/internal/notify"
)

const (
	// The browser keeps this much of the bodies that nobody has collected yet.
	browserBufferBytes = 100 << 20
	largestBody        = 20 << 20
	largestPostData    = 1_000_000
	// A chain is kept, for its late events, until this many newer ones have begun.
	chainsKept = 4096
	// A frame or worker that is too busy to answer holds up a watch for no longer than this.
	busyTargetPatience = time.Second
)

// Stage is what has just happened to a request.
type Stage int

// A request is Sent, may be Answered, and ends as Finished or Failed. A redirect finishes its hop.
const (
	Sent Stage = iota
	Answered
	Finished
	Failed
)

// Event is a request reaching a stage.
type Event struct {
	Stage   Stage
	Request *Request
	// postData comes with Sent. The monitor keeps thousands of requests, so it does not keep their bodies.
	postData string
}

// monitor turns the Network events of all of a page's targets into Events.
type monitor struct {
	page      *page.Page
	listeners notify.List[Event]
	changed   notify.Signal

	switching sync.Mutex // guards users and following
	users     int
	following *subscriptions

	mu           sync.Mutex
	open         map[network.RequestID]*chain
	young, older map[network.RequestID]*chain
	enabling     map[*cdp.Session]cdp.Pending[cdp.Empty]
}

func monitorOf(p *page.Page) *monitor {
	return page.State(p, func() *monitor { return &monitor{page: p} })
}

// acquire returns once the browser reports requests. Each call needs a release, whatever it returns.
func (m *monitor) acquire(ctx context.Context) error {
	m.switching.Lock()
	if m.users++; m.users == 1 {
		m.mu.Lock()
		m.open, m.young, m.older = map[network.RequestID]*chain{}, map[network.RequestID]*chain{}, nil
		m.enabling = map[*cdp.Session]cdp.Pending[cdp.Empty]{}
		m.mu.Unlock()
		following := &subscriptions{}
		m.following = following
		following.add(m.page.EachTarget(func(target page.Target) { m.follow(target, following) }))
		following.add(m.page.Listen(m.onPageEvent))
	}
	m.switching.Unlock()

	ctx, done := m.page.Guard(ctx)
	defer done()
	patience, cancel := context.WithTimeout(ctx, busyTargetPatience)
	defer cancel()
	for _, target := range m.page.Targets() {
		m.mu.Lock()
		enabling, ok := m.enabling[target.Session]
		m.mu.Unlock()
		if ok && target.Session != m.page.Session() {
			_, _ = enabling.Wait(patience) // It is enabled when it gets to it.
		} else if ok {
			if _, err := enabling.Wait(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

func (m *monitor) release() {
	m.switching.Lock()
	defer m.switching.Unlock()
	if m.users--; m.users == 0 {
		m.following.stop()
		m.abandon(func(*Request) bool { return true }, "")
	}
}

func (m *monitor) follow(target page.Target, following *subscriptions) {
	s := target.Session
	enabling := cdp.Start(s, network.Enable, network.EnableParams{
		MaxTotalBufferSize: new(int64(browserBufferBytes)), MaxResourceBufferSize: new(int64(largestBody)),
		MaxPostDataSize: new(int64(largestPostData)),
		// Without this, a page that navigates as soon as it is answered takes the body with it.
		// Network.configureDurableMessages would also empty the buffer that has the start of an open stream.
		EnableDurableMessages: new(true),
	})
	m.mu.Lock()
	m.enabling[s] = enabling
	m.mu.Unlock()
	onEnd := func(e *endEvent) { m.end(s, e) }
	onResponse := func(e *responseEvent) { m.answer(s, e) }
	following.addFor(s,
		cdp.On(s, requestWillBeSent, func(e *requestEvent) { m.begin(target, e) }),
		cdp.On(s, requestExtraInfo, func(e *extraInfo) { m.change(e.RequestID, func(c *chain) { c.sent = append(c.sent, e.Headers) }) }),
		cdp.On(s, responseExtraInfo, func(e *extraInfo) {
			m.change(e.RequestID, func(c *chain) { c.received = append(c.received, e.Headers) })
		}),
		cdp.On(s, responseReceived, onResponse),
		cdp.On(s, loadingFinished, onEnd),
		cdp.On(s, loadingFailed, onEnd),
		cdp.On(s, socketCreated, func(e *socketEvent) { m.beginSocket(target, e) }),
		cdp.On(s, socketRequest, func(e *socketEvent) {
			m.change(e.RequestID, func(c *chain) { c.sent = append(c.sent, e.Request.Headers) })
		}),
		cdp.On(s, socketResponse, onResponse),
		cdp.On(s, socketError, func(e *socketEvent) { onEnd(&endEvent{RequestID: e.RequestID, ErrorText: e.ErrorMessage}) }),
		cdp.On(s, socketClosed, onEnd),
		func() {
			cdp.Start(s, network.Disable, cdp.Empty{})
			m.mu.Lock()
			delete(m.enabling, s)
			m.mu.Unlock()
			if s.Err() != nil {
				m.abandon(func(r *Request) bool { return r.lastSession == s }, aborted)
			}
		},
	)
}

// chainOf needs the lock.
func (m *monitor) chainOf(id network.RequestID) *chain {
	for _, chains := range [...]map[network.RequestID]*chain{m.open, m.young, m.older} {
		if c := chains[id]; c != nil {
			return c
		}
	}
	if len(m.young) == chainsKept {
		m.older, m.young = m.young, map[network.RequestID]*chain{}
	}
	m.young[id] = &chain{id: id}
	return m.young[id]
}

func (m *monitor) change(id network.RequestID, change func(*chain)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	change(m.chainOf(id))
}

func (m *monitor) emit(event Event) {
	m.listeners.Emit(event)
	m.changed.Wake()
}

func (m *monitor) begin(target page.Target, e *requestEvent) {
	if strings.HasPrefix(e.Request.URL, "data:") || strings.HasPrefix(e.Request.URL, "blob:") || e.Type == "Preflight" {
		return
	}
	var postData strings.Builder
	for _, entry := range e.Request.PostDataEntries {
		if len(entry.Bytes) == 0 { // a file or a blob
			postData.Reset()
			break
		}
		postData.Write(entry.Bytes)
	}
	r := &Request{
		ID: string(e.RequestID), Method: e.Request.Method, URL: e.Request.URL, Type: strings.ToLower(e.Type), FrameID: e.FrameID,
		HasPostData: e.Request.HasPostData, Started: time.Now(),
		monitor: m, target: target, documentURL: e.DocumentURL, loaderID: e.LoaderID, timestamp: e.Timestamp,
		stack: e.Initiator.Stack, headers: e.Request.Headers, lastSession: target.Session,
	}
	repeated := false
	m.change(e.RequestID, func(c *chain) {
		previous := c.last()
		// A worker's own script is reported by both the page and the worker.
		if repeated = previous != nil && !previous.ended && e.RedirectResponse == nil; repeated {
			return
		}
		if previous != nil {
			r.ID += "-" + strconv.Itoa(len(c.hops))
		}
		if previous != nil && e.RedirectResponse != nil {
			previous.response, previous.offTheWire = e.RedirectResponse, !e.RedirectHasExtraInfo
			previous.ended, previous.endstamp, r.RedirectedFrom = true, e.Timestamp, previous
		} else if previous != nil { // An event source keeps its id when it connects again.
			c = &chain{id: c.id, hops: c.hops[len(c.hops)-1:]}
			r.ID = previous.ID[:len(e.RequestID)] + "-" + strconv.FormatInt(r.Started.UnixMilli(), 36)
			m.young[c.id] = c
		}
		r.chain, c.hops, m.open[c.id] = c, append(c.hops, r), c
	})
	if repeated {
		return
	}
	if r.RedirectedFrom != nil {
		m.emit(Event{Stage: Answered, Request: r.RedirectedFrom})
		m.emit(Event{Stage: Finished, Request: r.RedirectedFrom})
	}
	m.emit(Event{Sent, r, postData.String()})
	r.stack = nil
}

func (m *monitor) beginSocket(target page.Target, e *socketEvent) {
	begun := &requestEvent{RequestID: e.RequestID, Type: "WebSocket", Initiator: e.Initiator, Timestamp: -1}
	begun.Request.URL, begun.Request.Method = e.URL, "GET"
	m.begin(target, begun)
}

func (m *monitor) answer(s *cdp.Session, e *responseEvent) {
	m.mu.Lock()
	r := m.open[e.RequestID].last()
	if r != nil {
		r.response, r.lastSession = &e.Response, s
	}
	m.mu.Unlock()
	if r != nil {
		m.emit(Event{Stage: Answered, Request: r})
	}
}

func (m *monitor) end(s *cdp.Session, e *endEvent) {
	m.mu.Lock()
	r := m.open[e.RequestID].last()
	if r == nil {
		m.mu.Unlock()
		return
	}
	delete(m.open, e.RequestID)
	r.ended, r.endstamp, r.failure, r.lastSession = true, e.Timestamp, e.ErrorText, s
	if r.timestamp < 0 || e.Timestamp == 0 {
		r.endstamp = r.timestamp + time.Since(r.Started).Seconds()
	}
	// Chrome calls a fetch aborted when its answer has no body to read.
	if r.failure == aborted && r.response != nil && (r.Method == "HEAD" || r.response.Status == 204 || r.response.Status == 205 || r.response.Headers.get("content-length") == "0") {
		r.failure = ""
	}
	stage := Finished
	if r.failure != "" {
		stage = Failed
	}
	m.mu.Unlock()
	m.emit(Event{Stage: stage, Request: r})
}

const aborted = "net::ERR_ABORTED"

// onPageEvent ends the requests of a document that has gone, for which Chrome may send nothing more.
func (m *monitor) onPageEvent(event page.Event) {
	switch e := event.(type) {
	case page.Navigated:
		if !e.SameDocument {
			m.abandon(func(r *Request) bool {
				return r.FrameID == e.Frame.ID && r.loaderID != e.LoaderID && r.loaderID != "" && r.Type != "document"
			}, aborted)
		}
	case page.FrameDetached:
		m.abandon(func(r *Request) bool { return r.FrameID == e.Frame.ID }, aborted)
	}
}

func (m *monitor) abandon(gone func(*Request) bool, failure string) {
	var abandoned []*Request
	m.mu.Lock()
	for _, c := range m.open {
		if gone(c.last()) {
			abandoned = append(abandoned, c.last())
		}
	}
	m.mu.Unlock()
	for _, r := range abandoned {
		failure := failure
		if r.Type == "ping" { // A beacon outlives its page.
			failure = ""
		}
		m.end(r.session(), &endEvent{RequestID: r.chain.id, ErrorText: failure})
	}
}

// predates reports whether a request that is sending events began before the monitor did.
func (m *monitor) predates(id network.RequestID) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.open[id] == nil
}

// subscriptions is for a user of the monitor to add a target with.
func (m *monitor) subscriptions() *subscriptions {
	m.switching.Lock()
	defer m.switching.Unlock()
	return m.following
}
