package soak

import (
	"errors"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/internal/sitetest"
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

func TestAClientThatStopsReadingHoldsUpNobody(t *testing.T) {
	answer, asked := make(chan struct{}), make(chan struct{})
	origin := browsertest.ServeHandler(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/held" {
			close(asked)
			<-answer
		}
		pages(w, r)
	}))
	deaf, other := sitetest.Start(t).OpenTab(origin), sitetest.Start(t).OpenTab(origin+"/?other")
	// The reply is more than the socket and the pipe can hold.
	pending := deaf.Send("browser_run_code", deaf.With(args{"code": `await fetch("/held"); return "word ".repeat(2e5)`}))
	<-asked
	stopped := deaf.Relay.Process.Signal(syscall.SIGSTOP)
	close(answer)
	defer deaf.Relay.Process.Signal(syscall.SIGCONT) //nolint:errcheck // it only matters after a failure
	sitetest.Eventually(t, "the reply is being sent", func() bool {
		saved, _ := filepath.Glob(filepath.Join(deaf.Workspace, "captures", "overflow", "*")) // the pattern is well formed
		return len(saved) > 0
	})
	for range 20 {
		sitetest.Has(t, other.Do("site_text", nil).Text, "other")
	}
	if err := errors.Join(stopped, deaf.Relay.Process.Signal(syscall.SIGCONT)); err != nil {
		t.Fatal(err)
	}
	if output := pending.Wait().String("output"); len(output) != 1e6 {
		t.Errorf("%d bytes arrived", len(output))
	}
}
