package inject

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/cdproto/runtime"

	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/hostapi/traffic"
	"github.com/sitehand/sitehand/internal/notify"
)

const (
	maxRequests = 100
	// requestPatience is how long a reply waits for the requests that a script has left under way.
	requestPatience = 2 * time.Second
	// transferPatience is shorter, since a response that nobody reads may never end.
	transferPatience = 200 * time.Millisecond
)

// Report is what one script did, apart from what the page did meanwhile.
type Report struct {
	Logs     []string  `json:"logs"`
	Errors   []string  `json:"errors"`
	Requests []Request `json:"requests"`
}

// AddRequest lists a request, if there is room.
func (r *Report) AddRequest(request Request) {
	if len(r.Requests) < maxRequests {
		r.Requests = append(r.Requests, request)
	}
}

// Request has neither a status nor a failure while it is under way.
type Request struct {
	Method  string `json:"method"`
	URL     string `json:"url"`
	Status  int    `json:"status,omitzero"`
	Failure string `json:"failure,omitzero"`
}

// Watcher builds the Report of a delivery, from the stacks that the browser gives with each event.
type Watcher struct {
	delivery *Delivery
	page     *page.Page
	stop     func()
	changed  notify.Signal

	mu       sync.Mutex
	report   Report
	log      Log
	requests []*traffic.Request
	stages   map[*traffic.Request]traffic.Stage
}

// Watch starts a report.
func (d *Delivery) Watch(ctx context.Context, p *page.Page) (*Watcher, error) {
	w := &Watcher{delivery: d, page: p, stages: map[*traffic.Request]traffic.Stage{}}
	requests, err := traffic.Watch(ctx, p, w.onRequest)
	if err != nil {
		return nil, err
	}
	stopListening := p.Listen(w.onPageEvent)
	w.stop = func() {
		stopListening()
		requests.Close()
	}
	return w, nil
}

func (w *Watcher) onPageEvent(event page.Event) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.log.full {
		return
	}
	switch event := event.(type) {
	case page.Console:
		// The browser's complaints about the launcher, as about a style that it then adds another way, would mislead.
		if event.URL != w.delivery.url || event.Args == nil && !w.delivery.hasLine(int(event.Line)) {
			return
		}
		level := event.Type
		if level == "warning" {
			level = "warn"
		}
		if line, ok := w.log.Admit("[" + level + "] " + event.Text); ok {
			w.report.Logs = append(w.report.Logs, line)
		}
	case page.Uncaught:
		if event.Details.URL != w.delivery.url && !w.isIn(event.Details.StackTrace) {
			return
		}
		if line, ok := w.log.Admit(w.delivery.describe(event.Details)); ok {
			w.report.Errors = append(w.report.Errors, line)
		}
	}
}

func (w *Watcher) isIn(stack *runtime.StackTrace) bool {
	return stack != nil && (w.isIn(stack.Parent) ||
		slices.ContainsFunc(stack.CallFrames, func(frame *runtime.CallFrame) bool { return frame.URL == w.delivery.url }))
}

func (w *Watcher) onRequest(event traffic.Event) {
	w.mu.Lock()
	defer w.mu.Unlock()
	request := event.Request
	if event.Stage == traffic.Sent && len(w.requests) < maxRequests && w.isIn(request.Stack()) {
		w.requests = append(w.requests, request)
	} else if _, own := w.stages[request]; !own {
		return
	}
	w.stages[request] = event.Stage
	w.changed.Wake()
}

// Settle gives the script's requests a moment to end, and its handlers the turn after that.
func (w *Watcher) Settle(ctx context.Context) {
	patient, cancel := context.WithTimeout(ctx, requestPatience)
	defer cancel()
	for {
		changed := w.changed.Next()
		if w.page.Main().Call(ctx, "afterQueuedTasks", nil) != nil || patient.Err() != nil {
			return
		}
		var enough <-chan time.Time
		switch w.earliestStage() {
		case traffic.Sent:
		case traffic.Answered:
			enough = time.After(transferPatience)
		default:
			enough = time.After(0)
		}
		select {
		case <-changed:
			continue // even if there has been enough time, since its handlers have not had their turn
		default:
		}
		select {
		case <-changed:
		case <-enough:
			return
		case <-patient.Done():
			return
		}
	}
}

func (w *Watcher) earliestStage() traffic.Stage {
	w.mu.Lock()
	defer w.mu.Unlock()
	earliest := traffic.Finished
	for _, stage := range w.stages {
		earliest = min(earliest, stage)
	}
	return earliest
}

// Stop ends the report.
func (w *Watcher) Stop() Report {
	w.mu.Lock()
	report, requests := w.report, w.requests
	w.mu.Unlock()
	for _, request := range requests {
		sent := Request{Method: request.Method, URL: request.URL, Failure: request.Failure()}
		if response := request.Response(); response != nil {
			sent.Status = response.Status
		}
		report.AddRequest(sent)
	}
	w.stop()
	return report
}
