package redact

import (
	"encoding/base64"
	"html"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/text/encoding/charmap"
)

// A generation is full at either bound. Two are kept, so a value is forgotten only after that many
// others were learned since it was last seen in a secret place.
const (
	generationValues = 4096
	generationBytes  = 1 << 20
)

// known is every value that a redactor has learned.
type known struct {
	typed, seen recentValues
	fields      []field
	allowed     map[string]bool
}

func (k *known) search(text string, spans []span) []span {
	for _, index := range [...]*valueIndex{k.typed.young, k.typed.old, k.seen.young, k.seen.old} {
		if index != nil {
			spans = index.search(text, spans)
		}
	}
	return spans
}

type recentValues struct{ young, old *valueIndex }

// add reports whether the value was unknown.
func (v *recentValues) add(value string) bool {
	if v.young.has(value) {
		return false
	}
	isNew := !v.old.has(value)
	if v.young == nil || len(v.young.values) >= generationValues || v.young.bytes >= generationBytes {
		v.old, v.young = v.young, &valueIndex{values: map[string]bool{}, anchors: map[uint32][]anchor{}}
	}
	v.young.add(strings.Clone(value))
	return isNew
}

// Every pattern is at least shortestSecret long, so a search that looks at four bytes in steps of
// stride cannot step over one.
const (
	gramSize   = 4
	stride     = shortestSecret - gramSize + 1
	filterBits = 19
)

// valueIndex searches for many patterns at once. Unlike an Aho-Corasick automaton it takes a new
// pattern in constant time, and sites that rotate a token add one with each response: see "Libraries"
// in docs/security.md.
type valueIndex struct {
	values  map[string]bool
	bytes   int
	anchors map[uint32][]anchor
	filter  [1 << filterBits / 64]uint64
}

// anchor says that a pattern has some four bytes at offset.
type anchor struct {
	pattern string
	offset  int
}

func (x *valueIndex) has(value string) bool { return x != nil && x.values[value] }

func (x *valueIndex) add(value string) {
	x.values[value] = true
	x.bytes += len(value)
	for _, pattern := range spellings(value) {
		first := x.rarestWindow(pattern)
		for offset := first; offset < first+stride; offset++ {
			gram := gramAt(pattern, offset)
			x.anchors[gram] = append(x.anchors[gram], anchor{pattern, offset})
			word, bit := filterSlot(gram)
			x.filter[word] |= bit
		}
	}
}

// rarestWindow picks where to anchor a pattern, since the tokens of one site share their start or end.
func (x *valueIndex) rarestWindow(pattern string) int {
	last := len(pattern) - shortestSecret
	best, fewest := 0, -1
	for _, first := range [...]int{last / 2, last, 0} {
		sharing := 0
		for offset := first; offset < first+stride; offset++ {
			sharing += len(x.anchors[gramAt(pattern, offset)])
		}
		if fewest < 0 || sharing < fewest {
			best, fewest = first, sharing
		}
	}
	return best
}

func (x *valueIndex) search(text string, spans []span) []span {
	for i := 0; i+gramSize <= len(text); i += stride {
		gram := gramAt(text, i)
		if word, bit := filterSlot(gram); x.filter[word]&bit == 0 {
			continue
		}
		for _, a := range x.anchors[gram] {
			start := i - a.offset
			if start >= 0 && strings.HasPrefix(text[start:], a.pattern) && !insideNumber(text, start, start+len(a.pattern)) {
				spans = append(spans, span{extent: extent{start, start + len(a.pattern)}})
			}
		}
	}
	return spans
}

// insideNumber keeps a learned number from damaging a longer one.
func insideNumber(text string, start, end int) bool {
	continues := start > 0 && isDigit(text[start-1]) || end < len(text) && isDigit(text[end])
	return continues && strings.Trim(text[start:end], "0123456789") == ""
}

func gramAt(text string, i int) uint32 {
	text = text[i : i+gramSize]
	return uint32(text[0]) | uint32(text[1])<<8 | uint32(text[2])<<16 | uint32(text[3])<<24
}

func filterSlot(gram uint32) (word uint32, bit uint64) {
	hash := gram * 0x9E3779B1 >> (32 - filterBits)
	return hash / 64, 1 << (hash % 64)
}

// spellings lists the forms of a value that the scanner does not reach by undoing escapes.
func spellings(value string) []string {
	escaped := html.EscapeString(value)
	forms := []string{value, strings.ReplaceAll(value, " ", "+"), url.QueryEscape(value), escaped}
	if strings.Contains(value, `"`) { // Text nodes leave quotes as they are.
		forms = append(forms, strings.NewReplacer("&#34;", `"`, "&#39;", "'").Replace(escaped))
	}
	if decoded, err := url.PathUnescape(value); err == nil && learnable(decoded) {
		forms = append(forms, decoded)
	}
	forms = appendBase64(forms, value)
	if latin1, err := charmap.ISO8859_1.NewEncoder().String(value); err == nil && latin1 != value && len(latin1) >= shortestSecret {
		forms = appendBase64(forms, latin1) // as btoa reads it
	}
	slices.Sort(forms)
	return slices.Compact(forms)
}

func appendBase64(forms []string, value string) []string {
	for _, encoding := range [...]*base64.Encoding{base64.StdEncoding, base64.URLEncoding} {
		whole := encoding.EncodeToString([]byte(value))
		forms = append(forms, whole, strings.TrimRight(whole, "="))
		// Inside a longer text the value starts at one of three alignments; these letters depend on it alone.
		for lead := range 3 {
			encoded := encoding.EncodeToString([]byte("  "[:lead] + value))
			forms = append(forms, encoded[(lead*8+5)/6:(lead+len(value))*8/6])
		}
	}
	return forms
}
