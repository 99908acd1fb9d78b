package see

import (
	"context"
	"maps"
	"slices"

	cdptypes "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/domdebugger"
	"github.com/chromedp/cdproto/runtime"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/hostapi/locate"
	"github.com/sitehand/sitehand/hostapi/page"
)

const (
	// maxListeningNodes bounds the look-ups of one snapshot, each of which is a command.
	maxListeningNodes = 20_000
	// frameworkEventTypes is more than an element listens to for itself. React's root listens to every type.
	frameworkEventTypes = 30
)

type nodeSet = map[cdptypes.BackendNodeID]bool

type listenerList struct {
	Listeners []struct {
		Type string                 `json:"type"`
		Node cdptypes.BackendNodeID `json:"backendNodeId"`
	} `json:"listeners"`
}

// getEventListeners decodes two fields of what can be a long reply.
var getEventListeners = cdptypes.Command[domdebugger.GetEventListenersParams, listenerList]{Method: domdebugger.CommandGetEventListeners}

// clickable returns the nodes that listen for a press of their own.
func (l listenerList) clickable() nodeSet {
	clickable, counts := nodeSet{}, map[cdptypes.BackendNodeID]int{}
	for _, listener := range l.Listeners {
		counts[listener.Node]++
		switch listener.Type {
		case "click", "dblclick", "contextmenu", "mousedown", "mouseup", "pointerdown", "pointerup":
			if len(clickable) < maxListeningNodes {
				clickable[listener.Node] = true
			}
		}
	}
	maps.DeleteFunc(clickable, func(node cdptypes.BackendNodeID, _ bool) bool { return counts[node] >= frameworkEventTypes })
	return clickable
}

// listenedDocument is the top document of a process, with the listening nodes that its page scripts have been told of.
type listenedDocument struct {
	context page.Context
	object  runtime.RemoteObjectID
	// told is false for a node of which they may or may not know, because the telling was cut short.
	told nodeSet
}

type listenedDocuments map[*page.Frame]*listenedDocument

type listenerSearch []documentSearch

type documentSearch struct {
	*listenedDocument
	page *page.Page
	// clickable is closed without a value if the search fails.
	clickable chan nodeSet
}

// startSearch asks each process once, as its answer covers the child frames that it renders.
func (d listenedDocuments) startSearch(ctx context.Context, frames []*page.Frame) (listenerSearch, error) {
	maps.DeleteFunc(d, func(frame *page.Frame, _ *listenedDocument) bool { return frame.Detached() })
	var search listenerSearch
	for i, frame := range frames {
		if i > 0 && frame.Session() == frame.Parent().Session() {
			continue
		}
		patient, cancel := lookUpContext(ctx, i)
		document, err := d.of(patient, frame)
		cancel()
		if err != nil && i == 0 {
			return nil, err
		}
		if err == nil {
			search = append(search, documentSearch{document, frame.Page(), document.startListing(ctx)})
		}
	}
	return search, nil
}

// startListing decodes the reply as soon as it comes, which is during the walk.
func (d *listenedDocument) startListing(ctx context.Context) chan nodeSet {
	pending := cdp.Start(d.context.Session, getEventListeners,
		domdebugger.GetEventListenersParams{ObjectID: d.object, Depth: new(int64(-1)), Pierce: new(true)})
	clickable := make(chan nodeSet, 1)
	go func() {
		defer close(clickable)
		if list, err := pending.Wait(ctx); err == nil {
			clickable <- list.clickable()
		}
	}()
	return clickable
}

func (d listenedDocuments) of(ctx context.Context, frame *page.Frame) (*listenedDocument, error) {
	// Asked from an isolated world, Chrome files there the page's own objects for listening nodes that had none.
	world, err := frame.Context(ctx, page.MainWorld)
	if err != nil {
		return nil, err
	}
	if known := d[frame]; known != nil && known.context == world {
		return known, nil
	}
	found, err := cdp.Do(ctx, world.Session, runtime.Evaluate, runtime.EvaluateParams{Expression: "document", UniqueContextID: world.UniqueID})
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if err != nil {
		return nil, page.ErrDocumentGone
	}
	d[frame] = &listenedDocument{context: world, object: found.Result.ObjectID, told: nodeSet{}}
	return d[frame], nil
}

// document tells the first frame's document from any other.
func (s listenerSearch) document() string { return s[0].context.UniqueID }

// finish tells the page scripts what has changed, and reports whether that can change a snapshot.
// A document that fails here has gone or stuck, which the walk reports.
func (s listenerSearch) finish(ctx context.Context) (matters bool) {
	for i, search := range s {
		patient, cancel := lookUpContext(ctx, i)
		matters = search.finish(patient) || matters
		cancel()
	}
	return matters
}

func (s documentSearch) finish(ctx context.Context) (matters bool) {
	var now nodeSet
	select {
	case now = <-s.clickable:
	case <-ctx.Done():
	}
	if now == nil {
		return false
	}
	for listening, nodes := range map[bool][]cdptypes.BackendNodeID{true: without(now, s.told), false: without(s.told, now)} {
		for _, node := range nodes {
			s.told[node] = false
		}
		for frame, own := range locate.NodesByFrame(ctx, s.page, s.context.Session, nodes) {
			var shows bool
			if frame.CallWithNodes(ctx, "markClickListeners", own, &shows, listening) == nil {
				matters = matters || shows
			}
		}
	}
	if ctx.Err() == nil {
		s.told = now
	}
	return matters
}

func without(nodes, others nodeSet) []cdptypes.BackendNodeID {
	return slices.DeleteFunc(slices.Collect(maps.Keys(nodes)), func(node cdptypes.BackendNodeID) bool { return others[node] })
}

// lookUpContext gives the processes after the first less time, so that all the waits for one that has just got stuck fit in a call.
func lookUpContext(ctx context.Context, index int) (context.Context, context.CancelFunc) {
	if index == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, frameReadPatience/3)
}
