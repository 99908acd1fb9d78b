package traffic

import (
	"context"
	"strings"
	"sync"
	"time"

	"github.com/sitehand/sitehand/hostapi/page"
)

const (
	// A request that takes longer is a long poll or a download, and no longer keeps the page busy.
	longestWait = 4 * time.Second
	// A script's response that is still open after this is a stream, or one that the script never reads.
	longestTransfer = time.Second
	// A request that repeats itself after a pause, this many times in a row, is polling.
	pollRepeats = 2
	pollPause   = 20 * time.Millisecond
	pollsKept   = 1024
)

// Watcher follows the requests that a page starts while it is open. Any number may be open on a page.
type Watcher struct {
	monitor *monitor
	close   func()

	mu         sync.Mutex
	busyUntil  map[*Request]time.Time
	lastActive time.Time
	polls      map[string]*poll
}

// poll is the history of the requests that differ only in their digits.
type poll struct {
	last    *Request
	repeats int
}

// Watch returns once the browser reports the page's requests. The listener may be nil, and must not block.
func Watch(ctx context.Context, p *page.Page, listener func(Event)) (*Watcher, error) {
	m := monitorOf(p)
	w := &Watcher{monitor: m, busyUntil: map[*Request]time.Time{}, lastActive: time.Now(), polls: map[string]*poll{}}
	opened := time.Now()
	stop := m.listeners.Add(func(e Event) {
		if e.Request.Started.Before(opened) {
			return
		}
		if w.observe(e); listener == nil {
			return
		}
		if e.Stage == Sent && e.Request.PostData == "" && e.postData != "" { // another watcher may be reading it
			e.Request.PostData = e.postData
		}
		listener(e)
	})
	w.close = sync.OnceFunc(func() {
		stop()
		m.release()
	})
	m.acquire()
	if err := m.ready(ctx); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

// Close may be called more than once.
func (w *Watcher) Close() { w.close() }

func (w *Watcher) observe(e Event) {
	r, now := e.Request, time.Now()
	w.mu.Lock()
	defer w.mu.Unlock()
	if _, counted := w.busyUntil[r]; !counted && (e.Stage != Sent || isEndless(r) || w.isPolling(r, e.postData)) {
		return
	}
	w.lastActive = now
	switch {
	case e.Stage == Sent:
		w.busyUntil[r] = now.Add(longestWait)
	case e.Stage != Answered || isStream(r.Response().MimeType):
		delete(w.busyUntil, r)
	case r.Type == "fetch" || r.Type == "xhr":
		w.busyUntil[r] = now.Add(longestTransfer)
	}
}

func isEndless(r *Request) bool {
	return r.Type == "eventsource" || r.Type == "websocket" || r.Type == "media" || r.Type == "ping"
}

func isStream(mimeType string) bool {
	return mimeType == "text/event-stream" || strings.HasSuffix(mimeType, "ndjson") || strings.Contains(mimeType, "stream+json") || mimeType == "multipart/x-mixed-replace"
}

func (w *Watcher) isPolling(r *Request, postData string) bool {
	key := r.Method + withoutDigits(r.URL) + withoutDigits(postData)
	history := w.polls[key]
	if history == nil {
		if len(w.polls) == pollsKept {
			clear(w.polls)
		}
		w.polls[key] = &poll{last: r}
		return false
	}
	// A page that loads items one after another does not pause between starting them and the last one's end.
	took, _ := history.last.duration()
	interval := time.Duration((r.timestamp - history.last.timestamp) * float64(time.Second))
	if history.repeats++; interval-took < pollPause && took < longestTransfer {
		history.repeats = 0
	}
	history.last = r
	return history.repeats >= pollRepeats
}

func withoutDigits(text string) string {
	return strings.Map(func(c rune) rune {
		if c >= '0' && c <= '9' {
			return -1
		}
		return c
	}, text[:min(len(text), 512)])
}

// quietAt says when the page will have been quiet for calm, unless something happens first.
func (w *Watcher) quietAt(calm time.Duration) time.Time {
	w.mu.Lock()
	defer w.mu.Unlock()
	at := w.lastActive.Add(calm)
	for _, until := range w.busyUntil {
		if until.After(at) {
			at = until
		}
	}
	return at
}

// Quiet waits until nothing is in flight, and nothing has been for calm. Streams, sockets, beacons and polling
// do not count. Give it a deadline: some pages are never quiet.
func (w *Watcher) Quiet(ctx context.Context, calm time.Duration) error {
	ctx, done := w.monitor.page.Guard(ctx)
	defer done()
	for {
		changed := w.monitor.changed.Next()
		at := w.quietAt(calm)
		if !at.After(time.Now()) {
			return nil
		}
		select {
		case <-changed:
		case <-time.After(time.Until(at)):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}
