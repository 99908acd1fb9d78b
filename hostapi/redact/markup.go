package redact

import "strings"

// Element is what decides whether an element's value or content is secret. Tag is in lower case;
// the others are attributes, and Name is a meta tag's name, property or http-equiv.
type Element struct{ Tag, Type, Name, ID, Autocomplete string }

func (e Element) secrecy() secrecy {
	switch kind := strings.ToLower(e.Type); kind {
	case "password":
		return secret
	case "checkbox", "radio", "submit", "button", "reset", "image", "file":
		return ordinary
	case "hidden":
		if place := max(classify(e.Name), classify(e.ID)); place != ordinary || namesAnID(e.Name) {
			return place
		}
		return suspect
	}
	for hint := range strings.FieldsSeq(strings.ToLower(e.Autocomplete)) {
		switch hint {
		case "current-password", "new-password", "one-time-code", "cc-number", "cc-csc", "cc-exp", "cc-exp-month", "cc-exp-year":
			return secret
		}
	}
	return max(classify(e.Name), classify(e.ID))
}

// Value redacts what a field holds, or the content of a meta tag.
func (r *Redactor) Value(e Element, value string) string {
	place := e.secrecy()
	if place == secret && value != "" && e.Tag != "meta" && !strings.EqualFold(e.Type, "hidden") {
		r.LearnPassword(value)
		return Marker
	}
	return r.placed(place, value)
}

// Attribute redacts the value of any attribute of e. Text nodes and scripts go through Text.
func (r *Redactor) Attribute(e Element, name, value string) string {
	if holdsValue(e.Tag, name) {
		return r.Value(e, value)
	}
	return r.placed(classify(name), value)
}

func holdsValue(tag, attribute string) bool {
	return attribute == "content" && tag == "meta" || attribute == "value" && tag != "button" && tag != "option"
}

// tag judges the value of the HTML or XML start tag at i, and the text right after it.
func (s *scanner) tag(i int) {
	if i < s.tagsRead || !isLetter(s.at(i+1)) {
		return
	}
	isNamePart := func(c byte) bool { return isWord(c) || c == ':' || c == '.' }
	end := s.skip(i+1, isNamePart)
	tag := s.text[i+1 : end]
	e, value := Element{Tag: strings.ToLower(tag)}, extent{}
	isAttributePart := func(c byte) bool { return isNamePart(c) || oneOf(c, "@#*[]()") } // as templates write them
	for end = s.skip(end, isSpace); isAttributePart(s.at(end)) && (isSpace(s.at(end-1)) || isQuote(s.at(end-1))); end = s.skip(end, isSpace) {
		start := end
		end = s.skip(start, isAttributePart)
		name, content := strings.ToLower(s.text[start:end]), extent{}
		if equals := s.skip(end, isSpace); s.at(equals) == '=' {
			content, end = s.attributeValue(s.skip(equals+1, isSpace))
		}
		if holdsValue(e.Tag, name) {
			value = content
		}
		e.set(name, s.slice(content))
	}
	s.tagsRead = end
	if value.end > 0 {
		s.hideIfSecret(e.secrecy(), value)
	}
	if s.at(end) != '>' {
		return
	}
	place := classify(tag)
	switch e.Tag {
	case "textarea", "entry", "property", "field", "param", "string", "setting":
		place = e.secrecy()
	case "key", "name":
		s.namedByElement(end + 1)
	}
	if place != ordinary {
		s.elementText(place, tag, end+1)
	}
}

// namedByElement judges the value that follows the name at start, as property lists and XML-RPC write them:
// <key>password</key><string>…</string>.
func (s *scanner) namedByElement(start int) {
	end := s.indexFrom(start, "<")
	place := classifyLabel(s.text[start:end])
	if place == ordinary {
		return
	}
	next, holder := s.skip(end+len("</"), isLetter)+len(">"), ""
	for _, tag := range [...]string{"value", "string"} {
		if at := s.skip(next, isSpace); hasPrefixFold(s.text[min(at, len(s.text)):], "<"+tag+">") {
			next, holder = at+len(tag)+len("<>"), tag
		}
	}
	if holder != "" {
		s.elementText(place, holder, next)
	}
}

func (e *Element) set(attribute, value string) {
	switch attribute {
	case "type":
		e.Type = value
	case "name", "property", "http-equiv", "key":
		e.Name = value
	case "id":
		e.ID = value
	case "autocomplete":
		e.Autocomplete = value
	}
}

func (s *scanner) attributeValue(start int) (value extent, next int) {
	if quote := s.at(start); quote == '"' || quote == '\'' {
		end := s.indexFrom(start+1, s.text[start:start+1])
		return extent{start + 1, end}, min(end+1, len(s.text))
	}
	end := s.skip(start, func(c byte) bool { return c > ' ' && !oneOf(c, `<>"\`) })
	return extent{start, end}, end
}

// elementText judges the text of an element that has no children. Without its end tag it is a
// placeholder in prose, as in "pass <token> here", unless the text was cut.
func (s *scanner) elementText(place secrecy, tag string, start int) {
	const cdata = "<![CDATA["
	start = s.skip(start, isSpace)
	if strings.HasPrefix(s.text[start:], cdata) {
		s.tagsRead = s.indexFrom(start, "]]>")
		s.hideIfSecret(place, extent{start + len(cdata), s.tagsRead})
		return
	}
	end := s.indexFrom(start, "<")
	text := strings.TrimRight(s.text[start:end], " \t\r\n")
	if hasPrefixFold(s.text[end:], "</"+tag) || end == len(s.text) && learnable(text) {
		s.hideIfSecret(place, extent{start, start + len(text)})
	}
}
