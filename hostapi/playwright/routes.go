package playwright

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"mime"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sitehand/sitehand/hostapi/route"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/scripts/plugins/netlog"
)

// pairingPatience is how long a paused request waits for the event that knows its type. One that began before
// the route did has none.
const pairingPatience = 500 * time.Millisecond

func (t *Tab) startRouting() error {
	if err := t.watchRequests(); err != nil {
		return err
	}
	stop, err := route.Intercept(t.lifetime, t.page, t.onPaused)
	t.atEnd(stop)
	return err
}

func (t *Tab) onPaused(paused *route.Paused) {
	id := string(paused.NetworkID)
	isPaired := func() bool { return id == "" || t.exchanges.byID[id] != nil }
	if guarded(t.Script, isPaired) {
		t.sendRoute(paused)
		return
	}
	go func() {
		ctx, cancel := context.WithTimeout(t.lifetime, pairingPatience)
		defer cancel()
		_ = t.await(ctx, isPaired) // the script hears of it either way
		t.sendRoute(paused)
	}()
}

func (t *Tab) sendRoute(paused *route.Paused) {
	request := paused.Request
	described := &Exchange{
		ID:  cmp.Or(string(paused.NetworkID), string(paused.RequestID)),
		URL: request.URL, Method: request.Method, ResourceType: strings.ToLower(string(paused.ResourceType)), Frame: paused.FrameID,
	}
	if known := guarded(t.Script, func() *exchange { return t.exchanges.byID[described.ID] }); known != nil && known.Request != nil {
		described.ResourceType = known.Type
	}
	var headers []netlog.Header
	for _, name := range slices.Sorted(maps.Keys(request.Headers)) {
		headers = append(headers, netlog.Header{Name: name, Value: fmt.Sprint(request.Headers[name])})
	}
	described.Headers = t.show(headers)
	for _, entry := range request.PostDataEntries {
		described.Body = append(described.Body, entry.Bytes...)
	}
	t.send("route", map[string]any{"id": t.remember(paused), "exchange": described})
}

// finishRoute lets go of a paused request once decide has dealt with it.
func (t *Tab) finishRoute(about About, headers []*route.Header, decide func(*route.Paused) error) (Result, error) {
	paused, err := recall[*route.Paused](t.Script, about)
	if err = cmp.Or(err, refuseCookies(headers)); err != nil {
		return Result{}, err
	}
	t.mu.Lock()
	delete(t.subjects, about.ID)
	t.mu.Unlock()
	return Result{}, decide(paused)
}

// ContinueArgs are a paused request, and what the script has changed in it.
type ContinueArgs struct {
	About
	route.Changes
}

// ContinueRoute sends a paused request on.
func (t *Tab) ContinueRoute(ctx context.Context, args ContinueArgs) (Result, error) {
	return t.finishRoute(args.About, args.Headers, func(paused *route.Paused) (err error) {
		if args.URL != "" {
			if args.URL, err = t.Workspace.CheckURL(args.URL); err != nil {
				return err
			}
			if scheme, _, _ := strings.Cut(paused.Request.URL, ":"); !strings.HasPrefix(args.URL, scheme+":") {
				return fault.New(fault.InvalidArgument, "the new URL must have the same protocol as the old one, %s.", scheme)
			}
		}
		return paused.Continue(ctx, args.Changes)
	})
}

// FulfillArgs are a paused request, and its answer.
type FulfillArgs struct {
	About
	route.Answer
	// Path is a file in the workspace to use as the body.
	Path string `json:"path"`
}

// FulfillRoute answers a paused request.
func (t *Tab) FulfillRoute(ctx context.Context, args FulfillArgs) (Result, error) {
	return t.finishRoute(args.About, args.Headers, func(paused *route.Paused) (err error) {
		if args.Path != "" {
			if args.Body, err = t.readFile(args.Path); err != nil {
				return err
			}
			args.ContentType = cmp.Or(args.ContentType, mime.TypeByExtension(filepath.Ext(args.Path)), "application/octet-stream")
		}
		return paused.Fulfill(ctx, args.Answer)
	})
}

// AbortArgs are a paused request, and how it is to fail.
type AbortArgs struct {
	About
	ErrorCode string `json:"errorCode"`
}

// AbortRoute fails a paused request.
func (t *Tab) AbortRoute(ctx context.Context, args AbortArgs) (Result, error) {
	return t.finishRoute(args.About, nil, func(paused *route.Paused) error { return paused.Abort(ctx, args.ErrorCode) })
}
