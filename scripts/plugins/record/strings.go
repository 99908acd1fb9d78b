package record

import (
	"errors"
	"unsafe"
)

// Str is the number of a string in a table. Zero is the empty string.
type Str uint32

// Strings is a string table. Its zero value holds only the empty string.
type Strings struct {
	// Data is all strings end to end. To build one without allocating, append to Data and call Seal.
	Data []byte
	ends []uint32
}

// Len is one more than the highest Str.
func (t *Strings) Len() int { return len(t.ends) + 1 }

// Get returns a string without copying it.
func (t *Strings) Get(id Str) string {
	if id == 0 {
		return ""
	}
	var start uint32
	if id > 1 {
		start = t.ends[id-2]
	}
	text := t.Data[start:t.ends[id-1]]
	return unsafe.String(unsafe.SliceData(text), len(text))
}

// Add stores text, without looking for an equal string.
func (t *Strings) Add(text string) Str {
	if text == "" {
		return 0
	}
	t.Data = append(t.Data, text...)
	return t.Seal()
}

// Seal makes a string of what was appended to Data since the last one.
func (t *Strings) Seal() Str {
	t.ends = append(t.ends, uint32(len(t.Data)))
	return Str(len(t.ends))
}

// Find returns the number of text, or zero. It scans the table: call it once for each name, outside loops.
func (t *Strings) Find(text string) Str {
	var start uint32
	for i, end := range t.ends {
		if int(end-start) == len(text) && string(t.Data[start:end]) == text {
			return Str(i + 1)
		}
		start = end
	}
	return 0
}

func (t *Strings) has(ids ...Str) bool {
	for _, id := range ids {
		if uint64(id) > uint64(len(t.ends)) {
			return false
		}
	}
	return true
}

func (t *Strings) appendTo(message []byte, dataTag, endsTag string) []byte {
	return appendRows(appendRows(message, dataTag, t.Data), endsTag, t.ends)
}

func (t *Strings) read(sections Sections, dataTag, endsTag string) error {
	if err := errors.Join(readRows(sections, dataTag, &t.Data), readRows(sections, endsTag, &t.ends)); err != nil {
		return err
	}
	var start uint32
	for _, end := range t.ends {
		if end < start || uint64(end) > uint64(len(t.Data)) {
			return malformed(endsTag, "points outside its text")
		}
		start = end
	}
	return nil
}
