package traffic

import (
	"bytes"
	"encoding/json"
	"net/http"
	"strconv"
	"time"
	"unicode/utf8"

	cdptypes "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/scripts/plugins/netlog"
)

const (
	longestBodyChars = 5_000_000
	// A response of unknown length that has brought so little in this time is taken for a stream.
	trickleTime  = 20 * time.Millisecond
	trickleBytes = 64 << 10
)

var dataReceived = cdptypes.Event[dataEvent]{Method: network.DataReceived.Method}

type dataEvent struct {
	RequestID  network.RequestID `json:"requestId"`
	DataLength int               `json:"dataLength"`
	Data       []byte            `json:"data"`
}

// stream is the bytes of a response that is read as it arrives. They are decoded only when they are
// asked for, because a chunk may end inside a character.
type stream struct {
	data []byte
	full bool
}

// tapIfStream is for a response that has just begun. The browser forgets the body of one that breaks off.
func (r *Recorder) tapIfStream(x *exchange, response *Response) {
	switch {
	case isStream(response.MimeType):
		r.tap(x, largestBody)
	case x.kind != netlog.WebSocket && x.Type != "document" && response.Headers.get("content-length") == "":
		time.AfterFunc(trickleTime, func() { r.tap(x, trickleBytes) })
	}
}

// tap has the browser pass on what it has of an open response, and each chunk from then on.
// It leaves one alone that has brought more than limit bytes.
func (r *Recorder) tap(x *exchange, limit int) {
	var wanted bool
	r.locked(func() {
		if wanted = r.open[x.chain.id] == x && x.stream == nil && x.response.Chars <= limit; wanted {
			x.stream = &stream{}
		}
	})
	if !wanted {
		return
	}
	paid := r.owed.add()
	cdp.Then(x.session(), network.StreamResourceContent, network.StreamResourceContentParams{RequestID: x.chain.id},
		func(result network.StreamResourceContentResult, err error) {
			defer paid()
			if err == nil {
				r.locked(func() { r.extend(x, result.BufferedData) })
				return
			}
			r.locked(func() { x.stream = nil })
			if _, ended := x.duration(); ended && isStream(x.Response().MimeType) { // It ended before the browser saw the command.
				r.collectBody(x)
			}
		})
}

// untap needs the lock.
func (r *Recorder) untap(x *exchange) {
	if x.stream != nil && !x.dropped {
		r.buffer.release(x, len(x.stream.data))
	}
	x.stream = nil
}

// extend needs the lock.
func (r *Recorder) extend(x *exchange, data []byte) {
	r.redactor.Text(string(data[:bytes.LastIndexByte(data, '\n')+1])) // whole lines, so that it learns no half of a secret
	if s := x.stream; s != nil && !s.full {
		room := min(len(data), longestBodyChars-len(s.data))
		if s.full = !r.buffer.reserve(x, room); !s.full {
			s.data, s.full = append(s.data, data[:room]...), room < len(data)
		}
	}
}

func (r *Recorder) onData(e *dataEvent) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if x := r.open[e.RequestID]; x != nil {
		x.response.Chars += e.DataLength // bytes, until the body is decoded
		r.extend(x, e.Data)
	}
}

// responseSoFar needs the lock.
func (x *exchange) responseSoFar() netlog.Side {
	_, ended := x.duration()
	if x.stream == nil && (ended || x.response.Partial) || x.kind == netlog.WebSocket {
		side := x.response
		side.Partial = side.Partial || !ended
		return side
	}
	response := x.Response()
	if response == nil || x.stream == nil {
		return netlog.Side{Partial: true, Note: "the response had not arrived"}
	}
	data := x.stream.data
	partial := !ended || x.Failure() != ""
	if partial || x.stream.full {
		data = withoutSplitRune(data)
	}
	side := decode(data, response.Headers.get("content-type"), x.stream.full)
	side.Partial = partial && !isWhole(response, x.stream.data)
	return side
}

// isWhole recognizes a body that has all come, although its request never finished: the script
// did not read it, or the page left first.
func isWhole(response *Response, body []byte) bool {
	return response.Headers.get("content-length") == strconv.Itoa(len(body)) || response.MimeType == "application/json" && json.Valid(body)
}

func withoutSplitRune(data []byte) []byte {
	for i := len(data) - 1; i >= max(0, len(data)-utf8.UTFMax); i-- {
		if utf8.RuneStart(data[i]) {
			if !utf8.FullRune(data[i:]) {
				return data[:i]
			}
			break
		}
	}
	return data
}

func (r *Recorder) collectBody(x *exchange) {
	response := x.Response()
	var received int
	var streamed bool
	r.locked(func() { received, streamed, x.response.Chars = x.response.Chars, x.stream != nil, 0 })
	switch {
	case response == nil, streamed && isStream(response.MimeType), x.redirected(), x.kind == netlog.WebSocket, x.kind == netlog.Document, !mayHaveBody(x.Request, response):
		return
	case received > largestBody:
		r.locked(func() {
			r.untap(x)
			x.response = netlog.Side{Chars: received, Truncated: true, Note: "longer than the " + strconv.Itoa(largestBody>>20) + " MB that the browser keeps"}
		})
		return
	case response.Headers.get("content-length") == "0" && received == 0: // A 304 may say so of a body from the cache.
		r.locked(func() { x.response.HasBody = true })
		return
	}
	paid := r.owed.add()
	r.locked(func() { x.response.Note = "the browser had not handed it over yet" })
	cdp.Then(x.session(), network.GetResponseBody, network.GetResponseBodyParams{RequestID: x.chain.id},
		func(result network.GetResponseBodyResult, err error) {
			defer paid()
			contentType := response.Headers.get("content-type")
			side := netlog.Side{Note: "the browser no longer had it", Partial: x.Failure() != ""}
			if err == nil { // Else what was tapped stands in for it.
				side = decodeResponse(result, contentType)
				side.Partial = x.Failure() != "" && !isWhole(response, result.Body)
				r.locked(func() { r.untap(x) })
			}
			r.keep(x, &x.response, side, contentType)
		})
}

func mayHaveBody(request *Request, response *Response) bool {
	return request.Method != http.MethodHead && response.Status != http.StatusNoContent && response.Status != http.StatusResetContent
}

func (r *Recorder) keepPostData(x *exchange, e Event) {
	if !x.HasPostData {
		return
	}
	contentType := x.headers.get("content-type")
	if e.postData != "" {
		r.keep(x, &x.request, decodeRequest(e.postData, x.headers), contentType)
		return
	}
	paid := r.owed.add()
	cdp.Then(x.session(), network.GetRequestPostData, network.GetRequestPostDataParams{RequestID: x.chain.id},
		func(result network.GetRequestPostDataResult, err error) {
			defer paid()
			side := netlog.Side{Note: "the browser did not hand it over"}
			if err == nil {
				side = decodeRequest(string(result.PostData), x.headers)
			} else if e.aroundFiles != "" {
				side = decodeRequest(e.aroundFiles, x.headers)
				side.Note = "the browser did not hand over the contents of its files"
			}
			r.keep(x, &x.request, side, contentType)
		})
}

func (r *Recorder) keep(x *exchange, into *netlog.Side, side netlog.Side, contentType string) {
	r.mu.Lock()
	if *into = side; !r.buffer.reserve(x, len(side.Body)) {
		if *into = withoutBody(side); !x.dropped {
			r.buffer.droppedBodies++
		}
	}
	redactor := r.redactor
	r.mu.Unlock()
	redactor.Body(contentType, side.Body)
}
