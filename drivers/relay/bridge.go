package relay

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/notify"
)

const (
	// linkPatience is how long a call waits for the extension, whose stopped worker starts again within 5 s.
	linkPatience = 10 * time.Second
	// greetingTime is how long after the bridge opens a running extension has surely tried it.
	greetingTime = 2 * time.Second
)

// Options tie a bridge to its hub. The callbacks must not block.
type Options struct {
	Home string
	// Version is the one that the extension must have.
	Version string
	// OnOffer is told each time that the user asked to pair.
	OnOffer func(at time.Time)
	// OnLink sees a browser before anyone else does.
	OnLink func(*Browser)
	// Serve answers the popup. It is called for one request at a time, and may block.
	Serve func(*Browser, Request) ([]Use, error)
}

// Bridge is where the extension connects. It has one browser at a time.
type Bridge struct {
	options Options
	changed notify.Signal

	mu      sync.Mutex
	closed  bool
	pairing Pairing
	server  *http.Server
	opened  time.Time
	browser *Browser
	// rejected says why the last extension to knock was turned away.
	rejected rejection
}

// NewBridge does not listen yet.
func NewBridge(options Options) *Bridge { return &Bridge{options: options} }

// Listen brings the bridge into line with bridge.json, and returns that with the real port.
func (b *Bridge) Listen() (Pairing, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.closed {
		return Pairing{}, errClosed
	}
	pairing, err := ReadPairing(b.options.Home)
	if pairing.Port != b.pairing.Port || pairing.Token != b.pairing.Token {
		b.stopLocked(errLinkLost)
	}
	if pairing.Offered.After(b.pairing.Offered) {
		b.options.OnOffer(pairing.Offered)
	}
	if b.pairing = pairing; err == nil && b.server == nil {
		err = b.startLocked()
	}
	return b.pairing, err
}

func (b *Bridge) startLocked() error {
	listener, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(b.pairing.Port))
	if err != nil {
		return fault.New(fault.BrowserUnavailable, "the extension's port is not free (%w). End the program that has it, "+
			"or run `sitehand extension --port 0` and pair again.", err)
	}
	if b.pairing.Port == 0 {
		b.pairing.Port = listener.Addr().(*net.TCPAddr).Port
		if err := b.pairing.Save(b.options.Home); err != nil {
			return errors.Join(err, listener.Close())
		}
	}
	pairing := b.pairing
	b.opened, b.server = time.Now(), &http.Server{
		Handler:           http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { b.serve(w, r, pairing) }),
		ReadHeaderTimeout: handshakeTimeout, IdleTimeout: handshakeTimeout, DisableGeneralOptionsHandler: true,
	}
	go b.server.Serve(listener) //nolint:errcheck // it ends when the server is closed
	return nil
}

func (b *Bridge) stopLocked(cause error) {
	if b.server != nil {
		_ = b.server.Close() // nothing is left to do for a listener that will not close
	}
	if b.browser != nil {
		b.browser.conn.Close(cause)
	}
	b.server, b.rejected = nil, 0
	b.changed.Wake()
}

// Close stops listening for good. The extension then detaches from every tab.
func (b *Bridge) Close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.closed = true
	b.stopLocked(errClosed)
}

func (b *Bridge) serve(w http.ResponseWriter, r *http.Request, pairing Pairing) {
	socket, err := upgrade(w, r, pairing.Port)
	if err != nil {
		return
	}
	peer, err := shakeHands(socket, pairing, func(peer hello) error {
		b.mu.Lock()
		defer b.mu.Unlock()
		return b.admitLocked(peer)
	})

	b.mu.Lock()
	defer b.mu.Unlock()
	defer b.changed.Wake()
	if code, rejected := errors.AsType[rejection](err); rejected && code != taken {
		b.rejected = code
	}
	// Much may have changed during the handshake.
	if err != nil || b.admitLocked(peer) != nil || b.server == nil || b.pairing.Token != pairing.Token {
		socket.Close()
		return
	}
	if b.browser != nil {
		b.browser.conn.Close(errLinkLost)
	}
	b.browser, b.rejected = newBrowser(socket, peer, b.options), 0
	b.browser.conn.Root().AfterEnd(b.changed.Wake)
	if !b.pairing.Paired {
		b.pairing.Paired = true
		if err := b.pairing.Save(b.options.Home); err != nil {
			slog.Warn("the pairing was not saved", "error", err)
		}
	}
}

// admitLocked lets a browser replace its own link, which it has found dead, but not another's.
func (b *Bridge) admitLocked(peer hello) error {
	if b.browser != nil && b.browser.Err() == nil && b.browser.peer.Run != peer.Run {
		return taken
	}
	return checkVersion(peer.Version, b.options.Version)
}

// Browser returns the linked browser, waiting briefly for an extension that is about to connect.
func (b *Bridge) Browser(ctx context.Context) (*Browser, error) {
	return b.await(ctx, func() time.Duration { return linkPatience })
}

// Peek is Browser, but waits only if the bridge has just opened.
func (b *Bridge) Peek(ctx context.Context) (*Browser, error) {
	return b.await(ctx, func() time.Duration {
		b.mu.Lock()
		defer b.mu.Unlock()
		if !b.pairing.Paired {
			return 0
		}
		return greetingTime - time.Since(b.opened)
	})
}

// Changed returns a channel that closes when a link next begins or ends.
func (b *Bridge) Changed() <-chan struct{} { return b.changed.Next() }

func (b *Bridge) await(ctx context.Context, patience func() time.Duration) (*Browser, error) {
	if _, err := b.Listen(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, patience())
	defer cancel()
	for {
		changed := b.Changed()
		browser, final, err := b.state()
		if final {
			return browser, err
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return nil, err
		}
	}
}

// state gives the browser or why there is none, and whether waiting could change that.
func (b *Bridge) state() (browser *Browser, final bool, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch linked := b.browser != nil && b.browser.Err() == nil; {
	case b.closed:
		return nil, true, errClosed
	case linked && b.browser.peer.Paused:
		return nil, true, errPaused
	case linked:
		return b.browser, true, nil
	}
	return nil, false, absence(b.rejected, b.pairing.Paired, PairingFile(b.options.Home))
}
