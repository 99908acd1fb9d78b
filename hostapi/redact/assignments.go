package redact

import "strings"

func isBlank(c byte) bool   { return c == ' ' || c == '\t' }
func isKeyPart(c byte) bool { return isWord(c) || c == '[' || c == ']' || c == '%' }

// key is the name before a ":" or "=".
type key struct {
	name   string
	quote  extent // empty for a bare name
	before int    // index of the byte before the name and its quote
}

func (s *scanner) keyBefore(i int) key {
	end := s.skipBack(i, isBlank)
	if s.at(end-1) == ']' && isQuote(s.at(end-2)) { // headers["X-Token"] =
		end--
	}
	if quote := s.at(end - 1); isQuote(quote) {
		start := s.skipBack(end-1, func(c byte) bool { return c != quote && c != '\n' })
		if s.at(start-1) != quote {
			return key{}
		}
		return key{s.text[start : end-1], extent{end - 1, end}, start - 2}
	}
	start := s.skipBack(end, isKeyPart)
	return key{name: s.text[start:end], before: start - 1}
}

// assignment looks at the name and value around the ":" or "=" at i. It returns where the secret
// ends, or 0.
func (s *scanner) assignment(i int) int {
	colon := s.text[i] == ':'
	if colon && s.at(i+1) == '/' && s.at(i+2) == '/' {
		s.userinfo(i + len("://"))
		return 0
	}
	k := s.keyBefore(i)
	if len(k.name) < len("key") || !colon && (s.at(i+1) == '=' || s.at(i+1) == '>') {
		return 0
	}
	if colon && strings.EqualFold(k.name, "content-disposition") {
		s.part(i)
		return 0
	}
	var place secrecy
	switch {
	case !colon:
		place = classifyParameter(k.name)
	case k.quote.end == 0 && s.at(k.before) == ' ' && isLetter(s.at(k.before-1)) && !isCookieHeader(k.name): // in a sentence
		place = classifyLabel(k.name)
	default:
		place = classify(k.name)
	}
	if place == ordinary {
		return 0
	}
	start := s.skip(i+1, isBlank)
	if below := s.skip(start, isSpace); isQuote(s.at(below)) { // A formatter puts a long string on a line of its own.
		start = below
	}
	switch c := s.at(start); {
	case strings.HasPrefix(s.text[start:], Marker):
		return 0
	case !colon && s.at(k.before) == ';' && strings.EqualFold(k.name, "jsessionid") && isWord(c):
		return s.hideToken(start, s.skip(start, func(c byte) bool { return isWord(c) || c == '.' || c == '!' }))
	case !colon && k.quote.end == 0 && s.isParameter(k, i):
		return s.parameter(place, i+1)
	case isQuote(c):
		return s.quotedValue(k, place, start)
	case c == '{' || c == '[':
		if start >= s.containersRead {
			s.containersRead = s.walk(start, place, true)
		}
		return 0
	case colon && isCookieHeader(k.name) && start >= s.cookiesRead:
		line := extent{start, s.skip(start, func(c byte) bool { return isBlank(c) || c == ';' || c == ',' || isBare(c) })}
		if s.cookiesRead = line.end; s.cookieString(k.name, line) {
			return line.end
		}
	}
	return s.bareValue(k, place, start)
}

// isParameter reports whether the "=" at i is in a query, a fragment or a form, rather than in code.
func (s *scanner) isParameter(k key, i int) bool {
	if isBlank(s.at(i - 1)) {
		return false
	}
	switch s.at(k.before) {
	case '?', '#':
		return true
	case '&':
		return s.at(k.before-1) != '&'
	case ';':
		return strings.HasSuffix(s.text[:k.before], "&amp")
	}
	return k.before < 0 && (s.form || !isQuote(s.at(i+1)) && !isBlank(s.at(i+1)))
}

