// Package hub is the one process of a home. It owns the browsers and serves MCP to every client of that home.
package hub

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"runtime"
	"runtime/metrics"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sitehand/sitehand/hostapi"
	"github.com/sitehand/sitehand/internal/build"
	"github.com/sitehand/sitehand/runtime/plugins"
	"github.com/sitehand/sitehand/runtime/registry"
	"github.com/sitehand/sitehand/runtime/wire"
)

const (
	// idleExit is how long a hub with no client and no page waits for the next command.
	idleExit = 5 * time.Second
	// helloTimeout is how long a new connection may take to say who it is.
	helloTimeout = 30 * time.Second
)

// Hub is a running hub.
type Hub struct {
	home    string
	build   string
	host    *hostapi.Host
	tools   *registry.Registry
	plugins *plugins.Set
	server  *mcp.Server
	shells  shellSessions
	runner  CommandRunner

	// leaving ends when the hub is to exit, with the reason as its cause.
	leaving context.Context
	leave   context.CancelCauseFunc
	changed chan struct{}
	clients sync.WaitGroup

	mu        sync.Mutex
	connected int
	stoppers  []net.Conn // closed last, which tells `sitehand stop` that all is over
}

var services []func(*Hub) (stop func())

// addService registers something that lives as long as the hub. It is called from init.
func addService(start func(*Hub) (stop func())) { services = append(services, start) }

// Run serves the home until the hub is idle, is stopped or ctx ends. It calls ready once clients can connect;
// if that is because another hub serves the home, it then returns at once.
func Run(ctx context.Context, home string, runner CommandRunner, ready func()) error {
	listener, release, err := claim(ctx, home)
	if errors.Is(err, errServed) {
		ready()
		return nil
	} else if err != nil {
		return err
	}
	h := &Hub{home: home, runner: runner, tools: registry.Builtin(), plugins: plugins.Open(home), build: build.Stamp(), changed: make(chan struct{}, 1)}
	defer h.closeStoppers()
	defer release()
	defer holdBallast()()
	h.leaving, h.leave = context.WithCancelCause(ctx)
	h.host = hostapi.NewHost(home)
	h.host.OnChange(h.noteChange)
	if h.server, err = newServer(h.tools); err != nil {
		return errors.Join(err, listener.Close())
	}
	var stops []func()
	for _, start := range services {
		stops = append(stops, start(h))
	}

	slog.Info("hub started", "pid", os.Getpid(), "version", wire.Version(), "build", h.build)
	h.clients.Go(func() { h.accept(listener) })
	ready()
	h.waitToLeave()
	slog.Info("hub stopping", "reason", context.Cause(h.leaving))

	err = listener.Close()
	h.clients.Wait()
	h.host.Close()
	for _, stop := range slices.Backward(stops) {
		stop()
	}
	return err
}

func (h *Hub) accept(listener net.Listener) {
	for {
		socket, err := listener.Accept()
		if err != nil {
			h.leave(fmt.Errorf("accepting a client: %w", err))
			return
		}
		h.clients.Go(func() { h.serve(socket) })
	}
}

func (h *Hub) serve(socket net.Conn) {
	keepOpen := context.AfterFunc(h.leaving, func() { socket.Close() })
	stream := wire.NewStream(socket, socket, wire.MaxRequestBytes)
	var hello wire.Hello
	err := errors.Join(socket.SetReadDeadline(time.Now().Add(helloTimeout)), stream.Read(&hello), socket.SetReadDeadline(time.Time{}))
	switch {
	case err != nil:
	case hello.Stop && keepOpen():
		h.mu.Lock()
		h.stoppers = append(h.stoppers, socket)
		h.mu.Unlock()
		_ = stream.Write(h.welcome()) // the hub stops whether or not the asker is still there
		h.leave(errors.New("asked to stop"))
		return
	case hello.Command != nil && hello.Build != h.build: // its own build knows best what the command means
	case h.admit(hello):
		if hello.Command != nil {
			h.runCommand(*hello.Command, socket)
		} else if stream.Write(h.welcome()) == nil {
			newClient(h, hello, &transport{stream: stream, socket: socket}).serve()
		}
		h.mu.Lock()
		h.connected--
		h.mu.Unlock()
		h.noteChange()
	}
	keepOpen()
	socket.Close()
}

func (h *Hub) welcome() wire.Welcome {
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(heap)
	return wire.Welcome{PID: os.Getpid(), Build: h.build, Goroutines: runtime.NumGoroutine(), HeapBytes: heap[0].Value.Uint64()}
}

// admit counts a client in, unless the hub is leaving or has nothing to lose by making way for the client's newer build.
func (h *Hub) admit(hello wire.Hello) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	if hello.Build > h.build && h.isIdle() {
		h.leave(errors.New("a newer build takes over"))
	}
	if h.leaving.Err() != nil {
		return false
	}
	h.connected++
	return true
}

// isIdle needs h.mu.
func (h *Hub) isIdle() bool { return h.connected == 0 && h.host.Idle() }

func (h *Hub) noteChange() {
	select {
	case h.changed <- struct{}{}:
	default:
	}
}

// waitToLeave looks for idleness once, a while after each change, so a hub at rest never wakes.
func (h *Hub) waitToLeave() {
	quiet := time.NewTimer(idleExit)
	for {
		select {
		case <-h.leaving.Done():
			return
		case <-h.changed:
			quiet.Reset(idleExit)
		case <-quiet.C:
			h.mu.Lock()
			if h.isIdle() {
				h.leave(errors.New("idle"))
			}
			h.mu.Unlock()
		}
	}
}

func (h *Hub) closeStoppers() {
	for _, socket := range h.stoppers {
		socket.Close()
	}
}
