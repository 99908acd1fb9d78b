package apimodel

import (
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

// Place is somewhere in the tab that may hold a credential.
type Place struct {
	// Kind is cookie, httpOnlyCookie, meta, input, attribute, localStorage, sessionStorage, script or global.
	Kind string `json:"kind"`
	// Name is that of the cookie, tag, field, attribute or entry. For a global it is the expression that reads it.
	Name     string `json:"name"`
	Selector string `json:"selector"`
	Value    string `json:"value"`
}

// whole is the source of all of the place's value.
func (p Place) whole() source {
	element := "document.querySelector(" + quote(p.Selector) + ")"
	switch p.Kind {
	case "cookie":
		cookie := `document.cookie.split("; ").find((c) => c.startsWith(` + quote(p.Name+"=") + `)).replace(/^[^=]*=/, "")`
		return source{"the cookie " + named(p.Name), cookie}
	case "meta":
		return source{"the meta tag " + named(p.Name), element + ".content"}
	case "input":
		return source{"the hidden field " + named(p.Name), element + ".value"}
	case "attribute":
		return source{"the attribute " + named(p.Name) + " of " + named(p.Selector), element + ".getAttribute(" + quote(p.Name) + ")"}
	case "localStorage", "sessionStorage":
		return source{"the " + p.Kind + " entry " + named(p.Name), p.Kind + ".getItem(" + quote(p.Name) + ")"}
	case "global":
		return source{"the page's variable " + named(p.Name), p.Name}
	case "script":
		if p.Selector != "" {
			return source{"the script " + named(p.Selector), element + ".text"}
		}
		return source{"an inline script", `[...document.scripts].map((script) => script.text).join("\n")`}
	}
	return source{}
}

// named sets a name off in a source's words.
func named(name string) string { return `"` + strings.ReplaceAll(name, `"`, "'") + `"` }

func (p Place) locate(value string) source {
	whole := p.whole()
	switch {
	case whole == source{}, p.Value == value:
		return whole
	case len(value) < shortestTraced:
		return source{}
	case p.Kind == "cookie":
		if decoded, err := url.PathUnescape(p.Value); err == nil && decoded != p.Value {
			whole.read, p.Value = "decodeURIComponent("+whole.read+")", decoded
		}
		if p.Value == value {
			return whole
		}
	}
	if p.Kind != "script" || p.Selector != "" {
		if path, found := findInJSON(p.Value, value); found {
			return source{fieldWords(path) + whole.words, "JSON.parse(" + whole.read + ")" + path}
		}
	}
	if pattern := patternFor(p.Value, value); pattern != "" {
		return source{whole.words, whole.read + ".match(/" + pattern + "/)[1]"}
	}
	return source{}
}

func fieldWords(path string) string {
	if path == "" {
		return ""
	}
	return "the field " + named(strings.TrimPrefix(path, ".")) + " of "
}

// findInJSON returns the JavaScript accessors, such as .user.token, that lead to value in a document.
func findInJSON(document, value string) (path string, found bool) {
	if document == quote(value) {
		return "", true
	}
	// The longest run that no encoder escapes rules most documents out quickly.
	runs := strings.FieldsFunc(value, func(c rune) bool { return c >= 0x80 || !isAlnum(byte(c)) })
	if len(runs) > 0 && !strings.Contains(document, slices.MaxFunc(runs, func(a, b string) int { return len(a) - len(b) })) {
		return "", false
	}
	return findValue(parseJSON(document), value, 0)
}

func findValue(within gjson.Result, value string, depth int) (path string, found bool) {
	if within.Type != gjson.JSON || depth == deepestSchema {
		return "", within.Str == value
	}
	within.ForEach(func(key, member gjson.Result) bool {
		if path, found = findValue(member, value, depth+1); found {
			path = accessor(key) + path
		}
		return !found
	})
	return path, found
}

var identifierPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z_$][\w$]*$`) })

func accessor(key gjson.Result) string {
	switch {
	case key.Type != gjson.String:
		return "[" + key.String() + "]"
	case identifierPattern().MatchString(key.Str):
		return "." + key.Str
	}
	return "[" + quote(key.Str) + "]"
}

// The name and the punctuation that lead up to a value, as in authToken: '
var leadPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([\w-]{1,40})([[:punct:] ]{1,8})$`) })

// patternFor returns a regular expression whose first match in text captures value. It only counts
// the punctuation, so that the pattern does not itself look like a secret being assigned.
func patternFor(text, value string) string {
	at := max(0, strings.Index(text, value))
	lead := leadPattern().FindStringSubmatch(text[max(0, at-50):at])
	if lead == nil {
		return ""
	}
	pattern := lead[1] + `\W{` + strconv.Itoa(len(lead[2])) + `}([\w.~+/=%:|-]+)`
	if match := regexp.MustCompile(pattern).FindStringSubmatch(text); match == nil || match[1] != value {
		return ""
	}
	return pattern
}
