package cdp

import (
	"context"
	"log/slog"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/target"

	"github.com/sitehand/sitehand/internal/jsonx"
	"github.com/sitehand/sitehand/internal/notify"
)

// Session is the browser, or one attached page, frame or worker.
type Session struct {
	ID       target.SessionID
	conn     *Conn
	parent   *Session
	lifetime context.Context
	end      context.CancelCauseFunc
	events   map[string]*notify.List[jsonv2.Value] // guarded by conn.mu
}

func newSession(conn *Conn, id target.SessionID, parent *Session) *Session {
	s := &Session{ID: id, conn: conn, parent: parent, events: map[string]*notify.List[jsonv2.Value]{}}
	s.lifetime, s.end = context.WithCancelCause(context.Background())
	return s
}

// Conn is the connection that carries the session.
func (s *Session) Conn() *Conn { return s.conn }

// Done closes when the session has ended.
func (s *Session) Done() <-chan struct{} { return s.lifetime.Done() }

// Err says why the session ended, and is nil until then.
func (s *Session) Err() error { return context.Cause(s.lifetime) }

// AfterEnd runs f on its own goroutine once the session has ended.
func (s *Session) AfterEnd(f func()) (stop func() bool) { return context.AfterFunc(s.lifetime, f) }

// End fails the pending and later commands of the session and its children. It sends nothing to the browser.
func (s *Session) End(cause error) {
	var children []*Session
	s.conn.mu.Lock()
	s.end(cause)
	cause = s.Err() // of two causes, the children get the one that counted
	if s.conn.sessions[s.ID] == s {
		delete(s.conn.sessions, s.ID)
	}
	for _, other := range s.conn.sessions {
		if other.parent == s {
			children = append(children, other)
		}
	}
	s.conn.mu.Unlock()
	s.conn.failCalls(s, cause)
	for _, child := range children {
		child.End(cause)
	}
}

func (s *Session) emit(method string, params jsonv2.Value) {
	s.conn.mu.Lock()
	listeners := s.events[method]
	s.conn.mu.Unlock()
	if listeners != nil {
		listeners.Emit(params)
	}
}

// On calls listener for each such event of the session, until stop is called or the session ends.
// An Event of your own type with the same Method decodes only the fields that you need.
func On[E any](s *Session, event cdp.Event[E], listener func(*E)) (stop func()) {
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	listeners := s.events[event.Method]
	if listeners == nil {
		listeners = &notify.List[jsonv2.Value]{}
		s.events[event.Method] = listeners
	}
	return listeners.Add(func(params jsonv2.Value) {
		var payload E
		if len(params) > 0 {
			if err := jsonx.Unmarshal(params, &payload); err != nil {
				slog.Warn("unreadable CDP event", "method", event.Method, "error", err)
				return
			}
		}
		listener(&payload)
	})
}
