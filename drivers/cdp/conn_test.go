package cdp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"
	"go.uber.org/goleak"

	"github.com/sitehand/sitehand/internal/fault"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// wire is the browser's end of an unbuffered pipe, for the faults that a real browser cannot be made to show.
type wire struct {
	out *io.PipeWriter
}

func (w wire) say(format string, args ...any) { _, _ = fmt.Fprintf(w.out, format+"\x00", args...) }

func connect(t *testing.T) (*Conn, wire) {
	t.Helper()
	_, commands := io.Pipe()
	replies, browserWrites := io.Pipe()
	conn := NewConn(Pipe(commands, replies))
	t.Cleanup(func() { conn.Close(context.Canceled) })
	return conn, wire{browserWrites}
}

func TestRepliesFindTheirCommandsWhileNothingIsRead(t *testing.T) {
	conn, w := connect(t)
	first, second := Start(conn.Root(), browser.GetVersion, Empty{}), Start(conn.Root(), browser.GetVersion, Empty{})
	On(conn.Root(), page.LoadEventFired, func(*page.EventLoadEventFired) { Start(conn.Root(), browser.GetVersion, Empty{}) })
	w.say(`{"method":"Page.loadEventFired","params":{"timestamp":"unreadable"}}`)
	w.say(`{"method":"Page.loadEventFired","params":{}}`)
	w.say(`{"id":2,"result":{"product":"half \ud83d"}}`)
	w.say(`{"id":1,"error":{"message":"no"}}`)
	if version, err := second.Wait(t.Context()); err != nil || version.Product != "half \ufffd" {
		t.Errorf("the second got %q, %v", version.Product, err)
	}
	_, err := first.Wait(t.Context())
	if refusal, ok := errors.AsType[*Error](err); !ok || refusal.Method != "Browser.getVersion" {
		t.Errorf("the first got %v", err)
	}
}

func TestEveryCommandEnds(t *testing.T) {
	for name, test := range map[string]struct {
		fail func(*Conn, wire)
		want fault.Code
	}{
		"the link closes":     {func(_ *Conn, w wire) { _ = w.out.Close() }, fault.BrowserUnavailable},
		"the link is garbled": {func(_ *Conn, w wire) { w.say("<html>") }, fault.BrowserUnavailable},
		"the link is silent": {func(c *Conn, _ wire) {
			c.CloseWhenSilent(time.Millisecond)
			Start(c.Root(), browser.GetVersion, Empty{})
		}, fault.BrowserUnavailable},
		"the renderer dies": {func(_ *Conn, w wire) { w.say(`{"sessionId":"frame","method":"Inspector.targetCrashed"}`) }, fault.BrowserUnavailable},
		"the parent closes": {func(_ *Conn, w wire) {
			w.say(`{"method":"Target.detachedFromTarget","params":{"sessionId":"tab"}}`)
		}, fault.PageNotFound},
	} {
		t.Run(name, func(t *testing.T) {
			conn, w := connect(t)
			attached := make(chan struct{})
			On(conn.Root(), target.AttachedToTarget, func(*target.EventAttachedToTarget) {
				On(conn.Session("tab"), target.AttachedToTarget, func(*target.EventAttachedToTarget) { close(attached) })
			})
			w.say(`{"method":"Target.attachedToTarget","params":{"sessionId":"tab"}}`)
			w.say(`{"sessionId":"tab","method":"Target.attachedToTarget","params":{"sessionId":"frame"}}`)
			<-attached
			pending := Start(conn.Session("frame"), page.Enable, page.EnableParams{})
			test.fail(conn, w)
			if _, err := pending.Wait(t.Context()); !fault.Is(err, test.want) {
				t.Errorf("the command ended with %v", err)
			}
		})
	}
}
