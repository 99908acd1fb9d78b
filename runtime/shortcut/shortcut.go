// Package shortcut has a running hub carry out a command line. The hub is warm, and a new process would spend
// longer on setting up its libraries than most calls take.
//
// It runs before those are set up, so it imports little: see cmd/sitehand/early.
// The command travels in the connection's first line. The hub answers with frames: a kind, a length and data.
package shortcut

import (
	"encoding/base64"
	"errors"
	"io"
	"os"
	"time"
)

// Command is a command line, with what it needs of its process.
type Command struct {
	Dir  []byte   `json:"dir"`
	Args [][]byte `json:"args"`
	Env  [][]byte `json:"env"`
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

func readFrame(socket io.Reader) (kind byte, data []byte, err error) {
	var header [headerSize]byte
	if _, err := io.ReadFull(socket, header[:]); err != nil {
		return 0, nil, err
	}
	data = make([]byte, int(header[1])<<24|int(header[2])<<16|int(header[3])<<8|int(header[4]))
	_, err = io.ReadFull(socket, data)
	return header[0], data, err
}

// offer sends the first line and, if the hub takes the command, passes its output on.
func offer(socket *os.File, hello []byte) (code int, err error) {
	if err = socket.SetDeadline(time.Now().Add(Patience)); err == nil {
		_, err = socket.Write(hello)
	}
	if err == nil {
		_, _, err = readFrame(socket)
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return Declined, ErrSilent
	} else if err != nil {
		return Declined, nil
	}
	for err = socket.SetDeadline(time.Time{}); err == nil; {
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
