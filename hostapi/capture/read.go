// Package capture reads a page into one redacted record, has wasm modules rank and render it, and writes the bundle.
package capture

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"sync"
	"time"

	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/hostapi/redact"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/scripts/plugins"
	"github.com/sitehand/sitehand/scripts/plugins/record"
)

// DefaultMaxNodes is how many elements a bundle describes unless it is told otherwise.
const DefaultMaxNodes = 200_000

const maxVariables = 2000

// Runner runs wasm modules. The runtime provides it.
type Runner interface {
	// Warm starts loading the built-in modules, and returns at once.
	Warm()
	Run(ctx context.Context, module plugins.Module, message []byte, write func(name string, data []byte) error) error
}

// Source is a page, and what it takes to read it.
type Source struct {
	Page     *page.Page
	Redactor *redact.Redactor
	Runner   Runner
	// Rankers are the user's rank modules, in the order in which they run. A failure of one becomes a gap.
	Rankers []plugins.Module
}

// ReadOptions choose the elements that are numbered and ranked. The record holds the whole page regardless,
// since a selector must be unique in all of it.
type ReadOptions struct {
	Scope    page.Element // the body if zero
	MaxNodes int          // DefaultMaxNodes if zero
	Styles   bool
	// WhileRanking is called beside the ranking. It may read the record's tree, and nothing else of it.
	WhileRanking func(*record.Record)

	only []page.Element // in place of a scope
}

// Reading is a redacted, ranked record that is still tied to the elements it was made from.
type Reading struct {
	record.Record
	source    Source
	options   ReadOptions
	documents []*document
	beside    sync.WaitGroup
}

// Read records and ranks the page, and confirms the shortlist of selectors on it. Close the reading when done.
func (s Source) Read(ctx context.Context, options ReadOptions) (*Reading, error) {
	r, err := s.walk(ctx, options)
	if err != nil {
		return nil, err
	}
	if err = r.rank(ctx); err == nil {
		err = r.confirmShortlist(ctx)
	}
	if r.beside.Wait(); err != nil {
		r.Close(ctx)
		return nil, err
	}
	return r, nil
}

// walk reads the page and teaches the redactor its secrets.
func (s Source) walk(ctx context.Context, options ReadOptions) (*Reading, error) {
	s.Runner.Warm()
	r := &Reading{source: s, options: options}
	r.Meta.CapturedAt = time.Now().UTC().Format("2006-01-02T15:04:05.000Z")
	var err error
	if r.documents, err = s.walkFrames(ctx, options); err != nil {
		return nil, err
	}
	for _, d := range r.documents {
		d.learnSecrets(s.Redactor)
	}
	return r, nil
}

// Close lets the page forget the recorded elements.
func (r *Reading) Close(ctx context.Context) {
	for _, d := range r.documents {
		if d.err == nil {
			go func() {
				ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), frameTimeout)
				defer cancel()
				_ = d.frame.Call(ctx, "releaseRecord", nil, d.Serial) // a document that has gone holds nothing
			}()
		}
	}
}

// build makes the tree and the meta, with all that the redactor knows by now.
func (r *Reading) build() (unread []unreadFrame, err error) {
	r.Tree, unread = stitch(r.documents, r.source.Redactor)
	r.describePage()
	if r.options.only != nil {
		for _, element := range r.options.only {
			if node := r.markedNode(element); node != record.None {
				r.Tree.Want(node)
			}
		}
		return nil, nil
	}
	scope, err := r.scopeNode()
	if err != nil {
		return nil, err
	}
	r.Meta.Scope = int(scope)
	limit := cmp.Or(r.options.MaxNodes, DefaultMaxNodes)
	if elements := r.Tree.Select(scope, limit); elements > limit {
		r.addGap("dom", "dom.json has the first %d of %d elements. Raise `maxNodes`, or capture a part with `selector`.", limit, elements)
	}
	if slices.ContainsFunc(r.documents, func(d *document) bool { return d.TooDeep }) {
		r.addGap("dom", "Elements nested more than 1000 deep are left out, and are not counted in `matches`.")
	}
	return slices.DeleteFunc(unread, func(frame unreadFrame) bool { return !r.Tree.Nodes[frame.owner].Is(record.Wanted) }), nil
}

func (r *Reading) scopeNode() (int32, error) {
	d := r.documents[0]
	if r.options.Scope.Frame != nil {
		d = r.documentOf(r.options.Scope.Frame)
	}
	switch {
	case d != nil && d.err != nil:
		return 0, d.err
	case d == nil || int(d.Scope) >= len(d.nodes):
		return 0, fault.New(fault.ElementNotFound, "the document to capture is empty, or has gone. Wait for the page to load, and capture again.")
	}
	return d.nodes[d.Scope], nil
}

func (r *Reading) documentOf(frame *page.Frame) *document {
	if i := slices.IndexFunc(r.documents, func(d *document) bool { return d.frame == frame }); i >= 0 {
		return r.documents[i]
	}
	return nil
}

func (r *Reading) markedNode(element page.Element) int32 {
	if d := r.documentOf(element.Frame); d != nil {
		if at, marked := d.Marks[element.Ref]; marked && int(at) < len(d.nodes) {
			return d.nodes[at]
		}
	}
	return record.None
}

func (r *Reading) describePage() {
	top, meta, redactor := r.documents[0], &r.Meta, r.source.Redactor
	meta.URL, meta.Title, meta.Browser = redactor.URL(top.URL), redactor.Text(top.Title), top.Browser
	if parsed, err := url.Parse(top.URL); err == nil {
		meta.Host = parsed.Host
	}
	meta.ViewportW, meta.ViewportH, meta.PixelRatio = top.Viewport[0], top.Viewport[1], top.PixelRatio
	meta.ScrollX, meta.ScrollY, meta.ScrollW, meta.ScrollH = top.Scroll[0], top.Scroll[1], top.Scroll[2], top.Scroll[3]
	named := map[string]bool{}
	for _, d := range r.documents {
		for _, variable := range d.Variables {
			if name := variable[0]; !named[name] {
				named[name] = true
				meta.Variables = append(meta.Variables, record.Variable{Name: name, Value: redactor.Text(variable[1])})
			}
		}
	}
	if len(meta.Variables) > maxVariables {
		r.addGap("styles", "styles.json has %d of %d custom properties.", maxVariables, len(meta.Variables))
		meta.Variables = meta.Variables[:maxVariables]
	}
	slices.SortFunc(meta.Variables, func(a, b record.Variable) int { return cmp.Compare(a.Name, b.Name) })
}

func (r *Reading) addGap(area, format string, args ...any) {
	r.Meta.Gaps = append(r.Meta.Gaps, record.Gap{Area: area, Detail: fmt.Sprintf(format, args...)})
}
