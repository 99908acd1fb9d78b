package apimodel

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/sitehand/sitehand/hostapi/redact"
	"github.com/sitehand/sitehand/scripts/plugins/netlog"
)

// Tracing reads every response, so it is done for this many credentials and this many values of each.
// Cookies are counted apart, since a site may have more of them than of all the rest.
const (
	mostCredentials = 60
	mostValues      = 3
	mostTraced      = 2 * mostCredentials * mostValues // with those in calls
)

// slot is a place in a request, with the value there.
type slot struct{ in, name, value string }

func slotsOf(e *netlog.Entry) (slots []slot) {
	add := func(in string, fields []field) {
		for _, f := range fields {
			slots = append(slots, slot{in, f.name, f.value})
		}
	}
	add(netlog.InHeader, ownHeaders(e))
	for cookie := range strings.SplitSeq(e.Request.Header("cookie"), ";") {
		if name, value, ok := strings.Cut(strings.TrimSpace(cookie), "="); ok {
			slots = append(slots, slot{netlog.InCookie, name, value})
		}
	}
	target, _ := parseURL(e.URL)
	add(netlog.InQuery, queryFields(target.RawQuery))
	add(netlog.InBody, formFields(e.Request.Header("content-type"), e.Request.Body))
	if len(e.Request.Body) <= longestCallBody {
		add(netlog.InBody, jsonStrings(nil, parseJSON(e.Request.Body), "", 0))
	}
	return slots
}

func jsonStrings(fields []field, value gjson.Result, path string, depth int) []field {
	if value.Type == gjson.String {
		return append(fields, field{name: path, value: value.Str})
	}
	if value.Type == gjson.JSON && depth < deepestSchema {
		value.ForEach(func(key, member gjson.Result) bool {
			fields = jsonStrings(fields, member, joinPath(path, key), depth+1)
			return true
		})
	}
	return fields
}

// secretSlots returns the slots of a redacted entry that held a secret, perhaps after one word such as Bearer.
func secretSlots(e *netlog.Entry) []slot {
	return slices.DeleteFunc(slotsOf(e), func(s slot) bool { return !s.isCredential() })
}

func (s slot) isCredential() bool {
	scheme, secret := strings.CutSuffix(s.value, redact.Marker)
	return secret && strings.IndexByte(scheme, ' ') == len(scheme)-1
}

type credentialKey struct{ origin, in, name, scheme string }

func keyOf(origin string, s slot) credentialKey {
	if s.in == netlog.InHeader {
		s.name = strings.ToLower(s.name)
	}
	return credentialKey{origin, s.in, s.name, strings.TrimSuffix(s.value, redact.Marker)}
}

// Tracer finds where the secrets that requests carry come from. Nothing that it gives out holds one.
type Tracer struct {
	// Credentials are the places in requests that hold a secret and nothing else.
	Credentials []netlog.Credential

	site       site // without a tracer
	raw, clean []netlog.Entry
	places     []Place
	redactor   *redact.Redactor
	indexes    map[credentialKey]int
	found      map[string]sources // by value
}

// NewTracer takes the same entries before and after redaction.
func NewTracer(pageURL string, raw, clean []netlog.Entry, places []Place, redactor *redact.Redactor) *Tracer {
	t := &Tracer{
		site: newSite(pageURL, nil), raw: raw, clean: clean, places: places, redactor: redactor,
		indexes: map[credentialKey]int{}, found: map[string]sources{},
	}
	values := map[credentialKey][]string{} // the latest first
	counts := map[bool]int{}               // by whether they are cookies
	for i := range slices.Backward(clean) {
		target, _ := parseURL(clean[i].URL)
		for _, s := range secretSlots(&clean[i]) {
			key := keyOf(originOf(target), s)
			known, seen := values[key]
			if !seen && counts[s.in == netlog.InCookie] == mostCredentials || len(known) == mostValues {
				continue
			}
			if !seen {
				counts[s.in == netlog.InCookie]++
				t.indexes[key] = len(t.Credentials)
				t.Credentials = append(t.Credentials, netlog.Credential{In: s.in, Name: s.name, Origin: key.origin, Scheme: key.scheme})
			}
			values[key] = append(known, strings.TrimPrefix(valueIn(&raw[i], s), key.scheme))
		}
	}
	for i := range t.Credentials {
		c := &t.Credentials[i]
		t.trace(c, slices.Compact(values[keyOf(c.Origin, slot{c.In, c.Name, c.Scheme})]))
		c.Source, c.Read = redactor.Text(c.Source), redactor.Text(c.Read)
	}
	return t
}

func (t *Tracer) credentialsOf(s *sample) (indexes []int) {
	for _, slot := range secretSlots(s.Entry) {
		if index, ok := t.indexes[keyOf(s.origin, slot)]; ok && !slices.Contains(indexes, index) {
			indexes = append(indexes, index)
		}
	}
	return indexes
}

func valueIn(raw *netlog.Entry, wanted slot) string {
	for _, s := range slotsOf(raw) {
		if s.in == wanted.in && s.name == wanted.name {
			return s.value
		}
	}
	return ""
}
