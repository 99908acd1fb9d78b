package selector

import (
	"errors"
	"fmt"
	"strings"

	"github.com/sitehand/sitehand/internal/jsonx"
)

// Text is a test on a string.
type Text struct {
	// Op is one of CSS's attribute operators, "regexp", or "own": equal to one run of the element's own text.
	Op         string `json:"op"`
	Value      string `json:"value"`
	Flags      string `json:"flags,omitzero"`
	IgnoreCase bool   `json:"ignoreCase,omitzero"`
}

func containing(value string) *Text { return &Text{Op: "*=", Value: value, IgnoreCase: true} }

// loosened applies the rule of Playwright's getBy methods, that a match in any case is a match of any part.
func (t *Text) loosened() *Text {
	if t.Op == "=" && t.IgnoreCase {
		return containing(t.Value)
	}
	return t
}

// parseText reads `bare words`, `"quoted"`, `"quoted"i` or `/pattern/flags`.
func parseText(body string, internal bool) (*Text, error) {
	if end := strings.LastIndexByte(body, '/'); body[0] == '/' && end > 0 && strings.Trim(body[end+1:], regexpFlags) == "" {
		return &Text{Op: "regexp", Value: body[1:end], Flags: body[end+1:]}, nil
	}
	if body[0] != '"' && body[0] != '\'' {
		return containing(body), nil
	}
	value, suffix, err := cutQuoted(body)
	if err != nil {
		return nil, err
	}
	if internal {
		// Playwright's client writes these as JSON, where \n is a line break. Elsewhere it is the letter.
		if err := jsonx.Unmarshal([]byte(strings.TrimSuffix(body, suffix)), &value); err != nil {
			return nil, errors.New("its text is not a JSON string")
		}
	}
	switch {
	case suffix == "i":
		return containing(value), nil
	case suffix == "s", suffix == "" && internal:
		return &Text{Op: "=", Value: value}, nil
	case suffix == "":
		return &Text{Op: "own", Value: value}, nil
	}
	return containing(body), nil
}

const regexpFlags = "dgimsuvy"

// cutQuoted reads the quoted string that text starts with, in which a backslash keeps the next character.
func cutQuoted(text string) (value, rest string, err error) {
	if text == "" || text[0] != '"' && text[0] != '\'' {
		return "", "", errors.New("a quote is missing")
	}
	var unquoted strings.Builder
	for i := 1; i < len(text); i++ {
		if text[i] == text[0] {
			return unquoted.String(), text[i+1:], nil
		}
		if text[i] == '\\' && i+1 < len(text) {
			i++
		}
		unquoted.WriteByte(text[i])
	}
	return "", "", errors.New("a quote is not closed")
}

// cutRegexp reads the `/pattern/flags` that text starts with.
func cutRegexp(text string) (*Text, string, error) {
	inClass := false
	for i := 1; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			rest := strings.TrimLeft(text[i+1:], regexpFlags)
			return &Text{Op: "regexp", Value: text[1:i], Flags: text[i+1 : len(text)-len(rest)]}, rest, nil
		}
	}
	return nil, "", errors.New("a regular expression is not closed")
}

// condition is `[name]`, whose text is nil, or `[name="value" i]`.
type condition struct {
	name string
	text *Text
}

func cutCondition(source string) (condition, string, error) {
	inside, opened := strings.CutPrefix(source, "[")
	nameEnd := strings.IndexAny(inside, "]=*^$|~")
	if !opened || nameEnd < 0 {
		return condition{}, "", fmt.Errorf(`%q is not like [name="value"]`, source)
	}
	c, rest := condition{name: strings.TrimSpace(inside[:nameEnd])}, inside[nameEnd:]
	if rest[0] != ']' {
		op, value, found := strings.Cut(rest, "=")
		if !found || len(op) > 1 {
			return c, "", fmt.Errorf("[%s] has an unknown operator", c.name)
		}
		var err error
		if c.text, rest, err = cutValue(op+"=", strings.TrimSpace(value)); err != nil {
			return c, "", err
		}
	}
	rest, closed := strings.CutPrefix(strings.TrimSpace(rest), "]")
	if !closed {
		return c, "", fmt.Errorf("[%s is not closed", c.name)
	}
	return c, strings.TrimSpace(rest), nil
}

func cutValue(op, source string) (*Text, string, error) {
	if strings.HasPrefix(source, "/") {
		return cutRegexp(source)
	}
	if !strings.HasPrefix(source, `"`) && !strings.HasPrefix(source, "'") {
		value, _, _ := strings.Cut(source, "]")
		return &Text{Op: op, Value: strings.TrimSpace(value)}, source[len(value):], nil
	}
	value, rest, err := cutQuoted(source)
	rest = strings.TrimSpace(rest)
	ignoreCase := strings.HasPrefix(rest, "i") || strings.HasPrefix(rest, "I")
	return &Text{Op: op, Value: value, IgnoreCase: ignoreCase}, strings.TrimLeft(rest, "iIsS"), err
}
