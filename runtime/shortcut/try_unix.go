//go:build unix

package shortcut

import (
	"cmp"
	"os"
	"syscall"

	"github.com/sitehand/sitehand/internal/build"
)

// Try offers this process's command line to the hub. It looks only where a hub usually is, and starts none.
func Try() (code int, err error) {
	dir, err := os.Getwd()
	if err != nil {
		return Declined, nil
	}
	// Package net is set up late, behind most libraries.
	fd, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return Declined, nil
	}
	home := cmp.Or(os.Getenv("SITEHAND_HOME"), os.Getenv("HOME")+"/.sitehand")
	if syscall.SetNonblock(fd, true) != nil || syscall.Connect(fd, &syscall.SockaddrUnix{Name: home + "/run/hub.sock"}) != nil {
		return Declined, syscall.Close(fd)
	}
	socket := os.NewFile(uintptr(fd), "hub")
	defer socket.Close()
	return offer(socket, hello(build.Stamp(), dir, os.Args[1:], os.Environ()))
}
