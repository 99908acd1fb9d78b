package traffic

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/sitehand/sitehand/hostapi/redact"
	"github.com/sitehand/sitehand/scripts/plugins/netlog"
)

// snapshot is the buffer at one moment, not yet redacted.
type snapshot struct {
	entries  []netlog.Entry
	gaps     []string
	assets   int
	redactor *redact.Redactor
}

func (r *Recorder) snapshot() snapshot {
	r.mu.Lock()
	defer r.mu.Unlock()
	all, counts := slices.Clone(r.buffer.ended), *r.buffer
	counts.foreignHosts = maps.Clone(counts.foreignHosts)
	for _, x := range r.openInOrder() {
		if !x.foreign {
			all = append(all, x)
		} else if x.kind == netlog.WebSocket {
			counts.countForeign(x)
		}
	}
	passed := passedOn(all)
	s := snapshot{entries: make([]netlog.Entry, 0, len(all)), assets: r.buffer.assets, redactor: r.redactor}
	for _, x := range all {
		other := passed[x]
		if other != nil && x.target.Type == "service_worker" {
			continue
		}
		e := x.entry()
		if other != nil {
			onTheWire := other.entry()
			e.Worker = onTheWire.Worker
			e.Request.Headers = headers(onTheWire.Request.Headers).over(e.Request.Headers)
			e.Response.Headers = headers(e.Response.Headers).over(onTheWire.Response.Headers)
		}
		s.entries = append(s.entries, e)
	}
	s.gaps = counts.gaps(s.entries)
	return s
}

// openInOrder needs the lock.
func (r *Recorder) openInOrder() []*exchange {
	return slices.SortedFunc(maps.Values(r.open), func(a, b *exchange) int { return a.Started.Compare(b.Started) })
}

// passedOn pairs each request that a service worker passed on with the worker's own, in both directions.
// They are one request: the page's has the trigger, and the worker's the headers that were sent.
func passedOn(all []*exchange) map[*exchange]*exchange {
	own := map[string][]*exchange{}
	for _, x := range all {
		if x.target.Type == "service_worker" {
			own[x.Method+x.URL] = append(own[x.Method+x.URL], x)
		}
	}
	pairs := map[*exchange]*exchange{}
	for _, x := range all {
		if len(own) == 0 || x.target.Type == "service_worker" {
			continue
		}
		key := x.Method + x.URL
		if response := x.Response(); response != nil && !response.FromServiceWorker {
			continue
		}
		if i := slices.IndexFunc(own[key], func(o *exchange) bool { return o.Started.Sub(x.Started).Abs() < settlePatience }); i >= 0 {
			pairs[x], pairs[own[key][i]] = own[key][i], x
			own[key] = own[key][i+1:]
		}
	}
	return pairs
}

// entry needs the recorder's lock.
func (x *exchange) entry() netlog.Entry {
	took, _ := x.duration()
	e := netlog.Entry{
		ID: x.ID, Start: x.Started.UnixMilli(), DurationMs: int(took / time.Millisecond), Type: x.kind, Method: x.Method, URL: x.url(),
		Frame: x.frame, Failed: x.Failure(), Request: x.request, Response: x.responseSoFar(), Messages: slices.Clone(x.messages),
	}
	if e.Failed == aborted && e.Response.HasBody && !e.Response.Partial {
		e.Failed = ""
	}
	e.Request.Headers = x.Headers()
	if response := x.Response(); response != nil {
		e.Status, e.MimeType, e.Response.Headers = response.Status, response.MimeType, response.Headers
	}
	if !x.target.IsFrame() {
		e.Worker = cmp.Or(x.target.URL, x.documentURL)
	}
	first := x
	for ; first.previous != nil; first = first.previous {
		e.RedirectedFrom = x.previous.ID
	}
	if first.trigger != nil {
		e.Trigger = new(*first.trigger)
	}
	return e
}

// url needs the recorder's lock.
func (x *exchange) url() string { return cmp.Or(x.address, x.URL) }
