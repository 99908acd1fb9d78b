package traffic

import (
	"github.com/sitehand/sitehand/hostapi/redact"
	"github.com/sitehand/sitehand/scripts/plugins/netlog"
)

// onEvent takes a request through its stages, into the buffer or out of scope.
func (r *Recorder) onEvent(e Event) {
	if e.Stage == Sent {
		r.begin(e)
		return
	}
	r.mu.Lock()
	x, redactor := r.open[e.Request.chain.id], r.redactor
	if e.Stage == Answered {
		r.noteSource(e.Request)
	}
	r.mu.Unlock()
	switch {
	case x == nil || x.Request != e.Request:
		if e.Stage == Answered && e.Request.Type == "document" {
			learnHeaders(redactor, e.Request)
		}
	case e.Stage == Answered:
		r.answer(x)
	default:
		r.end(x, learnHeaders(redactor, e.Request))
	}
}

// learnHeaders also says how long they are, with the address.
func learnHeaders(redactor *redact.Redactor, request *Request) (size int) {
	redactor.URL(request.URL)
	all := request.Headers()
	if response := request.Response(); response != nil {
		all = append(all, response.Headers...)
	}
	for _, header := range all {
		redactor.Header(header.Name, header.Value)
		size += len(header.Name) + len(header.Value)
	}
	return size + len(request.URL)
}

func (r *Recorder) begin(e Event) {
	request, pageURL := e.Request, r.page.URL()
	frame := request.documentURL
	if f := r.page.Frame(request.FrameID); f != nil && request.Type != "document" {
		frame = f.URL()
	} else if request.Type == "websocket" {
		frame = request.target.URL
	}
	r.mu.Lock()
	x := &exchange{Request: request, kind: entryType(request, r.submitted[request.URL]), previous: r.buffer.hopBefore(request)}
	if x.previous != nil && x.kind == "" {
		x.kind = netlog.Document
	}
	if x.kind == "" || r.open == nil {
		r.buffer.assets++
		r.mu.Unlock()
		return
	}
	site := siteOf(request.URL)
	x.foreign = x.previous == nil && request.Type != "document" && site != siteOf(pageURL) && site != siteOf(frame) &&
		site != siteOf(request.documentURL) && !isJSON(request.headers.get("content-type"))
	pageOrigin, _ := splitOrigin(pageURL)
	if origin, host := splitOrigin(frame); origin != pageOrigin && host != "" && request.target.IsFrame() &&
		request.FrameID != r.page.Main().ID && (request.FrameID != "" || request.target.Type == "iframe") {
		x.frame = frame
	}
	if request.target.Type == "shared_worker" {
		r.buffer.noteBlindSpot("The browser does not report the Cookie and Set-Cookie headers of the shared worker " + request.target.URL)
	}
	if earlier := r.open[request.chain.id]; earlier != nil && earlier.joined { // An event source connects again.
		r.buffer.add(earlier)
	}
	r.open[request.chain.id] = x
	r.buffer.twins.join(x)
	r.mu.Unlock()
	r.keepPostData(x, e)
	if request.Type != "document" {
		r.blame(x, request.stack)
	}
}

func (r *Recorder) answer(x *exchange) {
	response := x.Response()
	r.mu.Lock()
	x.foreign = x.foreign && !isJSON(response.MimeType) && !isStream(response.MimeType)
	unwanted := x.foreign && x.kind != netlog.WebSocket || x.byServiceWorker() && isAsset(response.MimeType)
	if unwanted {
		r.skip(x)
	} else if !x.byServiceWorker() && !response.FromServiceWorker {
		r.buffer.twins.leave(x)
	}
	r.mu.Unlock()
	if x.Type == "document" { // By now the page has surely reported the click that led here.
		r.blame(x, nil)
	}
	if !unwanted {
		r.tapIfStream(x, response)
	}
}

// skip needs the lock.
func (r *Recorder) skip(x *exchange) {
	delete(r.open, x.chain.id)
	r.buffer.skip(x)
}

func (r *Recorder) end(x *exchange, headerBytes int) {
	r.mu.Lock()
	x.headerBytes = headerBytes
	if x.foreign {
		r.skip(x)
		r.mu.Unlock()
		return
	}
	delete(r.open, x.chain.id)
	r.buffer.add(x)
	r.mu.Unlock()
	r.collectBody(x)
}
