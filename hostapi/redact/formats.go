package redact

import (
	"encoding/base64"
	"strings"
)

// token recognizes a credential by its form, around the landmark at i. It returns where the
// credential ends, or 0.
func (s *scanner) token(i int) int {
	switch rest := s.text[i:]; {
	case rest[0] == 'J':
		if s.at(i-1) == 'y' && s.at(i-2) == 'e' && !isWord(s.at(i-3)) {
			if end := s.jwt(i - 2); end > 0 {
				return end
			}
			return s.encodedJSON(i - 2)
		}
	case strings.HasPrefix(rest, "Bearer "), strings.HasPrefix(rest, "Basic "):
		return s.afterScheme(i)
	case s.at(i-1) == '-' && i >= s.keysRead && strings.HasPrefix(rest, "BEGIN "):
		return s.privateKey(i)
	}
	return 0
}

func (s *scanner) hideToken(start, end int) int {
	s.hide(extent{start, end})
	return end
}

func (s *scanner) jwt(start int) int {
	header := s.skip(start, isWord)
	if header-start < len("eyJhbGciOi") || s.at(header) != '.' {
		return 0
	}
	end, parts := header, 1
	for ; parts < 5 && s.at(end) == '.' && (isWord(s.at(end+1)) || s.at(end+1) == '.' && parts == 1); parts++ {
		end = s.skip(end+1, isWord)
	}
	if parts < 3 && !strings.HasPrefix(s.text[header:], ".eyJ") { // A cut one still has its claims.
		return 0
	}
	return s.hideToken(start, end)
}

// encodedJSON hides the base64 at start, all of it, if the JSON in it holds a secret.
func (s *scanner) encodedJSON(start int) int {
	if start < s.encodedRead || s.depth == deepestEscape {
		return 0
	}
	s.encodedRead = s.skip(start, func(c byte) bool { return isWord(c) || c == '+' || c == '/' })
	letters := strings.ReplaceAll(strings.ReplaceAll(s.text[start:s.encodedRead], "-", "+"), "_", "/")
	plain, _ := base64.RawStdEncoding.DecodeString(letters) // A cut one gives its start.
	inner := scanner{known: s.known, text: string(plain), depth: s.depth + 1}
	if inner.scan(); len(inner.spans) == 0 {
		return 0
	}
	s.values = append(s.values, inner.values...)
	return s.hideToken(start, s.skip(s.encodedRead, func(c byte) bool { return c == '=' }))
}

func (s *scanner) afterScheme(i int) int {
	start := i + schemeLength(s.text[i:])
	end := s.skip(start, func(c byte) bool { return isWord(c) || oneOf(c, ".~+/=") })
	value := strings.TrimRight(s.text[start:end], ".")
	if _, isLogin := basicPassword(value); isLogin || looksRandom(value) || s.text[i+1] == 'e' && learnable(value) {
		return s.hideToken(start, start+len(value))
	}
	return 0
}

// privateKey hides what lies between the lines of a PEM or PGP private key.
func (s *scanner) privateKey(i int) int {
	label, _, closed := strings.Cut(s.text[i:min(len(s.text), i+longestName)], "-----")
	if !closed || !strings.Contains(label, "PRIVATE KEY") {
		return 0
	}
	start := s.skip(i+len(label)+len("-----"), isSpace)
	s.keysRead = start
	for c := s.at(start); isWord(c) && !strings.HasPrefix(s.text[s.keysRead:], "--") || isSpace(c) || oneOf(c, "+/=:,"); c = s.at(s.keysRead) {
		s.keysRead++
	}
	body := strings.TrimRight(s.text[start:s.keysRead], " \t\r\n,")
	if body == "" {
		return 0
	}
	return s.hideToken(start, start+len(body))
}
