package sdk

import (
	"strconv"
	"unsafe"
)

// chunkSize is how much a File gathers before it goes to the host.
const chunkSize = 128 << 10

// Bundle takes a module's files, one at a time.
type Bundle struct {
	write func(name string, data []byte) error
	file  File
	err   error
}

// NewBundle returns a bundle that hands each file to write, in one or more chunks, which it must not keep.
func NewBundle(write func(name string, data []byte) error) *Bundle { return &Bundle{write: write} }

// Create ends the previous file and starts another. The name is relative, with forward slashes.
func (b *Bundle) Create(name string) *File {
	b.file.flush()
	if b.file.buffer == nil {
		b.file.buffer = make([]byte, 0, 2*chunkSize)
	}
	b.file.bundle, b.file.name = b, name
	return &b.file
}

// Close ends the last file and returns the first error of any write.
func (b *Bundle) Close() error {
	b.file.flush()
	b.file.bundle = nil
	return b.err
}

// File streams text to the host. Its methods chain, and a failed write is reported by Bundle.Close.
type File struct {
	bundle *Bundle
	name   string
	buffer []byte
}

// Raw writes text as it is. Text from the page belongs in one of the escaping methods.
// It is not inlined because in wasm every jump costs more in a larger function.
//
//go:noinline
func (f *File) Raw(text string) *File {
	f.buffer = append(f.buffer, text...)
	if len(f.buffer) >= chunkSize {
		f.flush()
	}
	return f
}

// Int writes a number.
func (f *File) Int(n int) *File {
	f.buffer = strconv.AppendInt(f.buffer, int64(n), 10)
	return f
}

// Float writes a number in its shortest form without an exponent.
func (f *File) Float(n float64) *File {
	f.buffer = strconv.AppendFloat(f.buffer, n, 'f', -1, 64)
	return f
}

// Bool writes true or false.
func (f *File) Bool(value bool) *File { return f.Raw(strconv.FormatBool(value)) }

func (f *File) flush() {
	if f.bundle != nil && f.bundle.err == nil {
		f.bundle.err = f.bundle.write(f.name, f.buffer)
	}
	f.buffer = f.buffer[:0]
}

// Cut returns at most the first limit characters of text.
func Cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for i := range text {
		if limit == 0 {
			return text[:i]
		}
		limit--
	}
	return text
}

// View returns bytes as a string without copying them, for one write. They must not change meanwhile.
func View(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }
