package record

import (
	"encoding/binary"
	"math"
	"unsafe"
)

// Codec writes or reads a section whose fields follow one another, so that one function describes both directions:
//
//	func (g *Gap) Code(c *Codec) { c.String(&g.Area); c.String(&g.Detail) }
type Codec struct {
	data    []byte
	reading bool
	failed  bool
	depth   int
}

// maxDepth bounds the recursion that a message can cause in a reader.
const maxDepth = 1000

// Encode returns the payload that code describes.
func Encode(code func(*Codec)) []byte {
	var c Codec
	code(&c)
	return c.data
}

// Decode fills what code describes from a section. An absent section leaves it as it is.
func (s Sections) Decode(tag string, code func(*Codec)) error {
	payload, present := s[tag]
	if !present {
		return nil
	}
	c := Codec{data: payload, reading: true}
	if code(&c); c.failed {
		return malformed(tag, "is cut short or nested too deeply")
	}
	return nil
}

func (c *Codec) take(size uint64) []byte {
	if c.failed || size > uint64(len(c.data)) {
		c.failed = true
		return nil
	}
	taken := c.data[:size]
	c.data = c.data[size:]
	return taken
}

// Uint32 codes four bytes.
func (c *Codec) Uint32(value *uint32) {
	if !c.reading {
		c.data = binary.LittleEndian.AppendUint32(c.data, *value)
	} else if taken := c.take(4); !c.failed {
		*value = binary.LittleEndian.Uint32(taken)
	}
}

// Int64 codes eight bytes.
func (c *Codec) Int64(value *int64) {
	if !c.reading {
		c.data = binary.LittleEndian.AppendUint64(c.data, uint64(*value))
	} else if taken := c.take(8); !c.failed {
		*value = int64(binary.LittleEndian.Uint64(taken))
	}
}

// Int codes a signed number in four bytes.
func (c *Codec) Int(value *int) {
	bits := uint32(*value)
	if c.Uint32(&bits); c.reading {
		*value = int(int32(bits))
	}
}

// Float codes an IEEE 754 double.
func (c *Codec) Float(value *float64) {
	bits := int64(math.Float64bits(*value))
	if c.Int64(&bits); c.reading {
		*value = math.Float64frombits(uint64(bits))
	}
}

// Bool codes 0 or 1 in four bytes.
func (c *Codec) Bool(value *bool) {
	var bits uint32
	if *value {
		bits = 1
	}
	if c.Uint32(&bits); c.reading {
		*value = bits != 0
	}
}

// String codes a length and that many bytes. A string that was read shares the message's memory.
func (c *Codec) String(value *string) {
	size := uint32(len(*value))
	if c.Uint32(&size); !c.reading {
		c.data = append(c.data, *value...)
		return
	}
	taken := c.take(uint64(size))
	*value = unsafe.String(unsafe.SliceData(taken), len(taken))
}

// Strings codes a count and that many strings.
func (c *Codec) Strings(values *[]string) {
	Slice(c, values, func(value *string, c *Codec) { c.String(value) })
}

// Slice codes a count and that many items, each of at least four bytes. Pass a method expression: (*Gap).Code.
func Slice[Item any](c *Codec, items *[]Item, code func(*Item, *Codec)) {
	count := uint32(len(*items))
	if c.Uint32(&count); !c.reading {
		for i := range *items {
			code(&(*items)[i], c)
		}
		return
	}
	*items = nil
	c.nest(func() {
		for i := uint32(0); i < count && !c.failed; i++ {
			var item Item
			*items = append(*items, item)
			code(&(*items)[i], c)
		}
	})
}

// Optional codes a Bool, and then the item if there is one.
func Optional[Item any](c *Codec, item **Item, code func(*Item, *Codec)) {
	present := *item != nil
	if c.Bool(&present); !present {
		return
	}
	if !c.reading {
		code(*item, c)
		return
	}
	*item = new(Item)
	c.nest(func() { code(*item, c) })
}

func (c *Codec) nest(read func()) {
	if c.depth++; c.depth > maxDepth {
		c.failed = true
	}
	if !c.failed {
		read()
	}
	c.depth--
}
