// Package shortcut has a running hub carry out a command line. The hub is warm, and a new process would spend
// longer on setting up its libraries than most calls take.
//
// It runs before those are set up, so it imports little: see cmd/sitehand/early.
// The command travels in the connection's first line. The hub answers with frames: a kind, a length and data.
package shortcut

import (
	"errors"
	"io"
	"time"
)

// Command is a command line, with what it needs of its process.
type Command struct {
	Dir  []byte   `json:"dir"`
	Args [][]byte `json:"args"`
	Env  [][]byte `json:"env"`
}

// Declined in place of an exit code says that nothing was done, and the process is to run the command itself.
const Declined = -1

// The ways in which a hub can fail a command. It may have had its effect, so it must not be run again.
var (
	ErrLost   = errors.New("the hub went while it had the command")
	ErrSilent = errors.New("it did not take the command")
)

// Patience is how long a hub may take to greet a client.
const Patience = 30 * time.Second

const (
	frameTaken = iota
	frameStdout
	frameStderr
	frameExit
	headerSize = 5
)

type frameWriter struct {
	socket io.Writer
	kind   byte
}

func (w frameWriter) Write(data []byte) (int, error) {
	size := len(data) // encoding/binary needs reflect
	header := []byte{w.kind, byte(size >> 24), byte(size >> 16), byte(size >> 8), byte(size)}
	_, err := w.socket.Write(append(header, data...))
	return len(data), err
}

// Serve is the hub's side. It gives run the command's output streams, and passes on its exit code.
func Serve(socket io.Writer, run func(stdout, stderr io.Writer) int) {
	if _, err := (frameWriter{socket, frameTaken}).Write(nil); err == nil {
		code := run(frameWriter{socket, frameStdout}, frameWriter{socket, frameStderr})
		_, _ = frameWriter{socket, frameExit}.Write([]byte{byte(code)}) // a process that has gone needs no answer
	}
}
