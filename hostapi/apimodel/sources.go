package apimodel

import (
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/sitehand/sitehand/hostapi/redact"
	"github.com/sitehand/sitehand/scripts/plugins/netlog"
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

// shortestTraced keeps a short value from being found by chance inside another.
const shortestTraced = 6

type tracer struct {
	site       site
	raw, clean []netlog.Entry
	places     []Place
}

// source is where a value lives, in words and as JavaScript. The zero value is nowhere.
type source struct{ words, read string }

// Untraced is the Source of a credential that was found nowhere.
const Untraced = "its source was not found in the page, its storage or a recorded response."

func (t tracer) trace(c *netlog.Credential, values []string) {
	if c.In == netlog.InCookie {
		c.Source = t.cookieSource(c.Name)
		return
	}
	var kept, issued source
	for _, value := range values {
		if kept == (source{}) && value != "" {
			kept = t.inPage(value)
		}
		if issued == (source{}) && len(value) >= shortestTraced {
			issued = t.inResponse(value)
		}
	}
	if kept == (source{}) && issued.read == "" && isCSRF(c.Name) {
		kept = t.csrfByName()
	}
	switch {
	case kept.words != "" && issued.words != "":
		c.Source, c.Read = "comes from "+issued.words+", and is kept in "+kept.words+".", kept.read
	case kept.words != "" || issued.words != "":
		c.Source, c.Read = "comes from "+kept.words+issued.words+".", kept.read+issued.read
	case strings.Contains(strings.ToLower(c.Name), "pass"):
		c.Source = "typed by the user."
	default:
		c.Source = Untraced
	}
}

func (t tracer) cookieSource(name string) string {
	words := "the browser sends it by itself"
	if slices.ContainsFunc(t.places, func(p Place) bool { return p.Kind == "httpOnlyCookie" && p.Name == name }) {
		words += ", and scripts cannot read it (HttpOnly)"
	}
	for i := range slices.Backward(t.clean) {
		if strings.Contains("\n"+t.clean[i].Response.Header("set-cookie"), "\n"+name+"=") {
			return words + ". It is set by " + responseWords(&t.clean[i]) + "."
		}
	}
	return words + "."
}

func (t tracer) inPage(value string) source {
	for _, place := range t.places {
		if found := place.locate(value); found != (source{}) {
			return found
		}
	}
	return source{}
}

func isCSRF(name string) bool {
	name = strings.ToLower(name)
	return strings.Contains(name, "csrf") || strings.Contains(name, "xsrf") || name == "authenticity_token"
}

// csrfByName serves sites that give each page a new token, so that the recorded one is gone.
func (t tracer) csrfByName() source {
	for _, place := range t.places {
		if isCSRF(place.Name) && redact.Secret(place.Name, place.Value) && place.Kind != "httpOnlyCookie" {
			return place.whole()
		}
	}
	for _, place := range t.places {
		if match := csrfAssignment().FindStringSubmatch(place.Value); match != nil {
			return place.locate(match[1])
		}
	}
	return source{}
}

var csrfAssignment = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)[cx]srf[\w-]*["']?\s*[:=]\s*["']([^"'\s]{8,})["']`)
})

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

// inResponse finds the first response that gave out value. It can be read again if that call needs no secret itself.
func (t tracer) inResponse(value string) source {
	for i := range t.raw {
		var found source
		response := &t.raw[i].Response
		if path, ok := findInJSON(response.Body, value); ok {
			found = source{fieldWords(path), ".then((response) => response.json()))" + path}
		} else if at := slices.IndexFunc(response.Headers, func(h netlog.Header) bool { return h.Value == value }); at >= 0 {
			name := response.Headers[at].Name
			found = source{"the header " + named(name) + " of ", ").headers.get(" + quote(name) + ")"}
		} else {
			continue
		}
		found.words += responseWords(&t.clean[i])
		if samples := samplesOf(t.clean[i : i+1]); len(samples) == 1 {
			if call := t.site.call(samples[0]); strings.HasPrefix(call, "await fetch") && !strings.Contains(call, redact.Marker) && canRepeat(samples[0]) {
				return source{found.words, "(" + oneLine(call) + found.read}
			}
		}
		return source{words: found.words}
	}
	return source{}
}

// canRepeat keeps a pasted call from also placing the order whose response happened to carry a token.
func canRepeat(s *sample) bool {
	return s.Method == http.MethodGet || s.request == "" && redact.SecretName(strings.TrimSuffix(s.url.Opaque, "/refresh"))
}

func oneLine(code string) string {
	var out strings.Builder
	for line := range strings.Lines(code) {
		out.WriteString(strings.TrimSpace(line) + " ")
	}
	return strings.TrimSpace(out.String())
}

func responseWords(e *netlog.Entry) string {
	target, _ := parseURL(e.URL)
	return "the response to " + named(e.Method+" "+target.Opaque)
}
