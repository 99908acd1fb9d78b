package traffic

import (
	"context"
	"sync"
	"time"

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

	switching sync.Mutex // guards the next two
	following *subscriptions
	inherited bool // the recording is part of the opener's

	mu       sync.Mutex
	redactor *redact.Redactor
	buffer   *buffer
	open     map[network.RequestID]*exchange
	since    time.Time // when the recording began
	actions  actionLog
	document *Request // the main frame's latest
	// submitted has the addresses to which forms are about to navigate.
	submitted map[string]bool
}

// exchange is a stored request. The recorder's lock guards its own fields.
type exchange struct {
	*Request
	kind, frame string
	// foreign is set until a request to another site proves to be JSON or a stream of events.
	foreign           bool
	request, response netlog.Side // without headers
	stream            *stream
	messages          []netlog.Message
	trigger           *netlog.Trigger
	previous          *exchange // the hop before a redirect, whose trigger counts
	bytes             int       // of bodies and messages
	headerBytes       int
	dropped           bool
	twin              *exchange
	single            bool // it can have no twin
	// joined is set for a connection that is older than the recording, and address is then its URL.
	joined  bool
	address string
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
	r.inherited = false
	if !r.restart(redactor) {
		return nil
	}
	if err := r.monitor.ready(ctx); err != nil {
		r.stop(ctx)
		return err
	}
	callFrames(ctx, r.page.Frames(), "reportActions", actionBinding)
	return nil
}

// Reset is Start for a recording of no length, which asks nothing of the browser.
func (r *Recorder) Reset(redactor *redact.Redactor) {
	r.locked(func() { r.redactor = redactor })
	r.Clear()
}

// restart reports whether it began a recording. It needs the switching lock, and does not block.
func (r *Recorder) restart(redactor *redact.Redactor) bool {
	if r.Reset(redactor); r.following != nil {
		return false
	}
	following := &subscriptions{}
	r.locked(func() { r.following, r.since = following, time.Now() })
	following.add(r.monitor.listeners.Add(r.onEvent))
	following.add(r.page.EachTarget(func(target page.Target) { r.follow(target, following) }))
	r.followSharedWorkers(following, r.monitor.acquire())
	following.add(r.monitor.release)
	r.followActions(following)
	return true
}

// ExtendTo records a new popup of the page for as long as the page is recorded. It does not block.
func (r *Recorder) ExtendTo(popup *page.Page) {
	r.mu.Lock()
	following, redactor := r.following, r.redactor
	if following != nil {
		r.buffer.noteBlindSpot("The page opened a popup, whose requests are recorded in that page's own buffer.")
	}
	r.mu.Unlock()
	if following == nil {
		return
	}
	heir := Of(popup)
	heir.switching.Lock()
	defer heir.switching.Unlock()
	heir.inherited = heir.restart(redactor)
	if popup.Browser().Info().LatePopups {
		heir.locked(func() {
			heir.buffer.noteBlindSpot("The popup's first requests, such as the one for its document, may be missing: " +
				"the extension reaches a popup only after it has opened. A launched browser records them.")
		})
	}
	following.addFor(popup.Session(), func() {
		go func() { // A popup that is busy must not hold up its opener.
			heir.switching.Lock()
			defer heir.switching.Unlock()
			if heir.inherited {
				heir.stop(context.Background())
			}
		}()
	})
}

// Stop ends the recording and keeps what it has. Responses that are still open are marked partial.
func (r *Recorder) Stop(ctx context.Context) {
	r.switching.Lock()
	defer r.switching.Unlock()
	r.stop(ctx)
}

func (r *Recorder) stop(ctx context.Context) {
	if r.following == nil {
		return
	}
	r.settle(ctx)
	r.mu.Lock()
	following := r.following
	for _, x := range r.openInOrder() {
		if x.foreign {
			r.buffer.skip(x)
			continue
		}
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
	r.buffer.remove(func(*exchange) bool { return true })
	r.buffer = &buffer{twins: r.buffer.twins}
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

func (r *Recorder) follow(target page.Target, following *subscriptions) {
	s := target.Session
	following.addFor(s,
		cdp.On(s, dataReceived, r.onData),
		cdp.On(s, frameSent, func(e *frameEvent) { r.onFrame(target, e, true) }),
		cdp.On(s, frameReceived, func(e *frameEvent) { r.onFrame(target, e, false) }),
		cdp.On(s, serverEventReceived, func(e *serverEvent) { r.onServerEvent(target, e) }),
		cdp.On(s, network.WebTransportCreated, func(e *network.EventWebTransportCreated) {
			r.locked(func() {
				r.buffer.noteBlindSpot("The browser does not report what goes over the WebTransport to " + e.URL)
			})
		}),
		cdp.On(s, cdppage.FrameRequestedNavigation, func(e *cdppage.EventFrameRequestedNavigation) {
			r.locked(func() {
				if clear(r.submitted); e.Reason == "formSubmissionGet" && r.submitted != nil {
					r.submitted[e.URL] = true
				}
				if latest := r.actions.latest(); latest != nil {
					latest.navigates = latest.handling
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

// HandOver has a new owner's redactor learn the secrets seen so far, and take the place of the one that saw them.
func (r *Recorder) HandOver(redactor *redact.Redactor) {
	var earlier *redact.Redactor
	r.locked(func() { earlier, r.redactor = r.redactor, redactor })
	redactor.LearnFrom(earlier)
}
