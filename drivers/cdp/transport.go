package cdp

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/gorilla/websocket"
)

// Transport carries whole protocol messages. One goroutine sends and one receives.
type Transport interface {
	// Send delivers the messages in order.
	Send(messages [][]byte) error
	Receive() ([]byte, error)
	// Close also ends a Send or Receive that is under way.
	Close() error
}

type pipe struct {
	commands io.WriteCloser
	replies  io.ReadCloser
	reader   *bufio.Reader
}

// Pipe speaks to a browser started with --remote-debugging-pipe, where a NUL ends each message.
func Pipe(commands io.WriteCloser, replies io.ReadCloser) Transport {
	return &pipe{commands, replies, bufio.NewReaderSize(replies, 64<<10)}
}

func (p *pipe) Send(messages [][]byte) error {
	_, err := p.commands.Write(append(bytes.Join(messages, []byte{0}), 0))
	return err
}

func (p *pipe) Receive() ([]byte, error) {
	message, err := p.reader.ReadBytes(0)
	if err != nil {
		return nil, err
	}
	return message[:len(message)-1], nil
}

func (p *pipe) Close() error { return errors.Join(p.commands.Close(), p.replies.Close()) }

// maxMessageBytes is above the largest screenshot or page record.
const maxMessageBytes = 512 << 20

type socket struct{ *websocket.Conn }

// WebSocket speaks over an open socket, one message a frame.
func WebSocket(conn *websocket.Conn) Transport {
	conn.SetReadLimit(maxMessageBytes)
	return socket{conn}
}

func (s socket) Send(messages [][]byte) error {
	for _, message := range messages {
		if err := s.WriteMessage(websocket.TextMessage, message); err != nil {
			return err
		}
	}
	return nil
}

func (s socket) Receive() ([]byte, error) {
	_, message, err := s.ReadMessage()
	return message, err
}
