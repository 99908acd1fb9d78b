package traffic

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/sitehand/sitehand/hostapi/redact"
	"github.com/sitehand/sitehand/scripts/plugins/netlog"
)

// Count is the number of requests in the buffer.
func (r *Recorder) Count() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	count := len(r.buffer.ended) - r.buffer.twins.pairs
	for _, x := range r.open {
		// A pair counts once if either of it is shown.
		if !x.foreign || x.twin != nil && (!x.twin.foreign || x.byServiceWorker()) {
			count++
		}
	}
	return count
}

// stored returns the buffer's requests, those that are open last. It needs the lock.
func (r *Recorder) stored() []*exchange {
	return slices.DeleteFunc(slices.Concat(r.buffer.ended, r.openInOrder()), func(x *exchange) bool {
		return x.foreign || x.byServiceWorker() && x.shownTwin() != nil
	})
}

// openInOrder needs the lock.
func (r *Recorder) openInOrder() []*exchange {
	return slices.SortedFunc(maps.Values(r.open), func(a, b *exchange) int { return a.Started.Compare(b.Started) })
}

// snapshot is the buffer at one moment. Making an entry costs far more than this, so each reader makes only those it needs.
type snapshot struct {
	stored   []*exchange
	gaps     []string
	assets   int
	redactor *redact.Redactor
}

// snapshot needs the lock.
func (r *Recorder) snapshot() snapshot {
	counts := *r.buffer
	counts.foreignHosts = maps.Clone(counts.foreignHosts)
	for _, x := range r.openInOrder() {
		if x.foreign && x.kind == netlog.WebSocket {
			counts.countForeign(x)
		}
	}
	stored := r.stored()
	return snapshot{stored, counts.gaps(stored), r.buffer.assets, r.redactor}
}

// entry is not yet redacted. It needs the recorder's lock.
func (x *exchange) entry() netlog.Entry {
	e := x.outline()
	took, _ := x.duration()
	e.DurationMs, e.Frame = int(took/time.Millisecond), x.frame
	e.Request.Headers = x.Headers()
	if response := x.Response(); response != nil {
		e.MimeType, e.Response.Headers = response.MimeType, response.Headers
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
	if twin := x.shownTwin(); twin != nil {
		e.Worker, e.Request.Headers = cmp.Or(twin.target.URL, twin.documentURL), headers(twin.Headers()).over(e.Request.Headers)
		if response := twin.Response(); response != nil {
			e.Response.Headers = headers(e.Response.Headers).over(response.Headers)
		}
	}
	return e
}

// outline is the part of an entry that a filter looks at. It needs the recorder's lock.
func (x *exchange) outline() netlog.Entry {
	e := netlog.Entry{
		ID: x.ID, Start: x.Started.UnixMilli(), Type: x.kind, Method: x.Method, URL: x.url(), Status: x.status(),
		Failed: x.Failure(), Request: x.request, Response: x.responseSoFar(), Messages: slices.Clone(x.messages),
	}
	if e.Failed == aborted && e.Response.HasBody && !e.Response.Partial {
		e.Failed = ""
	}
	return e
}

// url needs the recorder's lock.
func (x *exchange) url() string { return cmp.Or(x.address, x.URL) }
