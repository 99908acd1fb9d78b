package soak

import (
	"io"
	"net"
	"sync"
	"testing"
	"time"

	"github.com/sitehand/sitehand/internal/browsertest"
)

// link is a proxy whose present connections can be stalled or cut.
type link struct {
	address string
	mu      sync.Mutex
	open    []net.Conn
}

func newLink(t *testing.T, to string) *link {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	l := &link{address: listener.Addr().String()}
	t.Cleanup(func() {
		listener.Close()
		l.each(net.Conn.Close)
	})
	go func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			far, err := net.Dial("tcp", to)
			if err != nil {
				return
			}
			l.mu.Lock()
			l.open = append(l.open, near, far)
			l.mu.Unlock()
			go func() { _, _ = io.Copy(near, far) }()
			go func() { _, _ = io.Copy(far, near) }()
		}
	}()
	return l
}

func (l *link) each(do func(net.Conn) error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, conn := range l.open {
		_ = do(conn) // it may be closed already
	}
}

func TestTheSocketStallsAndBreaksAtWork(t *testing.T) {
	_, port := browsertest.WithPort(t)
	l := newLink(t, "127.0.0.1:"+port)
	s := newScene(t, "SITEHAND_BROWSER=remote", "SITEHAND_CDP="+l.address)
	for range *rounds {
		stall := func(conn net.Conn) error { return conn.SetReadDeadline(time.Now()) }
		s.expect(s.strike(func() { l.each(stall) }).Wait(), true, "has not answered")
		s.reopen("started or reached again")
		s.expect(s.strike(func() { l.each(net.Conn.Close) }).Wait(), true, "connection to the browser ended")
		s.reopen("started or reached again")
		s.expectWholeBundles()
	}
}
