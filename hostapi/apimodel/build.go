// Package apimodel infers a site's API from recorded traffic: its endpoints, their schemas, where
// their credentials come from, and a call for each that can be pasted into the tab.
package apimodel

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/sitehand/sitehand/scripts/plugins/netlog"
)

// mostListed bounds an endpoint's triggers, frames and failures.
const mostListed = 8

// sample is one call of one operation. A batch makes several out of one entry.
type sample struct {
	*netlog.Entry
	index             int // of the entry
	url               *url.URL
	origin            string
	segments          []segment
	operation         string
	request, response string // the bodies, or this operation's part of them
}

// Endpoints groups redacted entries, busiest first. Without a tracer, their calls keep the marker for each credential.
func Endpoints(pageURL string, entries []netlog.Entry, tracer *Tracer) []netlog.Endpoint {
	samples := samplesOf(entries)
	findVariableSegments(samples)
	groups := groupBy(samples, func(s *sample) string {
		return s.Method + " " + s.origin + template(s.segments) + " " + s.operation
	})
	slices.SortStableFunc(groups, func(a, b []*sample) int { return len(b) - len(a) })

	site := newSite(pageURL, tracer)
	endpoints := make([]netlog.Endpoint, len(groups))
	names, titles := uniqueNames{}, uniqueNames{}
	for i, group := range groups {
		e := site.endpoint(group)
		e.Name, e.Title = names.take(e.Name, "_"), titles.take(e.Title, " ")
		endpoints[i] = e
	}
	return endpoints
}

func samplesOf(entries []netlog.Entry) (samples []*sample) {
	for i := range entries {
		entry := &entries[i]
		parsed, ok := parseURL(entry.URL)
		if !ok || entry.Type == netlog.Document {
			continue
		}
		whole := sample{Entry: entry, index: i, url: parsed, origin: originOf(parsed), request: entry.Request.Body, response: entry.Response.Body}
		for _, s := range splitOperations(whole) {
			s.segments = segmentsOf(parsed.Opaque)
			samples = append(samples, &s)
		}
	}
	return samples
}

// parseURL splits what a browser sent, which net/url may refuse for a stray "%" or a marker.
// The path, as it was written, is in Opaque.
func parseURL(raw string) (*url.URL, bool) {
	raw, _, _ = strings.Cut(raw, "#")
	raw, query, _ := strings.Cut(raw, "?")
	scheme, rest, ok := strings.Cut(raw, "://")
	host, path, _ := strings.Cut(rest, "/")
	host = host[strings.LastIndexByte(host, '@')+1:]
	return &url.URL{Scheme: scheme, Host: host, Opaque: "/" + path, RawQuery: query}, ok
}

func originOf(u *url.URL) string { return u.Scheme + "://" + u.Host }

// groupBy keeps the order in which keys first appear.
func groupBy[Item any, Key comparable](items []Item, keyOf func(Item) Key) (groups [][]Item) {
	index := map[Key]int{}
	for _, item := range items {
		key := keyOf(item)
		i, seen := index[key]
		if !seen {
			i, index[key] = len(groups), len(groups)
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], item)
	}
	return groups
}

// site is what all endpoints share.
type site struct {
	origin, host string
	tracer       *Tracer // may be nil
}

func newSite(pageURL string, tracer *Tracer) site {
	page, _ := parseURL(pageURL)
	return site{originOf(page), page.Host, tracer}
}

func (s site) endpoint(samples []*sample) netlog.Endpoint {
	first := samples[0]
	e := netlog.Endpoint{
		Method: first.Method, Origin: first.origin, Path: template(first.segments), Operation: first.operation,
		Calls: len(samples), Parameters: parameters(samples),
	}
	host := first.url.Host
	if host == s.host {
		host = ""
	}
	e.Title = strings.Join(slices.DeleteFunc([]string{e.Method, e.Path, e.Operation, host}, isZero), " ")
	e.Name = identifier(e)
	for _, call := range samples {
		e.Types = addDistinct(e.Types, call.Type)
		e.Frames = addDistinct(e.Frames, call.Frame)
		e.Failures = addDistinct(e.Failures, call.Failed)
		if call.Trigger != nil {
			e.Triggers = addDistinct(e.Triggers, *call.Trigger)
		}
	}
	e.Request = payloadOf(samples, requestBody)
	for _, group := range groupBy(samples, func(call *sample) int { return call.Status }) {
		if status := group[0].Status; status != 0 {
			e.Responses = append(e.Responses, netlog.Response{Status: status, Calls: len(group), Payload: payloadOf(group, responseBody)})
		}
	}
	slices.SortFunc(e.Responses, func(a, b netlog.Response) int { return a.Status - b.Status })

	best := bestSample(samples)
	e.Call = s.call(best)
	if s.tracer != nil {
		e.Credentials = s.tracer.credentialsOf(best)
	}
	return e
}

// bestSample is the latest call that succeeded: it is the likeliest to have been signed in.
func bestSample(samples []*sample) *sample {
	for _, call := range slices.Backward(samples) {
		if call.Status > 0 && call.Status < 400 {
			return call
		}
	}
	return samples[len(samples)-1]
}

func isZero[T comparable](value T) bool { return value == *new(T) }

func addDistinct[T comparable](list []T, item T) []T {
	if isZero(item) || len(list) == mostListed || slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// identifier names GET /api/orders/{id} GetApiOrdersById, and an operation after itself.
func identifier(e netlog.Endpoint) string {
	name := pascalCase(e.Operation)
	if name == "" || name[0] <= '9' {
		name = pascalCase(strings.ToLower(e.Method)) + cmp.Or(pascalCase(strings.ReplaceAll(e.Path, "{", " by ")+" "+name), "Root")
	}
	if name[0] <= '9' {
		name = "Call" + name
	}
	return name[:min(len(name), 80)]
}

func pascalCase(text string) string {
	var name strings.Builder
	for word := range strings.FieldsFuncSeq(text, func(c rune) bool { return c >= 0x80 || !isAlnum(byte(c)) }) {
		name.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	return name.String()
}

func isDigit(c byte) bool { return c-'0' < 10 }
func isAlnum(c byte) bool { return (c|0x20)-'a' < 26 || isDigit(c) }

// uniqueNames numbers a name from its second use on.
type uniqueNames map[string]int

func (u uniqueNames) take(name, separator string) string {
	if u[name]++; u[name] == 1 {
		return name
	}
	return u.take(name+separator+strconv.Itoa(u[name]), separator)
}
