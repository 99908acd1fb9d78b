//go:build unix

package shortcut

import (
	"cmp"
	"encoding/base64"
	"errors"
	"io"
	"os"
	"syscall"
	"time"

	"github.com/sitehand/sitehand/internal/build"
	"github.com/sitehand/sitehand/internal/places"
)

// Try offers this process's command line to the hub. It looks only where a hub usually is, and starts none.
func Try() (code int, err error) {
	// Package net is set up late, behind most libraries.
	fd, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return Declined, nil
	}
	socket := os.NewFile(uintptr(fd), "hub")
	defer socket.Close()
	home := cmp.Or(os.Getenv(places.HomeVariable), os.Getenv("HOME")+"/"+places.DefaultHome)
	dir, err := os.Getwd()
	if err = cmp.Or(err, setTimeout(fd, Patience)); err == nil {
		err = syscall.Connect(fd, &syscall.SockaddrUnix{Name: home + "/" + places.RunDir + "/" + places.Socket})
	}
	if err == nil {
		_, err = socket.Write(hello(build.Stamp(), dir, os.Args[1:], os.Environ()))
	}
	if err == nil {
		_, _, err = readFrame(socket)
	}
	switch {
	case errors.Is(err, syscall.EAGAIN):
		return Declined, ErrSilent
	case err != nil:
		return Declined, nil
	}
	_ = setTimeout(fd, 0) // it fails only if the hub has hung up, and then no read waits
	return follow(socket)
}

func setTimeout(fd int, timeout time.Duration) error {
	limit := syscall.NsecToTimeval(timeout.Nanoseconds())
	return cmp.Or(
		syscall.SetsockoptTimeval(fd, syscall.SOL_SOCKET, syscall.SO_RCVTIMEO, &limit),
		syscall.SetsockoptTimeval(fd, syscall.SOL_SOCKET, syscall.SO_SNDTIMEO, &limit))
}

// follow passes on the output of a command that the hub has taken.
func follow(socket io.Reader) (code int, err error) {
	for err == nil {
		switch kind, data, cut := readFrame(socket); {
		case cut != nil:
			err = ErrLost
		case kind == frameStdout:
			_, err = os.Stdout.Write(data)
		case kind == frameStderr:
			_, _ = os.Stderr.Write(data) // there is nowhere else to say it
		default:
			return int(int8(data[0])), nil
		}
	}
	return Declined, err
}

func readFrame(socket io.Reader) (kind byte, data []byte, err error) {
	var header [headerSize]byte
	if _, err := io.ReadFull(socket, header[:]); err != nil {
		return 0, nil, err
	}
	data = make([]byte, int(header[1])<<24|int(header[2])<<16|int(header[3])<<8|int(header[4]))
	_, err = io.ReadFull(socket, data)
	return header[0], data, err
}

// hello is the first line, which the hub reads as a wire.Hello. Base64 needs no JSON encoder, and keeps any bytes.
func hello(build, dir string, args, env []string) []byte {
	line := appendText([]byte(`{"build":"`+build+`","command":{"dir":`), dir)
	line = appendList(append(line, `,"args":`...), args)
	line = appendList(append(line, `,"env":`...), env)
	return append(line, "}}\n"...)
}

func appendText(line []byte, text string) []byte {
	return append(base64.StdEncoding.AppendEncode(append(line, '"'), []byte(text)), '"')
}

func appendList(line []byte, items []string) []byte {
	line = append(line, '[')
	for i, item := range items {
		if i > 0 {
			line = append(line, ',')
		}
		line = appendText(line, item)
	}
	return append(line, ']')
}
