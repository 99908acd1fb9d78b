// Package traffic follows a page's requests: briefly for whoever watches them, and in full while recording.
// The browser reports them only while someone does, since reporting slows the page down.
package traffic

import (
	"context"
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
	// aroundFiles takes its place for a body with files or blobs in it, and has the rest.
	aroundFiles string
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

// acquire has the browser report requests, and returns what the last release undoes. It does not block.
func (m *monitor) acquire() *subscriptions {
	m.switching.Lock()
	defer m.switching.Unlock()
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
	return m.following
}

// ready returns once what acquire asked for holds.
func (m *monitor) ready(ctx context.Context) error {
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
