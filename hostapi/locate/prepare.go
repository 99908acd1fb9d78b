package locate

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	cdptypes "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/internal/fault"
)

// framePatience is how long a frame in another process has to show that it is not stuck.
const framePatience = 2 * time.Second

// Reach is a frame and those below it, sorted by whether they can be read.
type Reach struct {
	// Frames can be read. Each comes before its children.
	Frames []*page.Frame
	// Unreadable says why the others cannot. Their descendants are in neither list.
	Unreadable map[*page.Frame]error
}

// ErrStuck is a frame that did not answer in time.
var ErrStuck = fault.New(fault.Timeout, "the frame is not responding. Try again, or reload the page.")

// Prepare tells the page scripts of the frame and all below it about closed shadow roots and child frames.
// Only a failure in the frame itself is an error.
func Prepare(ctx context.Context, frame *page.Frame) (Reach, error) {
	reach, err := Link(ctx, frame)
	if err == nil {
		_, err = StartRootSearch(reach.Frames).Finish(ctx)
	}
	return reach, err
}

// Link is Prepare without the search for closed shadow roots. It sends nothing for a frame without children.
func Link(ctx context.Context, frame *page.Frame) (Reach, error) {
	reach := Reach{Frames: []*page.Frame{frame}, Unreadable: map[*page.Frame]error{}}
	// The list is taken first, so that every frame in it is linked.
	children := frame.Children()
	if err := frame.LinkChildren(ctx); err != nil {
		return reach, err
	}
	below, failures := make([]Reach, len(children)), make([]error, len(children))
	var group sync.WaitGroup
	for i, child := range children {
		group.Go(func() {
			if failures[i] = answers(ctx, child); failures[i] == nil {
				below[i], failures[i] = Link(ctx, child)
			}
		})
	}
	group.Wait()
	for i, child := range children {
		if failures[i] != nil {
			reach.Unreadable[child] = failures[i]
			continue
		}
		reach.Frames = append(reach.Frames, below[i].Frames...)
		maps.Copy(reach.Unreadable, below[i].Unreadable)
	}
	return reach, context.Cause(ctx)
}

func answers(ctx context.Context, frame *page.Frame) error {
	if frame.Session() != frame.Parent().Session() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, framePatience, ErrStuck)
		defer cancel()
	}
	return frame.Call(ctx, "answerHost", nil)
}

// shadowRootQuery has one hit in each shadow root that holds an element, since the debugger's search enters closed ones.
// It also looks for the query as text, which the padding makes too long for most texts and attributes to be scanned.
func shadowRootQuery() dom.PerformSearchParams {
	return dom.PerformSearchParams{Query: ":host>" + strings.Repeat(" ", 1000) + ":first-child"}
}

// RootSearch is a look for closed shadow roots that has been sent, so that other calls can follow it at once.
type RootSearch []processSearch

type processSearch struct {
	session *cdp.Session
	frames  []*page.Frame
	hits    cdp.Pending[dom.PerformSearchResult]
}

// StartRootSearch searches each process that renders one of the frames.
func StartRootSearch(frames []*page.Frame) RootSearch {
	var search RootSearch
	for _, frame := range frames {
		session := frame.Session()
		i := slices.IndexFunc(search, func(s processSearch) bool { return s.session == session })
		if i < 0 {
			enableSearch(frame.Page(), session)
			hits := cdp.Start(session, dom.PerformSearch, shadowRootQuery())
			i, search = len(search), append(search, processSearch{session: session, hits: hits})
		}
		search[i].frames = append(search[i].frames, frame)
	}
	return search
}

// searchable maps each *cdp.Session of a page to the function that turns its DOM domain on, once.
type searchable struct{ sync.Map }

func enableSearch(p *page.Page, session *cdp.Session) {
	sessions := page.State(p, func() *searchable { return &searchable{} })
	enable, _ := sessions.LoadOrStore(session, sync.OnceFunc(func() {
		cdp.Start(session, dom.Enable, dom.EnableParams{})
		session.AfterEnd(func() { sessions.Delete(session) })
	}))
	enable.(func())()
}

// Finish hands the roots to the page scripts, and reports whether any was new to them.
// Only a failure in the first frame's process is an error.
func (s RootSearch) Finish(ctx context.Context) (learned bool, err error) {
	ctx, done := s[0].frames[0].Page().Guard(ctx)
	defer done()
	if learned, err = s[0].finish(ctx); err != nil {
		return false, err
	}
	for _, other := range s[1:] {
		patient, cancel := context.WithTimeout(ctx, 2*framePatience)
		found, _ := other.finish(patient)
		cancel()
		learned = learned || found
	}
	return learned, nil
}

func (s processSearch) finish(ctx context.Context) (learned bool, err error) {
	hits, err := s.hits.Wait(ctx)
	// A search without hits holds no nodes, so it is not worth a command to discard.
	if err != nil || hits.ResultCount == 0 {
		return false, err
	}
	defer cdp.Start(s.session, dom.DiscardSearchResults, dom.DiscardSearchResultsParams{SearchID: hits.SearchID})
	unknown := hits.ResultCount
	for _, frame := range s.frames {
		var known int64
		if unknown > 0 && frame.Call(ctx, "countShadowRoots", &known) == nil {
			unknown -= known
		}
	}
	if unknown == 0 {
		return false, context.Cause(ctx)
	}
	nodes, err := s.hitNodes(ctx)
	for frame, own := range NodesByFrame(ctx, s.frames[0].Page(), s.session, nodes) {
		var adopted bool
		if frame.CallWithNodes(ctx, "adoptShadowRoots", own, &adopted) == nil {
			learned = learned || adopted
		}
	}
	return learned, err
}

// maxShadowRoots keeps the hand-over within what one call can take as arguments.
const maxShadowRoots = 50_000

// nodeLookups makes searches take turns, as each renumbers the nodes that the debugger knows.
type nodeLookups struct{ sync.Mutex }

func (s processSearch) hitNodes(ctx context.Context) ([]cdptypes.BackendNodeID, error) {
	turn := page.State(s.frames[0].Page(), func() *nodeLookups { return &nodeLookups{} })
	turn.Lock()
	defer turn.Unlock()
	// Hits get ids only once the document has been asked for. That also discards earlier searches and ids,
	// so asking again at the end stops the debugger from reporting each change to these nodes.
	reset := func() { cdp.Start(s.session, dom.GetDocument, dom.GetDocumentParams{Depth: new(int64(0))}) }
	reset()
	defer reset()
	hits, err := cdp.Do(ctx, s.session, dom.PerformSearch, shadowRootQuery())
	if err != nil || hits.ResultCount == 0 {
		return nil, err
	}
	results, err := cdp.Do(ctx, s.session, dom.GetSearchResults,
		dom.GetSearchResultsParams{SearchID: hits.SearchID, ToIndex: min(hits.ResultCount, maxShadowRoots)})
	if _, refused := errors.AsType[*cdp.Error](err); refused {
		return nil, page.ErrDocumentGone
	}
	pending := make([]cdp.Pending[dom.DescribeNodeResult], len(results.NodeIDs))
	for i, node := range results.NodeIDs {
		pending[i] = cdp.Start(s.session, dom.DescribeNode, dom.DescribeNodeParams{NodeID: node})
	}
	var nodes []cdptypes.BackendNodeID
	for _, description := range pending {
		if described, err := description.Wait(ctx); err == nil {
			nodes = append(nodes, described.Node.BackendNodeID)
		}
	}
	return nodes, err
}
