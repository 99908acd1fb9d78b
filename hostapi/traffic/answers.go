package traffic

import (
	"maps"
	"slices"

	"github.com/sitehand/sitehand/scripts/plugins/netlog"
)

const mostWorkerAnswers = 1000

// workerAnswers are the responses that a service worker gave in the server's place, and that may be out of date.
type workerAnswers struct {
	byURL map[string]*Request
	// note says what became of a load for which the worker had an old build.
	note string
}

// noteSource needs the lock.
func (r *Recorder) noteSource(request *Request) {
	if request.Type == netlog.Document && request.FrameID == r.page.Main().ID {
		r.document = request
	}
	answers := &r.buffer.answers
	if source := request.workerSource(); source == "" || source == "network" || len(answers.byURL) == mostWorkerAnswers {
		return
	}
	if request.isOfBuild() || request.Type == netlog.XHR || request.Type == netlog.Fetch {
		if answers.byURL == nil {
			answers.byURL = map[string]*Request{}
		}
		answers.byURL[request.URL] = request
	}
}

func (r *Request) isOfBuild() bool {
	return r.Type == netlog.Document || r.Type == "script" || r.Type == "stylesheet"
}

// isCopyOfBuild leaves out what a worker's own code made, which the server's answer need not equal.
func (r *Request) isCopyOfBuild() bool { return r.isOfBuild() && r.workerSource() != "fallback-code" }

func (a workerAnswers) gaps() (gaps []string) {
	if a.note != "" {
		gaps = append(gaps, a.note)
	}
	if len(a.byURL) > 0 {
		gaps = append(gaps, "The site's service worker answered these without the server, so they may be out of date: "+
			some(slices.Sorted(maps.Keys(a.byURL))))
	}
	return gaps
}

// WorkerGaps are the gaps that a service worker has left in the recording, redacted.
func (r *Recorder) WorkerGaps() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	gaps := r.buffer.answers.gaps()
	for i, gap := range gaps {
		gaps[i] = r.redactor.Text(gap)
	}
	return gaps
}
