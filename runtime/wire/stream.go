package wire

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"math"
	"sync"

	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/jsonx"
)

const (
	// MaxRequestBytes is the longest line that a client may send.
	MaxRequestBytes = 32 << 20
	// Unlimited is the line limit for what the hub sends, which its tools bound.
	Unlimited = math.MaxInt
	// keptEnd is the least that stays of the end of a line over the limit.
	keptEnd = 256
)

// Stream carries one JSON value a line. One goroutine reads; any may write.
type Stream struct {
	in    *bufio.Reader
	limit int

	writing sync.Mutex
	out     io.Writer
}

// NewStream reads lines of up to limit bytes from in, and writes to out.
func NewStream(in io.Reader, out io.Writer, limit int) *Stream {
	return &Stream{in: bufio.NewReaderSize(in, 16<<10), limit: limit, out: out}
}

// ReadLine returns the next line that is not blank, with its line break if it has one. It is valid until the next read.
// A line over the limit comes without its middle and with a LIMIT fault, after which reading can go on.
func (s *Stream) ReadLine() ([]byte, error) {
	var long []byte
	for {
		line, err := s.in.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) {
			if kept := len(long) - keptEnd; kept > s.limit {
				long = append(long[:s.limit], long[kept:]...)
			}
			long = append(long, line...)
			continue
		}
		if long != nil {
			line, long = append(long, line...), nil
		}
		if len(line) > s.limit {
			return line, fault.New(fault.Limit, "a message is longer than %d MiB. Send less at once.", s.limit>>20)
		}
		// Windows PowerShell starts a pipe with a byte order mark.
		if line = bytes.TrimPrefix(line, []byte("\uFEFF")); len(bytes.TrimSpace(line)) > 0 {
			return line, nil
		}
		if err != nil {
			return nil, err
		}
	}
}

// WriteLine sends a line that ends in a line break.
func (s *Stream) WriteLine(line []byte) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	_, err := s.out.Write(line)
	return err
}

// Read decodes the next line.
func (s *Stream) Read(into any) error {
	line, err := s.ReadLine()
	if err != nil {
		return err
	}
	return jsonx.Unmarshal(line, into)
}

// Write sends value as one line.
func (s *Stream) Write(value any) error {
	line, err := jsonx.Marshal(value)
	if err != nil {
		return err
	}
	return s.WriteLine(append(line, '\n'))
}
