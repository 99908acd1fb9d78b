package redact

import (
	"encoding/base64"
	"slices"
	"strings"
	"unicode"
)

// Header redacts an HTTP header's value. Cookie names, cookie attributes and an authorization's
// scheme stay.
func (r *Redactor) Header(name, value string) string {
	switch {
	case isCookieHeader(name):
		s := scanner{text: value}
		if !s.cookieString(name, extent{0, len(value)}) {
			break
		}
		for _, cookie := range s.values {
			r.learnWithParts(cookie)
		}
		return replace(value, s.spans)
	case strings.EqualFold(name, "www-authenticate"): // A challenge may hold a nonce, but is not worth learning.
		return value[:schemeLength(value)] + Marker
	case hasPrefixFold(value, "Basic "):
		if password, ok := basicPassword(value[len("Basic "):]); ok {
			r.LearnPassword(password)
		}
	}
	place := classify(name)
	switch scheme, credential, spaced := strings.Cut(value, " "); {
	case strings.EqualFold(name, "sec-websocket-protocol"): // the only header that a script can give a socket
		protocols := strings.Split(value, ", ")
		for i := range protocols {
			protocols[i] = r.placed(suspect, protocols[i])
		}
		return strings.Join(protocols, ", ")
	case place == secret && spaced && hasSuffixFold(name, "authorization") && isScheme(scheme):
		if token, named := strings.CutPrefix(credential, `token="`); named && strings.IndexByte(token, '"') == len(token)-1 && token != "" { // Rails
			return scheme + ` token="` + r.placed(secret, token[:len(token)-1]) + `"`
		}
		return scheme + " " + r.placed(secret, credential)
	case place == suspect && (hasSuffixFold(name, "-key") || len(value) >= shortestRandom && learnable(value)):
		place = secret // Unlike a member of JSON, a header of such a name has no other use.
	}
	return r.placed(place, value)
}

// isScheme accepts the names that sites make up for theirs, such as ApiKey or AWS4-HMAC-SHA256.
func isScheme(word string) bool {
	s := shapeOf(word)
	return len(word) <= 20 && s.letters > 0 && s.foreign == 0 && !strings.ContainsAny(word, "=:") && (s.digits == 0 || s.capitals == s.letters)
}

// LearnCookie learns a cookie's value, unless it is a preference such as a language or a time zone.
func (r *Redactor) LearnCookie(name, value string) {
	if value = strings.Trim(value, `"`); credentialCookie(name, value) {
		r.learnWithParts(value)
	}
}

// learnWithParts serves cookies that pack several things, such as a signed session id, or a message for
// the next page with the token that was just made.
func (r *Redactor) learnWithParts(cookie string) {
	if !r.remember(&r.known.seen, cookie) {
		return
	}
	r.Text(cookie) // It may be a document with secrets of its own to learn.
	for part := range strings.FieldsFuncSeq(unescape(cookie, '%', nil), func(c rune) bool { return c >= 0x80 || !isWord(byte(c)) }) {
		if looksRandom(part) {
			r.Learn(part)
		}
	}
}

func credentialCookie(name, value string) bool {
	return learnable(value) && (classify(name) != ordinary || len(value) >= 12 && (!namesPreference(name) || shapeOf(value).mixesCase()))
}

// namesPreference knows the cookies whose values, such as dark-high-contrast, also stand in the page's markup.
func namesPreference(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(preferences, func(word string) bool { return strings.HasSuffix(name, word) })
}

var preferences = []string{"theme", "skin", "scheme", "mode", "layout", "view", "sort", "lang", "language", "locale", "region", "timezone", "version", "redirect_to"}

func isCookieHeader(name string) bool {
	return strings.EqualFold(name, "cookie") || strings.EqualFold(name, "set-cookie")
}

// cookieString hides each value in the text of a Cookie or Set-Cookie header, and reports whether
// there was one. The browser joins several Set-Cookie headers with line breaks.
func (s *scanner) cookieString(header string, e extent) bool {
	text, before := s.slice(e), len(s.spans)
	fromBrowser := s.known == nil
	if !fromBrowser && strings.Contains(text, `\`) { // It is in a string.
		s.scanEscapedAs(header, e, '\\')
		return len(s.spans) > before
	}
	attribute := false
	for start := e.start; text != ""; {
		end := strings.IndexAny(text, ";\n")
		if end < 0 {
			end = len(text)
		}
		name, value, named := strings.Cut(text[:end], "=")
		if !named && fromBrowser {
			name, value = "", strings.TrimLeft(name, " ")
		}
		if value != "" && !attribute && (fromBrowser || !isCookieAttribute(name)) {
			s.spans = append(s.spans, span{extent: extent{start + end - len(value), start + end}})
			if value = strings.Trim(value, `"`); credentialCookie(name, value) {
				s.values = append(s.values, value)
			}
		}
		attribute = len(header) > len("cookie") && strings.HasPrefix(text[end:], ";")
		end = min(end+1, len(text))
		start, text = start+end, text[end:]
	}
	return len(s.spans) > before
}

// isCookieAttribute serves scripts that assign to document.cookie.
func isCookieAttribute(name string) bool {
	switch strings.ToLower(strings.TrimSpace(name)) {
	case "path", "domain", "expires", "max-age", "samesite":
		return true
	}
	return false
}

func basicPassword(encoded string) (string, bool) {
	login, err := base64.StdEncoding.DecodeString(encoded)
	_, password, found := strings.Cut(string(login), ":")
	unprintable := func(c rune) bool { return c == unicode.ReplacementChar || !unicode.IsPrint(c) }
	return password, err == nil && found && !strings.ContainsFunc(string(login), unprintable)
}
