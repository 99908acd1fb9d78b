package traffic

import (
	"strconv"
	"strings"
	"time"

	"github.com/chromedp/cdproto/network"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/hostapi/page"
)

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
	if strings.HasPrefix(e.Request.URL, "data:") || strings.HasPrefix(e.Request.URL, "blob:") || e.Type == "Preflight" ||
		e.Request.Fragment == ownFragment() {
		return
	}
	var postData strings.Builder
	whole := true
	for _, entry := range e.Request.PostDataEntries {
		postData.Write(entry.Bytes)
		whole = whole && len(entry.Bytes) > 0
	}
	r := &Request{
		ID: string(e.RequestID), Method: e.Request.Method, URL: e.Request.URL, Type: strings.ToLower(e.Type), FrameID: e.FrameID,
		HasPostData: e.Request.HasPostData, Started: time.Now(),
		monitor: m, target: target, documentURL: e.DocumentURL, fragment: e.Request.Fragment, loaderID: e.LoaderID, timestamp: e.Timestamp,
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
	if whole {
		m.emit(Event{Stage: Sent, Request: r, postData: postData.String()})
	} else {
		m.emit(Event{Stage: Sent, Request: r, aroundFiles: postData.String()})
	}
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
	if r.failure == aborted && r.response != nil && (!mayHaveBody(r, r.response) || r.response.Headers.get("content-length") == "0") {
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

// beganSince reports whether the request with this id is known to have begun at that time or later.
func (m *monitor) beganSince(id network.RequestID, since time.Time) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	last := m.chainOf(id).last()
	return last != nil && !last.Started.Before(since)
}
