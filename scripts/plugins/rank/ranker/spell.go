package ranker

import (
	"strconv"

	"github.com/sitehand/sitehand/scripts/plugins/record"
)

func (r *ranker) bestText(e int32) record.Str {
	chosen := &r.choices[e]
	if chosen.text == 0 {
		chosen.text = r.spell(e, &chosen.plan)
	}
	return chosen.text
}

// spell writes a plan for e as CSS.
func (r *ranker) spell(e int32, p *plan) record.Str {
	if p.join == childOf && r.node(p.anchor).Kind == record.Document {
		return r.out.Add(":root")
	}
	css := r.appendCompound(r.startAt(p.anchor, p.join), p.own)
	switch {
	case p.landmark.first != 0:
		if css = append(css, ":has("...); p.followedBy {
			css = append(css, "+ "...)
		}
		css = append(r.appendCompound(css, p.landmark), ')')
	case p.kind == byPosition:
		css = r.appendPlace(css, e, true)
	}
	r.out.Data = css
	return r.out.Seal()
}

// startAt returns the ranking's text with a new selector begun: the anchor and the combinator.
func (r *ranker) startAt(anchor int32, how join) []byte {
	switch {
	case !r.isRoot(anchor):
		text := r.out.Get(r.bestText(anchor))
		return append(append(r.out.Data, text...), [...]string{inside: " ", childOf: " > ", after: " + "}[how]...)
	case how == childOf:
		return append(r.out.Data, ":host > "...)
	}
	return r.out.Data
}

func (x *index) appendPlace(css []byte, e int32, fromBothEnds bool) []byte {
	el := &x.elements[e]
	among, place, count := "of-type(", x.node(e).Nth, el.peers
	if el.oddSiblings || el.tag.clue == 0 {
		among, place, count = "child(", el.place, x.elements[el.parent].children
	}
	css = append(strconv.AppendInt(append(append(css, ":nth-"...), among...), int64(place), 10), ')')
	if fromBothEnds {
		css = append(strconv.AppendInt(append(append(css, ":nth-last-"...), among...), int64(count-place+1), 10), ')')
	}
	return css
}

func (x *index) appendCompound(css []byte, c compound) []byte {
	for _, part := range [...]int32{c.tag, c.first, c.second} {
		if part != 0 {
			css = x.appendClue(css, part)
		}
	}
	return css
}

func (x *index) appendClue(css []byte, c int32) []byte {
	cl := &x.clues[c]
	switch cl.test {
	case isTag:
		return AppendIdentifier(css, cl.value)
	case isID:
		return AppendIdentifier(append(css, '#'), cl.value)
	case hasClass:
		return AppendIdentifier(append(css, '.'), cl.value)
	}
	css = append(append(css, '['), x.tree.Get(cl.attribute)...)
	css = append(css, [...]string{equals: "=", startsWith: "^=", contains: "*="}[cl.test]...)
	return append(appendString(css, cl.value), ']')
}

// AppendIdentifier escapes a name for CSS, as CSS.escape does, and writes no ">", which could read as a boundary.
func AppendIdentifier(css []byte, name string) []byte {
	for i := range len(name) {
		switch c := name[i]; {
		case c-'0' < 10 && (i == 0 || i == 1 && name[0] == '-'), c <= ' ', c == 0x7F, c == '>':
			css = appendHex(css, c)
		case (c|0x20)-'a' < 26, c-'0' < 10, c == '_', c >= 0x80, c == '-' && len(name) > 1:
			css = append(css, c)
		default:
			css = append(css, '\\', c)
		}
	}
	return css
}

// appendString quotes a value for CSS. It never writes ">>", which separates selectors in a chain.
func appendString(css []byte, value string) []byte {
	css = append(css, '"')
	for i := range len(value) {
		switch c := value[i]; {
		case c < ' ', c == 0x7F, c == '>' && i > 0 && value[i-1] == '>':
			css = appendHex(css, c)
		case c == '"', c == '\\':
			css = append(css, '\\', c)
		default:
			css = append(css, c)
		}
	}
	return append(css, '"')
}

func appendHex(css []byte, c byte) []byte {
	const digits = "0123456789abcdef"
	return append(css, '\\', digits[c>>4], digits[c&15], ' ')
}