func (s *scanner) parameter(place secrecy, start int) int {
	if start >= s.bareRead {
		s.bareRead = s.skip(start, func(c byte) bool { return c > ' ' && !oneOf(c, "\"`<>&#\\") })
	}
	value := extent{start, s.bareRead}
	if !s.form && s.at(value.end) != '&' { // What closes a link or a sentence is not part of its URL.
		head := s.text[start:min(value.end, start+longestLearned)]
		if strings.HasPrefix(head, "'") {
			return 0
		}
		if len(head) < longestLearned {
			value.end = start + len(strings.TrimRight(head, "'),;.]"))
		}
	}
	if place == suspect && isUUID(s.slice(value)) {
		place = secret
	}
	if s.hideIfSecret(place, value) {
		return value.end
	}
	return 0
}

func (s *scanner) quotedValue(k key, place secrecy, open int) int {
	end, closed := s.stringEnd(open+1, s.text[open])
	value := extent{open + 1, end}
	// The quote may close a string that ends in the name, as in "Password:" + hint.
	misread := k.quote.end == 0 && (isSpace(s.at(open+1)) || oneOf(s.at(open+1), "+,;:.)]}>") || isAlnum(s.at(end+1)))
	if misread || !closed && end < len(s.text) || !s.startsMember(k) {
		place = suspect
	}
	if place == secret && isCookieHeader(k.name) && s.cookieString(k.name, value) || s.hideIfSecret(place, value) {
		return end
	}
	return 0
}

// startsMember tells a key from a label, as in textbox "Token": and in shown ? "password" : "text".
func (s *scanner) startsMember(k key) bool {
	c := s.at(s.skipBack(k.before+1, isBlank) - 1)
	return c != '?' && (k.quote.end == 0 || !isAlnum(c))
}

// argumentPair looks at the "," at i for a name and its value, as in setItem("token", "…").
func (s *scanner) argumentPair(i int) {
	if !isQuote(s.at(i - 1)) {
		return
	}
	k, open := s.keyBefore(i), s.skip(i+1, isBlank)
	if oneOf(s.at(k.before), "([") && isQuote(s.at(open)) && classify(k.name) != ordinary {
		end, _ := s.stringEnd(open+1, s.text[open])
		s.pairedValue(k.name, extent{open + 1, end}, false)
	}
}

// userinfo hides the password of the URL whose authority begins at start.
func (s *scanner) userinfo(start int) {
	authority := s.text[start:s.skip(start, func(c byte) bool { return c > ' ' && !oneOf(c, "/?#\"<>\\") })]
	at := strings.LastIndexByte(authority, '@')
	if at < 0 {
		return
	}
	if colon := strings.IndexByte(authority[:at], ':'); colon >= 0 {
		s.hideIfSecret(secret, extent{start + colon + 1, start + at})
	} else {
		s.hideIfSecret(suspect, extent{start, start + at})
	}
}

// part judges the multipart field whose Content-Disposition header has its colon at i.
func (s *scanner) part(i int) {
	if i < s.partsRead {
		return
	}
	headers := s.text[i:min(len(s.text), i+1024)]
	line, _, _ := strings.Cut(headers, "\n")
	_, name, named := strings.Cut(strings.ReplaceAll(line, ";name=", "; name="), " name=")
	for range deepestEscape { // In markup the quotes are escaped, but not the line breaks that end a stretch.
		name = unescape(name, '&', nil)
	}
	name, _, _ = strings.Cut(name, ";")
	place, newline := classifyParameter(strings.Trim(name, "\"\r")), "\n"
	if strings.HasSuffix(line, "\r") {
		newline = "\r\n"
	}
	blank := strings.Index(headers, newline+newline)
	if !named || place == ordinary || blank < 0 {
		return
	}
	start := i + blank + 2*len(newline)
	s.partsRead = s.indexFrom(start, newline+"--")
	s.hideIfSecret(place, extent{start, s.partsRead})
}
