// Package see turns a page into text for a model: snapshots, their differences, and its visible text.
package see

import (
	"fmt"
	"iter"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sitehand/sitehand/hostapi/page"
)

const (
	// maxNameChars is also maxShownNameChars in scripts/page/snapshot/tidy.js.
	maxNameChars = 300
	maxURLChars  = 500
	// maxIndent keeps the size of a deeply nested page linear.
	maxIndent = 40

	usualLineBytes = 48
)

// line is one node of a snapshot. Its strings have been redacted.
type line struct {
	depth           int
	role            string
	name, text, url string
	// punctuation follows a link in the text, and would cost far more as a line of its own.
	punctuation string
	// states are joined by commas.
	states string
	// element has no Ref on a line that gets none.
	element                    page.Element
	control, onScreen, focused bool
}

// outline is a tree of lines, each before its children.
type outline []line

// end returns the index after the last descendant of line i.
func (o outline) end(i int) int {
	end := i + 1
	for end < len(o) && o[end].depth > o[i].depth {
		end++
	}
	return end
}

// ancestry leads from each line to its parent, or to -1.
type ancestry []int

func (o outline) ancestry() ancestry {
	parents := make(ancestry, len(o))
	for i := range o {
		parent := i - 1
		for parent >= 0 && o[parent].depth >= o[i].depth {
			parent = parents[parent]
		}
		parents[i] = parent
	}
	return parents
}

// upFrom yields line i and then its ancestors.
func (a ancestry) upFrom(i int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i >= 0 && yield(i) {
			i = a[i]
		}
	}
}

// keep marks line i and its ancestors.
func (a ancestry) keep(kept []bool, i int) {
	for ; i >= 0 && !kept[i]; i = a[i] {
		kept[i] = true
	}
}

// only returns the kept lines, each under its nearest kept ancestor.
func (o outline) only(kept []bool) outline {
	var result outline
	depthBelow := make([]int, len(o))
	for i, parent := range o.ancestry() {
		if parent >= 0 {
			depthBelow[i] = depthBelow[parent]
		}
		if kept[i] {
			result = append(result, o[i])
			result[len(result)-1].depth = depthBelow[i]
			depthBelow[i]++
		}
	}
	return result
}

func (o outline) String() string {
	text := make([]byte, 0, len(o)*usualLineBytes)
	for i := range o {
		if i > 0 {
			text = append(text, '\n')
		}
		text = o[i].appendTo(text)
	}
	return string(text)
}

func (l *line) String() string { return string(l.appendTo(nil)) }

// appendTo writes `- role "name" [state] [ref=e1]: text`, indented.
func (l *line) appendTo(out []byte) []byte {
	for range min(l.depth, maxIndent) {
		out = append(out, "  "...)
	}
	out = append(append(out, "- "...), l.role...)
	if l.name != "" {
		out = append(append(out, ' '), quote(l.name)...)
	}
	if l.states != "" {
		out = append(append(append(out, " ["...), strings.ReplaceAll(l.states, ",", "] [")...), ']')
	}
	if l.element.Ref != 0 {
		out = append(strconv.AppendInt(append(out, " [ref=e"...), int64(l.element.Ref), 10), ']')
	}
	if l.focused {
		out = append(out, " [focused]"...)
	}
	if l.url != "" {
		out = append(append(append(out, " [url="...), escapeURL(l.url)...), ']')
	}
	if l.text != "" {
		out = append(append(out, ": "...), quoteIfNeeded(l.text)...)
	}
	return append(out, l.punctuation...)
}

// absorb makes the next line the end of this one, if this is a link and that is only the punctuation after it.
func (l *line) absorb(next *line) bool {
	if l.role != "link" || l.text != "" || l.punctuation != "" || next.role != "text" || next.depth != l.depth ||
		len(next.text) > 6 || strings.Trim(next.text, ",.;)|·•、，。") != "" {
		return false
	}
	l.punctuation = next.text
	return true
}

// breaksLine is true of a character that could end a line, drive a terminal or reorder what follows it.
func breaksLine(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' && r != '\t' || r == 0x7f
	}
	return r < 0xa0 || r >= '\u2028' && r <= '\u202e' || r >= '\u2066' && r <= '\u2069'
}

// withoutRefs keeps page text from passing for a ref.
func withoutRefs(text string) string { return strings.ReplaceAll(text, "[ref=", `[ref\=`) }

func quoteIfNeeded(text string) string {
	if strings.ContainsFunc(text, breaksLine) {
		return quote(text)
	}
	return withoutRefs(text)
}

// quote differs from strconv.Quote in leaving joiners, variation selectors and icon glyphs as they are.
func quote(text string) string {
	var quoted strings.Builder
	quoted.Grow(len(text) + 2)
	quoted.WriteByte('"')
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			quoted.WriteByte('\\')
			quoted.WriteRune(r)
		case r == '\n':
			quoted.WriteString(`\n`)
		case breaksLine(r):
			fmt.Fprintf(&quoted, `\u%04x`, r)
		default:
			quoted.WriteRune(r)
		}
	}
	quoted.WriteByte('"')
	return withoutRefs(quoted.String())
}

func escapeURL(url string) string {
	var escaped strings.Builder
	for _, r := range url {
		if r == '[' || r == ']' || unicode.IsSpace(r) || breaksLine(r) {
			for _, b := range []byte(string(r)) {
				fmt.Fprintf(&escaped, "%%%02X", b)
			}
		} else {
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}

// Shorten cuts redacted text to at most limit characters, the last of which is then an ellipsis.
func Shorten(text string, limit int) string {
	if len(text) <= limit || utf8.RuneCountInString(text) <= limit {
		return text
	}
	return FirstChars(text, limit-1) + "…"
}

// FirstChars returns the start of text, cut between characters.
func FirstChars(text string, count int) string {
	for offset := range text {
		if count--; count < 0 {
			return text[:offset]
		}
	}
	return text
}
