package capture

import "github.com/sitehand/sitehand/scripts/plugins/record"

// end is the cell that closes an element or a root.
const end = 6

// cell is one step of the walk. Its numbers for text index the document's Strings.
type cell struct {
	kind            record.Kind // or end
	flags           record.Flags
	element         int32
	tag, role, name int32
	text            int32
	rect            record.Rect
	attrs           []int32 // a name, then its value
	styles          []int32 // a value for each of StyleNames
}

// each yields the steps of the walk, in one cell that it reuses.
func (d *document) each(yield func(*cell) bool) {
	var c cell
	for rest, elements := d.Cells, int32(0); len(rest) > 0; {
		c = cell{kind: record.Kind(rest[0])}
		switch c.kind {
		case end:
			rest = rest[1:]
		case record.Text, record.Comment:
			c.text, rest = rest[1], rest[2:]
		case record.Element:
			c.flags, c.tag, c.role, c.name = record.Flags(rest[1]), rest[2], rest[3], rest[4]
			c.rect = record.Rect{X: rest[5], Y: rest[6], W: rest[7], H: rest[8]}
			c.attrs, rest = rest[10:10+2*rest[9]], rest[10+2*rest[9]:]
			c.styles, rest = rest[1:1+rest[0]], rest[1+rest[0]:]
			c.element = elements
			elements++
		default:
			c.flags, rest = record.Flags(rest[1]), rest[2:]
		}
		if !yield(&c) {
			return
		}
	}
}
