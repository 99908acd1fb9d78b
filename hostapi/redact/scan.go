package redact

import "strings"

// extent is a range of bytes in the text being scanned.
type extent struct{ start, end int }

// span is a secret's extent. A JSON number becomes a string, so its span also says where to find a
// quote that is escaped as deeply as the number is nested.
type span struct {
	extent
	quote extent
}

type findings struct {
	spans  []span
	values []string // worth learning
}

// scanner finds the secrets of one text. What is escaped inside it gets a scanner of its own.
type scanner struct {
	findings
	known *known
	text  string
	form  bool // the text is a form's body
	depth int  // how many layers of escapes were undone to get the text

	// How far each kind of look-ahead has read. Never reading the same bytes again keeps the cost linear.
	escapesRead, tagsRead, containersRead, bareRead, partsRead, keysRead, cookiesRead, encodedRead int
}

// The bytes at which something secret can be recognized.
var landmarks = [256]bool{
	':': true, '=': true, ',': true, '<': true, // places
	'\\': true, '%': true, '&': true, // escapes
	'J': true, 'B': true, // token formats
}

func (s *scanner) scan() {
	if !s.scanJSON() {
		s.scanLoosely()
	}
}

// scanLoosely needs no grammar for the whole text: it looks around each landmark.
func (s *scanner) scanLoosely() {
	text := s.text
	s.spans = s.known.search(text, s.spans)
	s.longWords()
	for i := 0; i < len(text); i++ {
		if !landmarks[text[i]] {
			continue
		}
		switch text[i] {
		case ':', '=':
			i = max(i, s.assignment(i)-1)
		case ',':
			s.argumentPair(i)
		case '<':
			s.tag(i)
		case '\\', '%', '&':
			s.escape(i)
		default:
			i = max(i, s.token(i)-1)
		}
	}
}

// at returns the byte at i, or 0 outside the text.
func (s *scanner) at(i int) byte {
	if uint(i) < uint(len(s.text)) {
		return s.text[i]
	}
	return 0
}

func (s *scanner) slice(e extent) string { return s.text[e.start:e.end] }

// skip returns the first index from i on whose byte is not accepted.
func (s *scanner) skip(i int, accept func(byte) bool) int {
	for i < len(s.text) && accept(s.text[i]) {
		i++
	}
	return i
}

// skipBack returns the start of the accepted run that ends at end, which is at most a name long.
func (s *scanner) skipBack(end int, accept func(byte) bool) int {
	i := end
	for i > 0 && end-i < longestName && accept(s.text[i-1]) {
		i--
	}
	return i
}

// indexFrom returns where needle next occurs, or the end of the text.
func (s *scanner) indexFrom(i int, needle string) int {
	if n := strings.Index(s.text[i:], needle); n >= 0 {
		return i + n
	}
	return len(s.text)
}

// hide marks a secret.
func (s *scanner) hide(e extent) {
	s.spans = append(s.spans, span{extent: e})
	value := s.slice(e)
	if learnable(value) {
		s.values = append(s.values, value)
	}
	if !strings.ContainsAny(value, `\&`) {
		return
	}
	if plain := unescape(value, escapeKind(value), nil); learnable(plain) {
		s.values = append(s.values, plain)
	}
}

// hideIfSecret marks the value at e if its place makes it a secret.
func (s *scanner) hideIfSecret(place secrecy, e extent) bool {
	start, is := secretPart(place, s.slice(e))
	if is = is && !s.known.allowed[s.slice(e)]; is {
		s.hide(extent{e.start + start, e.end})
	}
	return is
}

// adopt takes over the findings of a scanner whose text starts at offset in this one's.
func (s *scanner) adopt(inner findings, offset func(int) int) {
	for _, found := range inner.spans {
		s.spans = append(s.spans, span{
			extent{offset(found.start), offset(found.end)},
			extent{offset(found.quote.start), offset(found.quote.end)},
		})
	}
	s.values = append(s.values, inner.values...)
}
