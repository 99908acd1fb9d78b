package hub

import (
	"context"
	"io"
	"net"

	"github.com/sitehand/sitehand/runtime/shortcut"
)

// CommandRunner carries out another process's command line, as a client that reaches the hub by dial.
// It returns the exit code, or shortcut.Declined.
type CommandRunner func(ctx context.Context, command shortcut.Command, dial func() (net.Conn, error), stdout, stderr io.Writer) int

func (h *Hub) runCommand(command shortcut.Command, socket net.Conn) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	go func() {
		_, _ = socket.Read(make([]byte, 1)) // the process sends nothing more, so this is its end, as by Ctrl-C
		cancel()
	}()
	dial := func() (net.Conn, error) {
		near, far := net.Pipe()
		h.clients.Go(func() { h.serve(far) })
		return near, nil
	}
	shortcut.Serve(socket, func(stdout, stderr io.Writer) int {
		return h.runner(ctx, command, dial, stdout, stderr)
	})
}
