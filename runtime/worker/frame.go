package worker

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"sync"

	"github.com/sitehand/sitehand/internal/fault"
)

type frameType byte

const (
	frameJob    frameType = iota // to the worker: data is the input
	frameAnswer                  // to the worker: the outcome of the call with this id
	frameCall                    // from the worker: name is the method
	frameOutput                  // from the worker
	frameDone                    // from the worker: the outcome of the job
)

// frame is one message on the pipe. In an outcome, a name is an error's code and the data is then its message.
type frame struct {
	typ  frameType
	id   uint32
	name string
	data []byte
}

const headerSize = 1 + 3*4

func outcomeFrame(typ frameType, id uint32, result []byte, err error) frame {
	if err != nil {
		coded := fault.From(err)
		return frame{typ, id, string(coded.Code), []byte(coded.Message)}
	}
	return frame{typ: typ, id: id, data: result}
}

func (f frame) outcome() ([]byte, error) {
	if f.name != "" {
		return nil, &fault.Error{Code: fault.Code(f.name), Message: string(f.data)}
	}
	return f.data, nil
}

// conn has one reader and any number of writers.
type conn struct {
	in  *bufio.Reader
	mu  sync.Mutex
	out *bufio.Writer
}

func newConn(in io.Reader, out io.Writer) *conn {
	return &conn{in: bufio.NewReader(in), out: bufio.NewWriter(out)}
}

// send reports nothing: a pipe breaks only when the other side has gone, and the reader learns that.
func (c *conn) send(f frame) {
	c.mu.Lock()
	defer c.mu.Unlock()
	header := append(c.out.AvailableBuffer(), byte(f.typ))
	header = binary.LittleEndian.AppendUint32(header, f.id)
	header = binary.LittleEndian.AppendUint32(header, uint32(len(f.name)))
	header = binary.LittleEndian.AppendUint32(header, uint32(len(f.data)))
	_, _ = c.out.Write(append(header, f.name...))
	_, _ = c.out.Write(f.data)
	_ = c.out.Flush()
}

func (c *conn) receive() (frame, error) {
	var header [headerSize]byte
	if _, err := io.ReadFull(c.in, header[:]); err != nil {
		return frame{}, err
	}
	nameSize, dataSize := int64(binary.LittleEndian.Uint32(header[5:])), int64(binary.LittleEndian.Uint32(header[9:]))
	if frameType(header[0]) > frameDone || nameSize+dataSize > math.MaxInt32 {
		return frame{}, errors.New("something other than a frame was written to the pipe")
	}
	body := make([]byte, nameSize+dataSize)
	_, err := io.ReadFull(c.in, body)
	return frame{frameType(header[0]), binary.LittleEndian.Uint32(header[1:]), string(body[:nameSize]), body[nameSize:]}, err
}
