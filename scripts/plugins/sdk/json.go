package sdk

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"
)

// Quote writes text as a JSON string, which is also a JavaScript one.
func (f *File) Quote(text string) *File {
	f.buffer = append(f.buffer, '"')
	f.Escape(text)
	f.buffer = append(f.buffer, '"')
	return f
}

// Escape writes text as part of a JSON string. Bytes that are not UTF-8 become U+FFFD.
func (f *File) Escape(text string) *File {
	const hex = "0123456789abcdef"
	for text != "" {
		// The text is copied first, so that the scan can read whole words past its end.
		start, part := len(f.buffer), text[:min(len(text), scanSize)]
		f.buffer = append(append(f.buffer, part...), 0, 0, 0, 0, 0, 0, 0, 0)
		plain := plainBytes(f.buffer[start:])
		f.buffer, text = f.buffer[:start+plain], text[plain:]
		if plain == len(part) {
			continue
		}
		switch c := text[0]; {
		case c == '"' || c == '\\':
			f.buffer, text = append(f.buffer, '\\', c), text[1:]
		case c == '\n':
			f.buffer, text = append(f.buffer, '\\', 'n'), text[1:]
		case c < ' ':
			f.buffer, text = append(f.buffer, '\\', 'u', '0', '0', hex[c>>4], hex[c&15]), text[1:]
		}
		for text != "" && text[0] >= utf8.RuneSelf {
			r, size := utf8.DecodeRuneInString(text)
			f.buffer, text = utf8.AppendRune(f.buffer, r), text[size:]
		}
	}
	if len(f.buffer) >= chunkSize {
		f.flush()
	}
	return f
}

// scanSize bounds what is copied again after each escape.
const scanSize = 128

// plainBytes counts the leading ASCII bytes that JSON takes as they are, in data that ends with eight zeros.
// It tests eight at a time, since in wasm each turn of a Go loop costs as much as the test.
func plainBytes(data []byte) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for i := 0; ; i += 8 {
		word := binary.LittleEndian.Uint64(data[i:])
		if special := (word | (word - ' '*ones) | ((word ^ '"'*ones) - ones) | ((word ^ '\\'*ones) - ones)) & highs; special != 0 {
			return i + bits.TrailingZeros64(special)/8
		}
	}
}

// JSON writes a document indented by two spaces, and places the commas.
type JSON struct {
	file    *File
	closers []byte
	empty   bool
}

// Object starts a document that is an object.
func (f *File) Object() *JSON { return (&JSON{file: f}).open("{", '}') }

// Key starts a member of the open object, and returns the file for its value.
func (j *JSON) Key(name string) *File { return j.Item().Quote(name).Raw(": ") }

// Item starts an element of the open array, and returns the file for its value.
func (j *JSON) Item() *File {
	if !j.empty {
		j.file.Raw(",")
	}
	j.empty = false
	return j.newLine()
}

// Object opens an object as the value that Key or Item started.
func (j *JSON) Object() *JSON { return j.open("{", '}') }

// Array opens an array as the value that Key or Item started.
func (j *JSON) Array() *JSON { return j.open("[", ']') }

// End closes the innermost object or array. The outermost one ends its line too.
func (j *JSON) End() {
	last := len(j.closers) - 1
	closer := j.closers[last]
	j.closers = j.closers[:last]
	if !j.empty {
		j.newLine()
	}
	j.empty = false
	j.file.buffer = append(j.file.buffer, closer)
	if last == 0 {
		j.file.Raw("\n")
	}
}

// Strings writes a member that is an array of strings, on one line.
func (j *JSON) Strings(name string, values []string) {
	file := j.Key(name).Raw("[")
	for i, value := range values {
		if i > 0 {
			file.Raw(", ")
		}
		file.Quote(value)
	}
	file.Raw("]")
}

func (j *JSON) open(opener string, closer byte) *JSON {
	j.file.Raw(opener)
	j.closers, j.empty = append(j.closers, closer), true
	return j
}

func (j *JSON) newLine() *File {
	j.file.buffer = append(j.file.buffer, '\n')
	for range j.closers {
		j.file.buffer = append(j.file.buffer, ' ', ' ')
	}
	return j.file
}
