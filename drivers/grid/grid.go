// Package grid takes a browser from a Selenium Grid 4, and drives it over the slot's CDP socket.
package grid

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sitehand/sitehand/drivers"
	"github.com/sitehand/sitehand/drivers/attach"
	"github.com/sitehand/sitehand/drivers/launch"
	"github.com/sitehand/sitehand/internal/fault"
)

const (
	// keepAliveEvery is well inside a node's idle timeout, which counts WebDriver commands and not CDP.
	keepAliveEvery  = 10 * time.Second
	giveBackTimeout = 15 * time.Second
	// startTimeout is how long a free slot gets to start its browser.
	startTimeout = 45 * time.Second
)

// Options say which Grid to ask, and for what.
type Options struct {
	Address  *url.URL
	Headless bool
	// AsRoot says that the nodes run as root, where Chrome does not start with its sandbox.
	AsRoot bool
}

// Browser is a slot's browser.
type Browser struct {
	*attach.Browser
	giveBack func()
}

// Take waits for a free slot until ctx ends, and connects to its browser.
func Take(ctx context.Context, options Options) (*Browser, error) {
	grid := newServer(options.Address)
	slot, err := grid.takeSlot(ctx, options)
	if err != nil {
		return nil, err
	}
	b := &Browser{giveBack: sync.OnceFunc(func() { grid.endSession(slot.ID) })}
	if b.Browser, err = grid.connect(ctx, slot); err != nil {
		b.giveBack()
		return nil, err
	}
	go b.keepAlive(grid, slot.ID)
	return b, nil
}

// Close ends the browser, and returns once the Grid has its slot again.
func (b *Browser) Close() {
	b.Browser.Close()
	b.giveBack()
}

func (b *Browser) keepAlive(grid server, id string) {
	defer b.giveBack()
	ticker := time.NewTicker(keepAliveEvery)
	defer ticker.Stop()
	for {
		select {
		case <-b.Root().Done():
			return
		case <-ticker.C:
			ctx, cancel := context.WithTimeout(context.Background(), keepAliveEvery)
			_ = grid.send(ctx, http.MethodGet, nil, nil, "session", id, "timeouts") // a lost node shows on the socket
			cancel()
		}
	}
}

type slot struct {
	ID           string `json:"sessionId"`
	Capabilities struct {
		CDP string `json:"se:cdp"`
	} `json:"capabilities"`
}

// demand keeps two sessions from asking for the same free slot. The second would be left in the Grid's
// queue, and a request there cannot be withdrawn: it would take a slot that nobody gives back.
type demand struct {
	// looking is held by the one session that is looking for a slot.
	looking chan struct{}
	// starting counts the slots that have been asked for, and may not show as taken yet.
	starting atomic.Int32
}

var demands sync.Map // the Grid's host to its *demand

func (s server) takeSlot(ctx context.Context, options Options) (taken slot, err error) {
	stored, _ := demands.LoadOrStore(s.address.Host, &demand{looking: make(chan struct{}, 1)})
	ours := stored.(*demand)
	select {
	case ours.looking <- struct{}{}:
	case <-ctx.Done():
		return taken, s.full()
	}
	browserName, err := s.awaitFreeSlot(ctx, &ours.starting)
	ours.starting.Add(1)
	defer ours.starting.Add(-1)
	<-ours.looking
	if err != nil {
		return taken, err
	}
	flags := launch.PageFlags(options.Headless, options.AsRoot)
	request := map[string]any{"capabilities": map[string]any{"alwaysMatch": map[string]any{
		"browserName":           browserName,
		optionsKey[browserName]: map[string]any{"args": flags},
		// Dialogs are the agent's to answer.
		"unhandledPromptBehavior": "ignore",
	}}}
	// Even after an interrupt the answer must be read, to learn which slot to give back.
	starting, cancel := context.WithTimeout(context.WithoutCancel(ctx), startTimeout)
	defer cancel()
	if err := s.send(starting, http.MethodPost, request, &taken, "session"); err != nil {
		return taken, fault.New(fault.BrowserUnavailable, "the Grid at %s started no browser (%w). See its nodes' logs.", s, err)
	}
	return taken, nil
}

// optionsKey has the browsers that speak CDP, each with the capability that takes its flags.
var optionsKey = map[string]string{"chrome": "goog:chromeOptions", "MicrosoftEdge": "ms:edgeOptions"}

func (s server) connect(ctx context.Context, taken slot) (*attach.Browser, error) {
	socket, err := url.Parse(taken.Capabilities.CDP)
	if err != nil || socket.Path == "" {
		return nil, fault.New(fault.BrowserUnavailable, "the Grid at %s gave no se:cdp socket. Use Selenium Grid 4, with CDP enabled on its nodes.", s)
	}
	// The Grid names itself as it sees itself, which is wrong behind a proxy or in a container.
	address := *s.address
	address.Scheme, address.Path = strings.Replace(address.Scheme, "http", "ws", 1), socket.Path
	prefix := strings.TrimSuffix(strings.TrimSuffix(s.address.Path, "/"), "/wd/hub")
	if !strings.HasPrefix(socket.Path, prefix+"/") {
		address.Path = prefix + socket.Path
	}
	conn, err := attach.Dial(ctx, &address)
	if err != nil {
		return nil, err
	}
	return attach.New(ctx, conn, attach.Options{
		Info: drivers.Info{Kind: "remote", Endpoint: s.String(), Exclusive: true, Scarce: true, OwnDisk: true},
	})
}

func (s server) endSession(id string) {
	ctx, cancel := context.WithTimeout(context.Background(), giveBackTimeout)
	defer cancel()
	if err := s.send(ctx, http.MethodDelete, nil, nil, "session", id); err != nil && !errors.Is(err, errNoSession) {
		slog.Warn("a Grid slot was not given back, and stays taken until the node's timeout", "grid", s.String(), "error", err)
	}
}
