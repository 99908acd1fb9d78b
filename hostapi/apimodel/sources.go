package apimodel

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sitehand/sitehand/hostapi/redact"
	"github.com/sitehand/sitehand/scripts/plugins/netlog"
)

// shortestTraced keeps a short value from being found by chance inside another.
const shortestTraced = 6

// source is where a value lives, in words and as JavaScript. The zero value is nowhere.
type source struct{ words, read string }

// Untraced is the Source of a credential that was found nowhere.
const Untraced = "its source was not found in the page, its storage or a recorded response."

func (t *Tracer) trace(c *netlog.Credential, values []string) {
	if c.In == netlog.InCookie {
		c.Source = t.cookieSource(c.Name)
		return
	}
	var kept, issued source
	for _, value := range values {
		found := t.find(value)
		if found.kept != (source{}) {
			kept, issued = found.kept, found.issued
			break
		}
		issued = cmp.Or(issued, found.issued)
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

// sources are where the page keeps a value, and the response that gave it out.
type sources struct{ kept, issued source }

func (t *Tracer) find(value string) sources {
	found, known := t.found[value]
	if known || value == "" || len(t.found) == mostTraced {
		return found
	}
	if found.kept = t.inPage(value); len(value) >= shortestTraced {
		found.issued = t.inResponse(value)
	}
	t.found[value] = found
	return found
}

func (t *Tracer) cookieSource(name string) string {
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

func (t *Tracer) inPage(value string) source {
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
func (t *Tracer) csrfByName() source {
	for _, place := range t.places {
		if isCSRF(place.Name) && redact.Secret(place.Name, place.Value) && place.Kind != "httpOnlyCookie" {
			found := place.whole()
			if place.Kind == "cookie" { // as axios and Angular read it
				found.read = "decodeURIComponent(" + found.read + ")"
			}
			return found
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

// inResponse finds the first response that gave out value. It can be read again if that call needs no secret itself.
func (t *Tracer) inResponse(value string) source {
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
