package traffic

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	cdptypes "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/internal/jsonx"
	"github.com/sitehand/sitehand/scripts/plugins/netlog"
)

const (
	unknownAddress = "about:unknown"
	// Asking a frame for its connections collects its garbage, so only a few are asked.
	mostFramesAsked = 8
)

var serverEventReceived = cdptypes.Event[serverEvent]{Method: network.EventSourceMessageReceived.Method}

type serverEvent struct {
	RequestID network.RequestID `json:"requestId"`
	Name      string            `json:"eventName"`
	Data      string            `json:"data"`
}

// connection returns the stored socket or event source that a message came over, or nil. The browser
// reports the messages of one that is older than the recording too, but nothing else about it. It needs the lock.
func (r *Recorder) connection(target page.Target, id network.RequestID, kind string) *exchange {
	if x := r.open[id]; x != nil || r.open == nil || r.monitor.beganSince(id, r.since) {
		return x
	}
	request := &Request{
		ID: string(id), Method: http.MethodGet, URL: unknownAddress, Type: kind, Started: time.Now(),
		monitor: r.monitor, chain: &chain{id: id}, target: target, response: &Response{Status: http.StatusSwitchingProtocols},
	}
	x := &exchange{Request: request, kind: kind, joined: true}
	if kind == netlog.EventSource {
		const mimeType = "text/event-stream"
		request.response = &Response{Status: http.StatusOK, MimeType: mimeType, Headers: headers{{Name: "Content-Type", Value: mimeType}}}
		x.stream = &stream{}
	}
	r.open[id] = x
	r.buffer.noteBlindSpot("The " + kind + " " + x.ID + " was open before the recording began, so its headers and earlier messages are missing.")
	go r.findAddress(x, r.owed.add())
	return x
}

// onServerEvent writes the stream of a joined event source again from its events. Any other has its own bytes.
func (r *Recorder) onServerEvent(target page.Target, e *serverEvent) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if x := r.connection(target, e.RequestID, netlog.EventSource); x != nil && x.joined {
		text := "event: " + e.Name + "\ndata: " + strings.ReplaceAll(e.Data, "\n", "\ndata: ") + "\n\n"
		r.extend(x, []byte(text))
	}
}

// findAddress gives a joined connection its URL, if its target has only one that it can be.
func (r *Recorder) findAddress(x *exchange, paid func()) {
	defer paid()
	ctx, cancel := context.WithTimeout(context.Background(), settlePatience)
	defer cancel()
	addresses, complete := r.openAddresses(ctx, x)
	pageURL := r.page.URL()
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, other := range r.open {
		if i := slices.Index(addresses, other.URL); i >= 0 && other.kind == x.kind && other.target == x.target {
			addresses = slices.Delete(addresses, i, i+1)
		}
	}
	slices.Sort(addresses)
	switch addresses = slices.Compact(addresses); {
	case complete && len(addresses) == 1:
		x.address = addresses[0]
		x.foreign = x.kind == netlog.WebSocket && siteOf(x.address) != siteOf(pageURL) && siteOf(x.address) != siteOf(x.target.URL) &&
			!slices.ContainsFunc(x.messages, func(m netlog.Message) bool { return carriesJSON(m.Data) })
	case len(addresses) > 0:
		r.buffer.noteBlindSpot("The entries for " + unknownAddress + " are among " + some(addresses) + " . Reload the page while recording to tell them apart.")
	}
}

// openAddresses asks the heap of x's target for the URLs of its open connections of x's kind.
func (r *Recorder) openAddresses(ctx context.Context, x *exchange) (addresses []string, complete bool) {
	s, class := x.target.Session, "WebSocket"
	if x.kind == netlog.EventSource {
		class = "EventSource"
	}
	if !x.target.IsFrame() {
		addresses, err := addressesOf(ctx, s, 0, class, x.ID)
		return addresses, err == nil
	}
	frames := slices.DeleteFunc(r.page.Frames(), func(frame *page.Frame) bool { return frame.Session() != s })
	for _, frame := range frames[:min(len(frames), mostFramesAsked)] {
		world, err := frame.Context(ctx, page.MainWorld)
		if err != nil {
			return addresses, false
		}
		own, err := addressesOf(ctx, s, world.ID, class, x.ID)
		if addresses = append(addresses, own...); err != nil {
			return addresses, false
		}
	}
	return addresses, len(frames) <= mostFramesAsked
}

func addressesOf(ctx context.Context, s *cdp.Session, world runtime.ExecutionContextID, class, group string) (addresses []string, err error) {
	defer cdp.Start(s, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: group})
	prototype, err := cdp.Do(ctx, s, runtime.Evaluate, runtime.EvaluateParams{Expression: class + ".prototype", ContextID: world, ObjectGroup: group})
	if err != nil {
		return nil, err
	}
	all, err := cdp.Do(ctx, s, runtime.QueryObjects, runtime.QueryObjectsParams{PrototypeObjectID: prototype.Result.ObjectID, ObjectGroup: group})
	if err != nil {
		return nil, err
	}
	open, err := cdp.Do(ctx, s, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		ObjectID: all.Objects.ObjectID, ReturnByValue: new(true),
		// The prototype of a subclass is among them, and throws.
		FunctionDeclaration: "function () { return this.flatMap((c) => { try { return c.readyState === 1 ? [c.url] : []; } catch { return []; } }); }",
	})
	if err != nil {
		return nil, err
	}
	err = jsonx.Unmarshal(open.Result.Value, &addresses)
	return addresses, err
}
