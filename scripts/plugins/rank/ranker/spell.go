package ranker

import (
	"cmp"
	"strconv"

	"github.com/sitehand/sitehand/scripts/plugins/record"
)

// bestText returns the best selector of an element, and none for a root.
func (r *ranker) bestText(e int32) record.Str {
	chosen := &r.choices[e]
	if chosen.text == 0 && !r.isRoot(e) {
		chosen.text = r.spell(e, &chosen.plan, r.bestText(chosen.anchor))
	}
	return chosen.text
}

// spell writes a plan for e as CSS, given the selector of its anchor.
func (r *ranker) spell(e int32, p *plan, anchor record.Str) record.Str {
	if p.join == childOf && r.node(p.anchor).Kind == record.Document {
		return r.out.Add(":root")
	}
	css := r.appendOwn(r.startAt(anchor, p.join), p)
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
func (r *ranker) startAt(anchor record.Str, how join) []byte {
	switch {
	case anchor != 0:
		text := r.out.Get(anchor)
		return append(append(r.out.Data, text...), [...]string{inside: " ", childOf: " > ", after: " + "}[how]...)
	case how == childOf:
		return append(r.out.Data, ":host > "...)
	}
	return r.out.Data
}

func (x *index) appendPlace(css []byte, e int32, fromBothEnds bool) []byte {
	el := &x.elements[e]
	fromStart, fromEnd, place, count := ":nth-of-type(", "):nth-last-of-type(", x.node(e).Nth, el.peers
	if el.oddSiblings || el.tag.clue == 0 {
		fromStart, fromEnd, place, count = ":nth-child(", "):nth-last-child(", el.place, x.elements[el.parent].children
	}
	css = appendNumber(append(css, fromStart...), place)
	if fromBothEnds {
		css = appendNumber(append(css, fromEnd...), count-place+1)
	}
	return append(css, ')')
}

func appendNumber(css []byte, n int32) []byte {
	if n < 10 {
		return append(css, '0'+byte(n))
	}
	return strconv.AppendInt(css, int64(n), 10)
}

func (x *index) appendOwn(css []byte, p *plan) []byte {
	if p.backup == 0 {
		return x.appendCompound(css, p.own)
	}
	css = append(x.appendCompound(css, compound{tag: p.own.tag}), ":is("...)
	css = append(x.appendClue(css, p.own.first), ", "...)
	css = append(x.appendClue(css, p.backup), ')')
	return x.appendCompound(css, compound{second: p.own.second})
}

func (x *index) appendCompound(css []byte, c compound) []byte {
	for _, part := range [...]int32{c.tag, c.first, c.second} {
		if part != 0 {
			css = x.appendClue(css, part)
		}
	}
	return css
}

// appendClue escapes a clue the first time, and copies that text from then on. css is always the ranking's text.
func (x *index) appendClue(css []byte, c int32) []byte {
	cl, start := &x.clues[c], len(css)
	if cl.spelled.Count > 0 {
		return append(css, css[cl.spelled.Start:cl.spelled.Start+cl.spelled.Count]...)
	}
	css = x.escapeClue(css, cl)
	cl.spelled = record.Span{Start: uint32(start), Count: uint32(len(css) - start)}
	return css
}

func (x *index) escapeClue(css []byte, cl *clue) []byte {
	switch cl.test {
	case isTag:
		return AppendIdentifier(css, cl.value)
	case isID:
		return AppendIdentifier(append(css, '#'), cl.value)
	case hasClass:
		return AppendIdentifier(append(css, '.'), cl.value)
	}
	// A clue from labelClue has no attribute, as the page may lack even the name of it.
	css = append(append(css, '['), cmp.Or(x.tree.Get(cl.attribute), "aria-label")...)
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
	start := 0
	for i := range len(value) {
		switch c := value[i]; {
		case c < ' ', c == 0x7F, c == '>' && i > 0 && value[i-1] == '>':
			css, start = appendHex(append(css, value[start:i]...), c), i+1
		case c == '"', c == '\\':
			css, start = append(append(css, value[start:i]...), '\\'), i
		}
	}
	return append(append(css, value[start:]...), '"')
}

func appendHex(css []byte, c byte) []byte {
	const digits = "0123456789abcdef"
	return append(css, '\\', digits[c>>4], digits[c&15], ' ')
}
