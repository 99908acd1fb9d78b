package redact

import "strings"

func isBare(c byte) bool { return c > ' ' && !oneOf(c, "\"'`<>&;,#\\)]}") }

// bareValue judges a value without quotes. That is most often prose or code, so the name is not enough.
func (s *scanner) bareValue(k key, place secrecy, start int) int {
	start += schemeLength(s.text[start:])
	if start >= s.bareRead {
		s.bareRead = s.skip(start, isBare)
	}
	value := extent{start, s.bareRead}
	if s.at(value.end-1) == '.' && value.end > start {
		value.end--
	}
	text := s.slice(value)
	if k.quote.end > 0 && s.startsMember(k) && isNumber(text) {
		s.number(place, k.name, value, k.quote)
		return 0
	}
	if place == secret && s.isSetting(k, value) || place < suspect {
		if s.hideIfSecret(place, value) {
			return value.end
		}
		return 0
	}
	if s.at(k.before+1+len(k.name)) == ':' {
		place = classifyLabel(k.name)
	}
	if s.known.allowed[text] || !isBareSecret(place, text) {
		return 0
	}
	s.hide(value)
	return value.end
}

// isSetting tells a name and a plain word that stand as logs, settings and connection strings write them
// from those of prose and code.
func (s *scanner) isSetting(k key, value extent) bool {
	text, nameEnd := s.slice(value), k.before+1+len(k.name)
	if k.quote.end > 0 || len(text) < 3 || strings.ContainsAny(text[:min(len(text), judgedBytes)], "=([{") {
		return false
	}
	before, after := s.at(k.before), s.at(value.end)
	startsLine, endsLine := k.before < 0 || before == '\n', oneOf(after, "\x00\r\n")
	switch {
	case s.at(nameEnd) == ':':
		return startsLine && endsLine && isLower(k.name[0]) && classifyLabel(k.name) == secret
	case value.start != nameEnd+1:
		return false
	case before == ';':
		return isUpper(k.name[0]) && isLower(k.name[1]) && (endsLine || after == ';')
	}
	switch text {
	case "await", "new", "void", "typeof", "yield", "async", "function", "class":
		return false
	}
	return (startsLine || isBlank(before)) && (endsLine || isBlank(after) || after == '&')
}

func isBareSecret(place secrecy, value string) bool {
	head := value[:min(len(value), judgedBytes)]
	if strings.Contains(strings.TrimRight(head, "="), "=") { // a chain of assignments
		return false
	}
	if looksRandom(value) {
		return true
	}
	if place != secret || len(value) < shortestSecret || strings.ContainsAny(head, ".([{") || isAddress(value) || isDate(value) {
		return false
	}
	// Prose has no use for a word with digits in it, or a long one in capitals.
	s := shapeOf(value)
	return s.letters > 0 && (s.digits > 0 || s.capitals == s.letters && len(value) >= 16)
}
