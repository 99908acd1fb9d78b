package traffic

import (
	"context"
	"time"
)

// Quiet is Watcher.Quiet for a page that is being recorded. It also waits for the requests already under way.
func (r *Recorder) Quiet(ctx context.Context, calm time.Duration) error {
	w, err := Watch(ctx, r.page, nil)
	if err != nil {
		return err
	}
	defer w.Close()
	defer r.monitor.listeners.Add(func(e Event) {
		if e.Stage != Sent {
			w.observe(e)
		}
	})()
	w.adopt(r.monitor.underWay())
	return w.Quiet(ctx, calm)
}

func (m *monitor) underWay() (requests []*Request) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, c := range m.open {
		if request := c.last(); request != nil {
			requests = append(requests, request)
		}
	}
	return requests
}

// adopt counts requests that began before the watch.
func (w *Watcher) adopt(requests []*Request) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, r := range requests {
		response := r.Response()
		if _, ended := r.duration(); !ended && !isEndless(r) && (response == nil || !isStream(response.MimeType)) {
			w.busyUntil[r] = r.Started.Add(longestWait)
		}
	}
}
