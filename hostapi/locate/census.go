package locate

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/chromedp/cdproto/dom"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/hostapi/page"
)

// Census is what takeCensus in scripts/page/selectors/roots.js finds in a document and the shadow roots that it knows.
type Census struct {
	Nodes  int64   `json:"nodes"`
	Fields []Field `json:"fields"`
}

// Field is a filled field, displayed or not, and not yet redacted.
type Field struct {
	// Name is the field's name or id.
	Name   string `json:"name"`
	Value  string `json:"value"`
	Secret bool   `json:"secret"`
	// Hidden is true of type="hidden".
	Hidden bool `json:"hidden"`
}

// RootSearch is a look for closed shadow roots that has been sent, so that other calls can follow it at once.
//
// The debugger's search for the empty text matches each node of a process at its first character, in closed roots too.
// While that count equals the page scripts' own, they know every root that holds anything.
type RootSearch []processSearch

type processSearch struct {
	*process
	censuses map[*page.Frame]Census
	counted  cdp.Pending[dom.PerformSearchResult]
}

// process is the part of a page that one CDP session renders.
type process struct {
	page    *page.Page
	session *cdp.Session
	enable  sync.Once
	// lookUp makes searches for nodes take turns, as each renumbers the nodes that the debugger knows.
	lookUp sync.Mutex
	// unexplained is a lasting difference in the counts that no root accounts for, as from a frame that may not be read.
	unexplained atomic.Int64
	// stuck says that it did not answer in time when last asked.
	stuck atomic.Bool
}

// processes maps each *cdp.Session of a page to its *process.
type processes struct{ sync.Map }

func processOf(p *page.Page, session *cdp.Session) *process {
	all := page.State(p, func() *processes { return &processes{} })
	stored, _ := all.LoadOrStore(session, &process{page: p, session: session})
	known := stored.(*process)
	known.enable.Do(func() {
		cdp.Start(session, dom.Enable, dom.EnableParams{})
		session.AfterEnd(func() { all.Delete(session) })
	})
	return known
}

// StartRootSearch searches each process that renders one of the frames.
func StartRootSearch(frames []*page.Frame) RootSearch {
	return Reach{Frames: frames, Censuses: map[*page.Frame]Census{}}.StartRootSearch()
}

// StartRootSearch searches each process in reach. Finish uses the censuses that are there by then, and adds its own.
func (r Reach) StartRootSearch() RootSearch {
	var search RootSearch
	for _, frame := range r.Frames {
		session := frame.Session()
		if !slices.ContainsFunc(search, func(s processSearch) bool { return s.session == session }) {
			known := processOf(frame.Page(), session)
			search = append(search, processSearch{known, r.Censuses, known.startCount()})
		}
	}
	return search
}

// startCount has the hits discarded even if nobody waits for their number, since they keep removed nodes alive.
func (p *process) startCount() cdp.Pending[dom.PerformSearchResult] {
	return cdp.Then(p.session, dom.PerformSearch, dom.PerformSearchParams{Query: ""}, func(hits dom.PerformSearchResult, err error) {
		if err == nil {
			cdp.Start(p.session, dom.DiscardSearchResults, dom.DiscardSearchResultsParams{SearchID: hits.SearchID})
		}
	})
}

// Finish hands the roots to the page scripts, and reports whether any was new to them.
// Only a failure in the first frame's process is an error.
func (s RootSearch) Finish(ctx context.Context) (learned bool, err error) {
	ctx, done := s[0].page.Guard(ctx)
	defer done()
	if learned, err = s[0].finish(ctx); err != nil {
		return false, err
	}
	for _, other := range s[1:] {
		patient, cancel := context.WithTimeout(ctx, framePatience)
		found, _ := other.finish(patient)
		cancel()
		learned = learned || found
	}
	return learned, nil
}

// finish tries the cheapest explanation first: a new open root, or a change in the page between the two counts.
func (s processSearch) finish(ctx context.Context) (learned bool, err error) {
	missing, err := s.missingNodes(ctx, s.counted, false)
	before := missing
	for _, find := range []nodeFinder{nil, s.firstElementsOfRoots, s.textsOfRoots} {
		if missing == 0 {
			s.unexplained.Store(0)
		}
		if err != nil || missing == s.unexplained.Load() {
			return learned, err
		}
		if find != nil {
			adopted, err := s.adopt(ctx, find)
			if learned = learned || adopted; err != nil {
				return learned, err
			}
		}
		before = missing
		missing, err = s.missingNodes(ctx, s.startCount(), true)
	}
	if err == nil && missing == before {
		s.unexplained.Store(missing)
	}
	return learned, err
}

// missingNodes is how many more nodes the debugger has counted than the page scripts.
func (s processSearch) missingNodes(ctx context.Context, counted cdp.Pending[dom.PerformSearchResult], afresh bool) (int64, error) {
	frames := framesOf(s.page, s.session)
	censuses := make([]Census, len(frames))
	var group sync.WaitGroup
	for i, frame := range frames {
		var taken bool
		if censuses[i], taken = s.censuses[frame]; afresh || !taken {
			// A frame that cannot answer shows in the difference.
			group.Go(func() { _ = frame.Call(ctx, "takeCensus", &censuses[i], afresh) })
		}
	}
	group.Wait()
	hits, err := counted.Wait(ctx)
	if err != nil {
		return 0, err
	}
	missing := hits.ResultCount
	for i, frame := range frames {
		s.censuses[frame] = censuses[i]
		missing -= censuses[i].Nodes
	}
	return missing, context.Cause(ctx)
}

func framesOf(p *page.Page, session *cdp.Session) []*page.Frame {
	return slices.DeleteFunc(p.Frames(), func(frame *page.Frame) bool { return frame.Session() != session })
}
