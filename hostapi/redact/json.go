package redact

import "strings"

// container is an open JSON object or array.
type container struct {
	object bool
	place  secrecy // of the container itself
	card   bool    // it is a payment card
	within bool    // some container around it is secret
	named  secrecy // what its "name" member says about its "value" member
	value  extent  // that member, if it came first
	items  int     // how many strings an array has had
	first  extent  // the first of them, which may name the second
	index  int     // the item that an array has got to
	rooted bool    // its first item is a container
	links  *links
}

// placeOf says how secret the member under key is. Not all that a "session" object holds is
// secret, so its members are only suspect.
func (c container) placeOf(key string) secrecy {
	switch {
	case !c.object:
		return c.place
	case isValueKey(key):
		return max(c.named, c.place)
	case key == "content" && c.named != ordinary:
		return suspect
	case c.card && key == "number", c.place == secret && (key == "id" || key == "access" || key == "refresh"):
		return secret
	case (c.within || c.place == secret) && !namesAnID(key):
		return max(classify(key), suspect)
	}
	return classify(key)
}

func isValueKey(key string) bool { return strings.EqualFold(key, "value") || key == "values" }

// describes says what a member tells about the "value" beside it.
func describes(key, text string) secrecy {
	switch key {
	case "name", "Name", "key", "Key", "field":
		return classify(text)
	case "type", "id", "label":
		if text == "password" {
			return secret
		}
		return min(classify(text), suspect)
	}
	return ordinary
}

// scanJSON scans a text that is made of JSON's tokens alone, and reports whether it is. The text may
// be cut, nested to any depth, or hold one document a line.
func (s *scanner) scanJSON() bool {
	start := s.skip(len(s.text)-len(strings.TrimPrefix(s.text, "\ufeff")), isSpace)
	if c := s.at(start); c != '{' && c != '[' && c != '"' {
		return false
	}
	if s.walk(start, ordinary, false) == len(s.text) {
		return true
	}
	s.findings = findings{}
	return false
}

// walk reads values from i and returns where it stopped. An embedded walk reads the one object or
// array that a script assigns to a secret name, in JavaScript's looser syntax.
func (s *scanner) walk(i int, place secrecy, embedded bool) int {
	open := append(make([]container, 0, 16), container{place: place})
	key, quote := "", extent{}
	for i < len(s.text) {
		top := &open[len(open)-1]
		switch c := s.text[i]; {
		case c == '"' || embedded && isQuote(c):
			end, closed := s.stringEnd(i+1, c)
			if !closed && end < len(s.text) {
				return i
			}
			content := extent{i + 1, end}
			quote, i = extent{i, i + 1}, min(end+1, len(s.text))
			s.linkedItem(top, content)
			switch {
			case s.at(s.skip(i, isSpace)) == ':':
				key = unescape(s.slice(content), '\\', nil)
			case !top.object && s.pair(top, content, len(open) > 2 && !open[len(open)-2].object):
				continue
			case s.member(top, key, content) && s.at(content.start) != '{': // A document has more to learn from.
				continue
			}
			if !embedded {
				s.scanEscaped(content, '\\')
			}
		case c == '{' || c == '[':
			top.rooted = top.rooted || !top.object && top.index == 0
			open = append(open, container{
				object: c == '{', place: top.placeOf(key), within: top.within || top.place == secret,
				card: strings.HasSuffix(key, "card") || strings.HasSuffix(key, "Card"),
			})
			i++
		case c == '}' || c == ']':
			open = open[:max(1, len(open)-1)]
			if i++; embedded && len(open) == 1 {
				return i
			}
		case c == ',':
			top.index++
			i++
		case isSpace(c) || c == ':':
			i++
		case isWord(c):
			word := extent{i, s.skip(i, isNumberPart)}
			switch text := s.slice(word); {
			case isNumber(text):
				place := top.placeOf(key)
				s.number(place, key, word, quote)
				if len(open) > 2 {
					s.link(&open[len(open)-2], top, place, text)
				}
			case embedded:
				key = text
			case text != "true" && text != "false" && text != "null":
				return i
			}
			i = word.end
		default:
			return i
		}
	}
	return i
}

// pair judges an array's string as the value of a ["name", "value"] pair, and reports whether it is secret.
func (s *scanner) pair(array *container, item extent, listed bool) bool {
	if array.items++; array.items == 1 {
		array.first = item
	}
	return array.items == 2 && s.at(s.skip(item.end+1, isSpace)) == ']' && s.pairedValue(s.slice(array.first), item, listed)
}

// pairedValue judges a string by the one before it. That may as well be two names, as in ["password", "email"],
// so the value must look the part, unless the pair is one of a list of entries.
func (s *scanner) pairedValue(name string, e extent, listed bool) bool {
	place, value := classify(name), s.slice(e)
	if place == secret && isCookieHeader(name) && s.cookieString(name, e) {
		return true
	}
	isEntry := listed && place == secret && (isLower(name[0]) || strings.Contains(name, "-"))
	if place == secret && (classify(value) == secret || !isEntry && !learnable(value[schemeLength(value):])) {
		place = suspect
	}
	return s.hideIfSecret(place, e)
}

// member judges a string value and reports whether it is secret as a whole.
func (s *scanner) member(parent *container, key string, value extent) bool {
	text := s.slice(value)
	if named := describes(key, text); parent.object && named > parent.named {
		parent.named = named
		s.hideIfSecret(named, parent.value)
	} else if parent.object && isValueKey(key) {
		parent.value = value
	}
	place := parent.placeOf(key)
	if place == secret && isCookieHeader(key) && s.cookieString(key, value) {
		return true
	}
	return s.hideIfSecret(place, value)
}

func (s *scanner) number(place secrecy, key string, value, quote extent) {
	digits := s.slice(value)
	_, inSecretPlace := secretPart(place, digits)
	inSecretPlace = inSecretPlace && !counts(key) && len(digits) > 2
	if quote.end > 0 && (inSecretPlace || len(s.known.search(digits, nil)) > 0) {
		s.hide(value)
		s.spans[len(s.spans)-1].quote = quote
	}
}

func isNumberPart(c byte) bool { return isWord(c) || c == '.' || c == '+' }

func isNumber(word string) bool {
	for _, c := range []byte(word) {
		if !isDigit(c) && !oneOf(c, "-+.eE") {
			return false
		}
	}
	return word != "" && isDigit(word[len(word)-1]) && !isLetter(word[0])
}
