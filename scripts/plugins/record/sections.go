// Package record is the flat binary form in which a page reaches a wasm module, and a ranking leaves one.
// docs/abi.md specifies it. Modules link this package, so it imports nothing heavy and decodes without copying.
package record

import (
	"encoding/binary"
	"errors"
	"strconv"
	"unsafe"
)

// Version changes when an existing section changes its layout. A new section does not change it.
const Version = 1

const magic = "SHRC"

// Marker stands in a string wherever a secret was removed.
const Marker = "«redacted»"

// Sections are the payloads of a message by their four-letter tags. They share the message's memory.
type Sections map[string][]byte

// AppendHeader starts a message. Sections follow in any order.
func AppendHeader(message []byte) []byte {
	return binary.LittleEndian.AppendUint32(append(message, magic...), Version)
}

// AppendSection adds a payload under a four-letter tag.
func AppendSection(message []byte, tag string, payload []byte) []byte {
	message = binary.LittleEndian.AppendUint32(append(message, tag[:4]...), uint32(len(payload)))
	message = append(message, payload...)
	return append(message, "\x00\x00\x00"[:padding(len(payload))]...)
}

// Split finds the sections of a message.
func Split(message []byte) (Sections, error) {
	if len(message) < 8 || string(message[:4]) != magic {
		return nil, errors.New("the message does not start with " + magic)
	}
	if version := binary.LittleEndian.Uint32(message[4:]); version != Version {
		return nil, errors.New("the message has version " + strconv.Itoa(int(version)) + ", not " + strconv.Itoa(Version))
	}
	sections := Sections{}
	for rest := message[8:]; len(rest) > 0; {
		if len(rest) < 8 {
			return nil, errors.New("the message ends inside a section header")
		}
		tag, size := string(rest[:4]), uint64(binary.LittleEndian.Uint32(rest[4:]))
		end := 8 + (size+3)&^3
		if end > uint64(len(rest)) {
			return nil, malformed(tag, "is cut short")
		}
		sections[tag], rest = rest[8:8+size:8+size], rest[end:]
	}
	return sections, nil
}

func padding(size int) int { return -size & 3 }

func malformed(tag, problem string) error {
	return errors.New("section " + strconv.QuoteToASCII(tag) + " " + problem)
}

// Rows hold only 32-bit integers, and wasm and every supported host are little-endian,
// so a table's memory is its encoding.
func appendRows[Row any](message []byte, tag string, rows []Row) []byte {
	var row Row
	size := len(rows) * int(unsafe.Sizeof(row))
	return AppendSection(message, tag, unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(rows))), size))
}

func readRows[Row any](sections Sections, tag string, rows *[]Row) error {
	var row Row
	payload, size := sections[tag], int(unsafe.Sizeof(row))
	if len(payload)%size != 0 {
		return malformed(tag, "ends inside a row")
	}
	if len(payload) > 0 {
		*rows = unsafe.Slice((*Row)(unsafe.Pointer(&payload[0])), len(payload)/size)
	}
	return nil
}

// Span is a run of rows in another table.
type Span struct{ Start, Count uint32 }

func (s Span) within(rows int) bool { return uint64(s.Start)+uint64(s.Count) <= uint64(rows) }

func slice[Row any](rows []Row, s Span) []Row { return rows[s.Start : s.Start+s.Count] }
