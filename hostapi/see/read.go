package see

import (
	"cmp"
	"context"
	"math"
	"sync/atomic"

	"github.com/sitehand/sitehand/hostapi/locate"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/hostapi/redact"
)

const neverMeasure = math.MaxInt32

// scope is what to read. Its JSON is the argument of readOutline in scripts/page/snapshot/outline.js.
type scope struct {
	frame *page.Frame
	// Root is the ref of the element to read, or 0 for the whole document.
	Root int  `json:"root,omitzero"`
	URLs bool `json:"urls,omitzero"`
	// MeasureOver is the size, in characters, above which it matters what is on screen.
	MeasureOver int `json:"measureOver"`
	// IfFamiliar declines to read a document that is new, or has changed much since its last walk.
	IfFamiliar bool `json:"ifFamiliar,omitzero"`
}

// view is an outline and the document that it shows.
type view struct {
	lines    outline
	document string
}

// reader is what lasts from one read of a page to the next.
type reader struct {
	stopRehearsal atomic.Pointer[context.CancelFunc]
	// turn guards the rest. A read that overlapped another could miss news that the other gave to the page scripts.
	turn     chan struct{}
	listened listenedDocuments
	// last is the page scripts' world in the document that was last read or rehearsed.
	last page.Context
}

func readerOf(p *page.Page) *reader {
	return page.State(p, func() *reader { return &reader{turn: make(chan struct{}, 1), listened: listenedDocuments{}} })
}

func read(ctx context.Context, redactor *redact.Redactor, s scope) (view, error) {
	ctx, done := s.frame.Page().Guard(ctx)
	defer done()
	r := readerOf(s.frame.Page())
	if stop := r.stopRehearsal.Swap(nil); stop != nil {
		(*stop)()
	}
	select {
	case r.turn <- struct{}{}:
		defer func() { <-r.turn }()
	case <-ctx.Done():
		return view{}, context.Cause(ctx)
	}
	return locate.Again(func() (view, error) { return r.read(ctx, redactor, s) })
}

// read sends the look-ups for listeners and closed roots ahead of the walk. They seldom bring news
// to a familiar document, so there the walk does not wait for them, and is repeated if they do.
func (r *reader) read(ctx context.Context, redactor *redact.Redactor, s scope) (view, error) {
	main := s.frame.Page().Main()
	reach, err := locate.Link(ctx, main)
	if err != nil {
		return view{}, err
	}
	// The listeners go first, as their long reply is converted and decoded while the renderer goes on.
	listeners, err := r.listened.startSearch(ctx, reach.Frames)
	if err != nil {
		return view{}, err
	}
	roots := reach.StartRootSearch()
	// No frame knows the size of the whole, so each measures.
	if len(reach.Frames) > 1 && s.MeasureOver != neverMeasure {
		s.MeasureOver = 0
	}
	early := s
	early.IfFamiliar = true
	w, err := walkFrames(ctx, reach, early)
	if err != nil {
		return view{}, err
	}
	newRoots, err := roots.Finish(ctx)
	if err == nil && (listeners.finish(ctx) || newRoots || w.declined) {
		w, err = walkFrames(ctx, reach, s)
	}
	// A look-up that was cut short reports no news.
	if err = cmp.Or(err, context.Cause(ctx)); err != nil {
		return view{}, err
	}
	r.last, _ = main.PresentContext(page.Isolated)
	return view{lines: w.redacted(redactor), document: listeners.document()}, nil
}
