package cdp

import (
	"context"
	"fmt"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"

	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/jsonx"
)

// maxCommandBytes is below the 100 MiB at which Chrome stops reading its connection, for every session and for good.
const maxCommandBytes = 96 << 20

// Empty is the parameters or result of a command that has none.
type Empty = cdp.Empty

type call struct {
	session *Session
	method  string
	then    func()
	done    chan struct{}
	result  jsonv2.Value
	err     error
}

func (c *call) finish(result jsonv2.Value, err error) {
	c.result, c.err = result, err
	if c.then != nil {
		c.then()
	}
	close(c.done)
}

// Pending is a command that has been sent. Nobody has to wait for it.
type Pending[R any] struct{ call *call }

// Do sends a command and waits for its result.
func Do[P, R any](ctx context.Context, s *Session, command cdp.Command[P, R], params P) (R, error) {
	if ctx.Err() != nil {
		return *new(R), context.Cause(ctx)
	}
	return Start(s, command, params).Wait(ctx)
}

// Start sends a command behind those already started, and never blocks.
func Start[P, R any](s *Session, command cdp.Command[P, R], params P) Pending[R] {
	return Then(s, command, params, nil)
}

// Then is Start with a callback that sees the result before any later event is dispatched.
// Hold no lock that the callback takes: on an ended session it runs at once.
func Then[P, R any](s *Session, command cdp.Command[P, R], params P, then func(R, error)) Pending[R] {
	pending := Pending[R]{&call{session: s, method: command.Method, done: make(chan struct{})}}
	if then != nil {
		pending.call.then = func() { then(pending.decode()) }
	}
	if err := s.conn.enqueue(pending.call, params); err != nil {
		pending.call.finish(nil, err)
	}
	return pending
}

// Done closes when the command has been answered or has failed.
func (p Pending[R]) Done() <-chan struct{} { return p.call.done }

// Answered reports whether Wait would return at once.
func (p Pending[R]) Answered() bool {
	select {
	case <-p.call.done:
		return true
	default:
		return false
	}
}

// Wait returns the command's result, or the cause of whichever ended first: ctx or the session.
func (p Pending[R]) Wait(ctx context.Context) (R, error) {
	select {
	case <-p.call.done:
		return p.decode()
	case <-ctx.Done():
		if p.Answered() {
			return p.decode()
		}
		return *new(R), context.Cause(ctx)
	}
}

func (p Pending[R]) decode() (result R, err error) {
	if p.call.err != nil || len(p.call.result) == 0 {
		return result, p.call.err
	}
	if err := jsonx.Unmarshal(p.call.result, &result); err != nil {
		return result, fmt.Errorf("reading the reply to %s: %w", p.call.method, err)
	}
	return result, nil
}

// Refuse fails a pending command with cause, for a transport that knows more than CDP's own error can say.
func (c *Conn) Refuse(id int64, cause error) {
	c.mu.Lock()
	pending := c.calls[id]
	delete(c.calls, id)
	c.mu.Unlock()
	if pending != nil {
		pending.finish(nil, cause)
	}
}

func (c *Conn) enqueue(pending *call, params any) error {
	encoded, err := jsonx.Marshal(params)
	if err != nil {
		return err
	}
	if len(encoded) > maxCommandBytes {
		return fault.New(fault.Limit, "a message to the browser is larger than %d MiB. Send the data in parts.", maxCommandBytes>>20)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := pending.session.Err(); err != nil {
		return err
	}
	c.lastID++
	message, err := jsonx.Marshal(outgoing{c.lastID, pending.session.ID, pending.method, encoded})
	if err != nil {
		return err
	}
	c.calls[c.lastID] = pending
	c.outbox = append(c.outbox, message)
	c.armSilenceLocked()
	select {
	case c.queued <- struct{}{}:
	default:
	}
	return nil
}
