package capture_test

import (
	"context"
	"encoding/json"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	cdptypes "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/hostapi/capture"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/hostapi/page/pagetest"
	"github.com/sitehand/sitehand/hostapi/redact"
	"github.com/sitehand/sitehand/hostapi/traffic"
	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/runtime/wasm"
	"github.com/sitehand/sitehand/runtime/worker"
)

var runner *wasm.Runner

func TestMain(m *testing.M) {
	worker.ServeIfAsked()
	cache, err := os.MkdirTemp("", "sitehand-wasm-")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(cache)
	runner = wasm.NewRunner(cache)
	defer runner.Close()
	runner.Warm()
	pagetest.Main(m)
}

// must returns the value, and ends the test run on an error.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func sourceAt(t testing.TB, url string) capture.Source {
	return capture.Source{Page: pagetest.Open(t, url), Redactor: redact.New(), Runner: runner}
}

func sourceOf(t testing.TB, html string) capture.Source {
	return sourceAt(t, browsertest.Serve(t, map[string]string{"/": "<!doctype html>" + html}))
}

// partsSite has slots, shadow roots, frames and awkward names.
func partsSite(t testing.TB) capture.Source {
	files := map[string]string{}
	for _, entry := range must(os.ReadDir("testdata/site")) {
		files["/"+entry.Name()] = string(must(os.ReadFile("testdata/site/" + entry.Name())))
	}
	return sourceAt(t, browsertest.Serve(t, files)+"/index.html")
}

func noTraffic(context.Context) (traffic.Export, error) { return traffic.Export{}, nil }

type bundle struct {
	capture.Bundle
	DOM struct {
		Frameworks []string
		Counts     map[string]int
		Nodes      []node
	}
}

type node struct {
	I, P, D              int
	Tag, ID, Text, XPath string
	Frame                string
	Attrs                map[string]string
	Vis, Interactive     bool
	Aria                 struct{ Role, Name string }
	Sel                  struct {
		Best       string
		Unique     bool
		Candidates []struct {
			Selector string
			Matches  int
		}
	}
}

func captured(t testing.TB, source capture.Source, options capture.Options) bundle {
	t.Helper()
	if options.Folder == "" {
		options.Folder = t.TempDir()
	}
	if options.Traffic == nil {
		options.Traffic = noTraffic
	}
	written, err := source.Capture(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	b := bundle{Bundle: written}
	b.decode(t, "dom.json", &b.DOM)
	return b
}

func (b *bundle) file(name string) string {
	return string(must(os.ReadFile(filepath.Join(b.Dir, name))))
}

func (b *bundle) decode(t testing.TB, name string, into any) {
	t.Helper()
	if err := json.Unmarshal([]byte(b.file(name)), into); err != nil {
		t.Fatalf("%s: %v", name, err)
	}
}

func (b *bundle) withText(t testing.TB, text string) node {
	t.Helper()
	for _, n := range b.DOM.Nodes {
		if n.Text == text {
			return n
		}
	}
	t.Fatalf("no node has the text %q", text)
	return node{}
}

func (b *bundle) wantGap(t testing.TB, area, words string) {
	t.Helper()
	for _, gap := range b.Gaps {
		if gap.Area == area && strings.Contains(gap.Detail, words) {
			return
		}
	}
	t.Errorf("no %s gap says %q: %v", area, words, b.Gaps)
}

// evaluate returns the JSON of an expression's value in the page's own world.
func evaluate(t testing.TB, p *page.Page, expression string) string {
	t.Helper()
	reply := must(cdp.Do(t.Context(), p.Session(), runtime.Evaluate,
		runtime.EvaluateParams{Expression: expression, ReturnByValue: new(true), AwaitPromise: new(true)}))
	if reply.ExceptionDetails != nil {
		t.Fatalf("%s: %s", expression, page.ExceptionText(reply.ExceptionDetails))
	}
	return string(reply.Result.Value)
}

// liveElement is an element as the browser's DOM domain reports it, which owes nothing to the walk.
type liveElement struct {
	*cdptypes.Node
	session *cdp.Session
	root    cdptypes.NodeID
	host    int // its index, or -1
}

func liveElements(ctx context.Context, p *page.Page) (elements []liveElement) {
	documentOf := func(session *cdp.Session) *cdptypes.Node {
		return must(cdp.Do(ctx, session, dom.GetDocument, dom.GetDocumentParams{Depth: new(int64(-1)), Pierce: new(true)})).Root
	}
	var visit func(at liveElement, inBody bool)
	visit = func(at liveElement, inBody bool) {
		inBody = inBody || at.LocalName == "body"
		host := len(elements)
		if inBody && at.LocalName != "" {
			elements = append(elements, at)
			for _, root := range at.ShadowRoots {
				if root.ShadowRootType != cdptypes.ShadowRootTypeUserAgent {
					visit(liveElement{root, at.session, root.NodeID, host}, true)
				}
			}
			if frame := p.Frame(at.FrameID); at.LocalName == "iframe" && frame != nil && !frame.ShowsErrorPage() {
				document := at.ContentDocument
				if document == nil {
					document = documentOf(frame.Session())
				}
				visit(liveElement{document, frame.Session(), document.NodeID, host}, true)
			}
		}
		for _, child := range at.Children {
			visit(liveElement{child, at.session, at.root, at.host}, inBody)
		}
	}
	top := documentOf(p.Session())
	visit(liveElement{top, p.Session(), top.NodeID, -1}, false)
	return elements
}

// crossCheck runs every candidate of every node through the browser's querySelectorAll.
func crossCheck(t testing.TB, p *page.Page, b bundle) {
	t.Helper()
	live := liveElements(t.Context(), p)
	if len(live) != len(b.DOM.Nodes) || b.Nodes != len(live) {
		t.Fatalf("dom.json has %d nodes, the result says %d, and the page has %d", len(b.DOM.Nodes), b.Nodes, len(live))
	}
	for i, n := range b.DOM.Nodes {
		element, frame, prefix := live[i], "", ""
		if element.host >= 0 {
			frame = b.DOM.Nodes[element.host].Sel.Best
			prefix = frame + " >>> "
		}
		if n.I != i || n.Tag != strings.ToLower(element.LocalName) || n.Frame != frame || !n.Sel.Unique ||
			n.Sel.Best != n.Sel.Candidates[0].Selector || n.Sel.Candidates[0].Matches != 1 {
			t.Fatalf("node %d is a <%s> in %q, but dom.json has %+v", i, element.LocalName, frame, n)
		}
		for _, candidate := range n.Sel.Candidates {
			selector, chained := strings.CutPrefix(candidate.Selector, prefix)
			found, err := cdp.Do(t.Context(), element.session, dom.QuerySelectorAll, dom.QuerySelectorAllParams{NodeID: element.root, Selector: selector})
			if !chained || err != nil || len(found.NodeIDs) != candidate.Matches || !slices.Contains(found.NodeIDs, element.NodeID) {
				t.Errorf("node %d: %s should match it among %d, and matches %d (%v)", i, candidate.Selector, candidate.Matches, len(found.NodeIDs), err)
			}
		}
	}
}
