// Package client reaches the hub, starting it when none runs: Relay for an MCP client on stdio, Client for commands.
package client

import (
	"context"
	"errors"
	"io"
	"net"
	"os"
	"time"

	"github.com/sitehand/sitehand/internal/build"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/runtime/config"
	"github.com/sitehand/sitehand/runtime/shortcut"
	"github.com/sitehand/sitehand/runtime/wire"
)

// hubTimeout bounds each step of reaching or stopping a hub. One that is leaving closes its browsers first.
const hubTimeout = shortcut.Patience

// link is a connection on which the hub has said welcome.
type link struct {
	*wire.Stream
	conn net.Conn
	hub  wire.Welcome
}

func helloFor(config config.Config, session string) wire.Hello {
	return wire.Hello{
		Build: build.Stamp(), Settings: config.Settings, WorkspaceChosen: config.WorkspaceChosen, Session: session,
	}
}

// connect reaches the home's hub, starting one if need be.
func connect(ctx context.Context, home string, hello wire.Hello) (*link, error) {
	// A hub that was just seen may leave before it is greeted, so starting can be needed more than once.
	const maxStarts = 3
	for starts := 0; ; starts++ {
		link, err := greet(ctx, socketOf(home), hello)
		switch {
		case err == nil:
			return link, nil
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case starts == maxStarts || errors.Is(err, os.ErrDeadlineExceeded):
			return nil, unreachable(home, err)
		}
		if err := startHub(ctx, home); err != nil {
			return nil, err
		}
	}
}

func socketOf(home string) func() (net.Conn, error) {
	return func() (net.Conn, error) { return wire.Dial(home) }
}

func greet(ctx context.Context, dial func() (net.Conn, error), hello wire.Hello) (*link, error) {
	conn, err := dial()
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	l := &link{Stream: wire.NewStream(conn, conn, wire.Unlimited), conn: conn}
	err = errors.Join(conn.SetDeadline(time.Now().Add(hubTimeout)), l.Write(hello), l.Read(&l.hub), conn.SetDeadline(time.Time{}))
	if err != nil {
		conn.Close()
		return nil, err
	}
	return l, nil
}

// Stop ends the home's hub and waits until its browsers are gone. It returns the hub's process id, or 0 if none ran.
func Stop(ctx context.Context, home string) (int, error) {
	link, err := greet(ctx, socketOf(home), wire.Hello{Stop: true})
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return 0, unreachable(home, err)
	} else if err != nil {
		return 0, ctx.Err()
	}
	defer link.conn.Close()
	ctx, cancel := context.WithTimeout(ctx, hubTimeout)
	defer cancel()
	defer context.AfterFunc(ctx, func() { link.conn.Close() })()
	_, _ = io.Copy(io.Discard, link.conn) // however it ends, the hub has gone or the time is up
	if ctx.Err() != nil {
		return 0, fault.New(fault.Timeout, "the hub has not stopped yet. End process %d, or read %s.", link.hub.PID, wire.LogPath(home))
	}
	return link.hub.PID, nil
}

func unreachable(home string, err error) error {
	return fault.New(fault.BrowserUnavailable,
		"sitehand's hub does not answer (%w). End the process that the last start in %s names.", err, wire.LogPath(home))
}

// ExplainShortcut words the failure of a command that was handed to the hub.
func ExplainShortcut(home string, err error) error {
	switch {
	case errors.Is(err, shortcut.ErrLost):
		return lost(home)
	case errors.Is(err, shortcut.ErrSilent):
		return unreachable(home, err)
	}
	return err
}

func lost(home string) error {
	return fault.New(fault.BrowserUnavailable,
		"sitehand's hub stopped during the call, and its pages are gone. The call may have had its effect. "+
			"Open the page again; the next call starts a new hub. Its log is %s.", wire.LogPath(home))
}
