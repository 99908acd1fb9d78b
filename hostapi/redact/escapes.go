package redact

import (
	"html"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// deepestEscape bounds how many layers are undone: JSON in a URL in an attribute in JSON is three.
const deepestEscape = 8

// escape scans, with its escapes undone, the stretch around i that has no line break or bare
// quote. Stopping there keeps a secret's span inside the string or attribute that holds it.
func (s *scanner) escape(i int) {
	if i < s.escapesRead {
		return
	}
	if _, size := escapeAt(s.text[i:]); size == 0 {
		return
	}
	start := s.escapesRead + strings.LastIndexAny(s.text[s.escapesRead:i], "\"\n") + 1
	end, _ := s.stringEnd(i, '"')
	s.escapesRead = end
	s.scanEscaped(extent{start, end}, escapeKind(s.text[start:end]))
}

// stringEnd finds the quote that closes a string. A line break or the end of the text leaves it open.
func (s *scanner) stringEnd(i int, quote byte) (end int, closed bool) {
	for text := s.text; i < len(text); i++ {
		switch text[i] {
		case quote:
			return i, true
		case '\n':
			return i, false
		case '\\':
			i++
		}
	}
	return len(s.text), false
}

// scanEscaped scans part of the text with one kind of escape undone.
func (s *scanner) scanEscaped(e extent, kind byte) { s.scanEscapedAs("", e, kind) }

// scanEscapedAs reads it as the value of a cookie header, if one is named.
func (s *scanner) scanEscapedAs(cookieHeader string, e extent, kind byte) {
	if s.depth == deepestEscape || e.end-e.start < shortestSecret {
		return
	}
	escaped := s.slice(e)
	inner := scanner{known: s.known, text: unescape(escaped, kind, nil), depth: s.depth + 1}
	if cookieHeader == "" {
		inner.scan()
	} else {
		inner.cookieString(cookieHeader, extent{0, len(inner.text)})
	}
	if len(inner.spans) == 0 {
		return
	}
	origins := make([]int32, 0, len(inner.text)+1)
	unescape(escaped, kind, &origins)
	s.adopt(inner.findings, func(i int) int { return e.start + int(origins[i]) })
}

// escapeKind picks the outermost kind of escape in text: a URL sits in markup or in a string,
// and the one of those two that has escaped the quotes is outside the other.
func escapeKind(text string) byte {
	if strings.Contains(text, `\"`) {
		return '\\'
	}
	for _, kind := range []byte{'&', '\\'} {
		for rest := text; ; rest = rest[1:] {
			i := strings.IndexByte(rest, kind)
			if i < 0 {
				break
			}
			rest = rest[i:]
			if _, size := escapeAt(rest); size > 0 {
				return kind
			}
		}
	}
	return '%'
}

// unescape undoes the escapes that start with kind. Given origins, it appends for each byte of the
// result, and for its end, the offset in text that it came from.
func unescape(text string, kind byte, origins *[]int32) string {
	if origins == nil && strings.IndexByte(text, kind) < 0 {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	for i := 0; i < len(text); {
		plain, size, step := "", 0, 0
		if text[i] == kind {
			plain, size = escapeAt(text[i:])
		}
		if size == 0 {
			if size = strings.IndexByte(text[i+1:], kind) + 1; size == 0 {
				size = len(text) - i
			}
			plain, step = text[i:i+size], 1
		}
		out.WriteString(plain)
		for n := 0; origins != nil && n < len(plain); n++ {
			*origins = append(*origins, int32(i+n*step))
		}
		i += size
	}
	if origins != nil {
		*origins = append(*origins, int32(len(text)))
	}
	return out.String()
}

// escapeAt decodes the escape that text starts with. Its size is 0 if there is none.
func escapeAt(text string) (plain string, size int) {
	if len(text) < 2 {
		return "", 0
	}
	switch text[0] {
	case '%':
		if code, ok := hexAt(text, 1, 2); ok {
			return string([]byte{byte(code)}), 3
		}
	case '&':
		if end := strings.IndexByte(text[:min(len(text), len("&#x10FFFF;"))], ';'); end > 2 {
			if plain := html.UnescapeString(text[:end+1]); utf8.RuneCountInString(plain) == 1 {
				return plain, end + 1
			}
		}
	case '\\':
		return backslashAt(text)
	}
	return "", 0
}

func backslashAt(text string) (plain string, size int) {
	const written, meant = `"'\/nrtbf`, "\"'\\/\n\r\t\b\f"
	if i := strings.IndexByte(written, text[1]); i >= 0 {
		return meant[i : i+1], 2
	}
	if code, ok := hexAt(text, 2, 2); ok && text[1] == 'x' {
		return string(code), 4
	}
	code, ok := hexAt(text, 2, 4)
	if !ok || text[1] != 'u' {
		return "", 0
	}
	if low, ok := hexAt(text, 8, 4); ok && text[6:8] == `\u` {
		if pair := utf16.DecodeRune(code, low); pair != utf8.RuneError {
			return string(pair), 12
		}
	}
	return string(code), 6
}

func hexAt(text string, start, digits int) (rune, bool) {
	if start+digits > len(text) || !isHex(text[start]) || !isHex(text[start+1]) {
		return 0, false
	}
	code, err := strconv.ParseUint(text[start:start+digits], 16, 16)
	return rune(code), err == nil
}
