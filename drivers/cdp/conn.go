// Package cdp is a Chrome DevTools Protocol client: pipelined commands and flat sessions over any transport.
//
// Listeners and Then callbacks run on the connection's reader, in the order that Chrome sent
// their messages. They may start commands, but must not block or wait for one.
package cdp

import (
	"log/slog"
	"sync"

	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/target"

	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/jsonx"
)

// Conn is one connection to a browser.
type Conn struct {
	transport Transport
	root      *Session
	queued    chan struct{}

	mu       sync.Mutex
	lastID   int64
	outbox   [][]byte
	calls    map[int64]*call
	sessions map[target.SessionID]*Session
	silence  silenceWatch
}

type outgoing struct {
	ID        int64            `json:"id"`
	SessionID target.SessionID `json:"sessionId,omitzero"`
	Method    string           `json:"method"`
	Params    jsonv2.Value     `json:"params"`
}

type incoming struct {
	ID        int64            `json:"id"`
	SessionID target.SessionID `json:"sessionId"`
	Method    string           `json:"method"`
	Params    jsonv2.Value     `json:"params"`
	Result    jsonv2.Value     `json:"result"`
	Error     *Error           `json:"error"`
}

// Error is Chrome's refusal of a command.
type Error struct {
	Method  string `json:"-"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return "the browser refused " + e.Method + ": " + e.Message }

// NewConn starts serving the transport, and owns it from now on.
func NewConn(transport Transport) *Conn {
	c := &Conn{
		transport: transport,
		queued:    make(chan struct{}, 1),
		calls:     map[int64]*call{},
		sessions:  map[target.SessionID]*Session{},
	}
	c.root = c.addSession("", nil)
	go c.read()
	go c.write()
	return c
}

// Root is the browser's own session. It ends with the connection.
func (c *Conn) Root() *Session { return c.root }

// Session returns the session that a Target.attachedToTarget event announced, or nil once it has ended.
func (c *Conn) Session(id target.SessionID) *Session {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.sessions[id]
}

// Close ends the connection, and fails every pending and later command with cause.
func (c *Conn) Close(cause error) {
	c.root.End(cause)
	_ = c.transport.Close() // the link may have broken first
}

func (c *Conn) lose(err error) {
	c.Close(fault.New(fault.BrowserUnavailable,
		"the connection to the browser ended (%w). Open the page again: the next call reconnects.", err))
}

func (c *Conn) addSession(id target.SessionID, parent *Session) *Session {
	c.mu.Lock()
	defer c.mu.Unlock()
	session := newSession(c, id, parent)
	c.sessions[id] = session
	return session
}

// write keeps a full pipe from blocking those who start commands, the reader among them.
func (c *Conn) write() {
	for {
		select {
		case <-c.root.Done():
			return
		case <-c.queued:
		}
		c.mu.Lock()
		messages := c.outbox
		c.outbox = nil
		c.mu.Unlock()
		if len(messages) == 0 {
			continue
		}
		if err := c.transport.Send(messages); err != nil {
			c.lose(err)
			return
		}
	}
}

func (c *Conn) read() {
	for {
		data, err := c.transport.Receive()
		if err != nil {
			c.lose(err)
			return
		}
		var message incoming
		if err := jsonx.Unmarshal(data, &message); err != nil {
			c.lose(err)
			return
		}
		c.mu.Lock()
		c.silence.heard = true
		session, answered := c.sessions[message.SessionID], c.calls[message.ID]
		delete(c.calls, message.ID)
		c.mu.Unlock()
		switch {
		case answered != nil && message.Error != nil:
			message.Error.Method = answered.method
			answered.finish(nil, message.Error)
		case answered != nil:
			answered.finish(message.Result, nil)
		case session != nil && message.Method != "":
			c.dispatch(session, message)
		}
	}
}

func (c *Conn) dispatch(session *Session, message incoming) {
	switch message.Method {
	case target.AttachedToTarget.Method, target.DetachedFromTarget.Method:
		var child target.EventDetachedFromTarget
		if err := jsonx.Unmarshal(message.Params, &child); err != nil {
			slog.Warn("unreadable CDP event", "method", message.Method, "error", err)
			return
		}
		if message.Method == target.AttachedToTarget.Method {
			c.addSession(child.SessionID, session)
		} else if ended := c.Session(child.SessionID); ended != nil && ended != c.root {
			defer ended.End(fault.New(fault.PageNotFound,
				"the page or frame closed during the call. List the open pages with browser_list."))
		}
	case inspector.TargetCrashed.Method:
		// A dead renderer answers nothing, although its session lives on.
		defer c.failCalls(session, ErrCrashed)
	}
	session.emit(message.Method, message.Params)
}

// ErrCrashed fails the commands that a renderer had not answered when it died.
var ErrCrashed = fault.New(fault.BrowserUnavailable, "the page crashed. Navigate or reload it to go on.")

func (c *Conn) failCalls(session *Session, cause error) {
	var failed []*call
	c.mu.Lock()
	for id, pending := range c.calls {
		if pending.session == session {
			failed = append(failed, pending)
			delete(c.calls, id)
		}
	}
	c.mu.Unlock()
	for _, pending := range failed {
		pending.finish(nil, cause)
	}
}
