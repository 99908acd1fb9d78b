package wire

import (
	"net"
	"os"
	"path/filepath"

	"github.com/sitehand/sitehand/internal/places"
)

// maxSocketPath is the longest address on macOS, which allows the least.
const maxSocketPath = 103

// RunDir is the folder of the hub's lock and socket. Only the user can enter it.
func RunDir(home string) string { return filepath.Join(home, places.RunDir) }

// Listen opens the hub's socket, replacing one that a dead hub left. The caller holds the home's lock.
func Listen(home string) (net.Listener, error) {
	return atSocket(home, func(address string) (net.Listener, error) {
		_ = os.Remove(address) // if it stays, listening says so
		listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: address, Net: "unix"})
		if err != nil {
			return nil, err
		}
		// The address may be relative, and then means another file by the time of closing.
		listener.SetUnlinkOnClose(false)
		return listener, os.Chmod(address, 0o600)
	})
}

// Dial connects to the hub of a home, if one is running.
func Dial(home string) (net.Conn, error) {
	return atSocket(home, func(address string) (net.Conn, error) { return net.Dial("unix", address) })
}

// atSocket gives open an address that fits. For a long home that is a relative one, so the process
// steps into the folder meanwhile: nothing else may be using relative paths.
func atSocket[T any](home string, open func(address string) (T, error)) (none T, err error) {
	if address := filepath.Join(RunDir(home), places.Socket); len(address) <= maxSocketPath {
		return open(address)
	}
	previous, err := os.Getwd()
	if err := os.Chdir(RunDir(home)); err != nil {
		return none, err
	}
	if err == nil {
		defer func() { _ = os.Chdir(previous) }() // it fails only if the folder is gone
	}
	return open(places.Socket)
}
