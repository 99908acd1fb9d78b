package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/sitehand/sitehand/scripts/plugins/netlog"
	"github.com/sitehand/sitehand/scripts/plugins/record"
	"github.com/sitehand/sitehand/scripts/plugins/sdk"
)

const (
	maxElements = 2000
	maxColours  = 24
	maxChars    = 200
)

type capture struct {
	Title      string       `json:"title"`
	URL        string       `json:"url"`
	CapturedAt string       `json:"capturedAt"`
	Width      int          `json:"width"`
	Height     int          `json:"height"`
	Nodes      int          `json:"nodes"`
	Requests   int          `json:"requests"`
	LeftOut    int          `json:"leftOut"`
	Elements   []element    `json:"elements,omitempty"`
	Endpoints  []endpoint   `json:"endpoints,omitempty"`
	Variables  [][2]string  `json:"variables,omitempty"`
	Colours    []string     `json:"colours,omitempty"`
	Fonts      []string     `json:"fonts,omitempty"`
	Gaps       []record.Gap `json:"gaps,omitempty"`
}

type element struct {
	I         int32    `json:"i"`
	Kind      string   `json:"kind"`
	Name      string   `json:"name"`
	Box       []int32  `json:"box,omitempty"`
	Selectors []string `json:"selectors"` // those that match it alone, best first
	Locator   string   `json:"locator,omitempty"`
	Score     uint32   `json:"score"`
	Reason    string   `json:"reason"`
	Fragile   bool     `json:"fragile,omitempty"`
}

type endpoint struct {
	Method   string   `json:"method"`
	Path     string   `json:"path"`
	Calls    int      `json:"calls"`
	Statuses []int    `json:"statuses,omitempty"`
	Triggers []string `json:"triggers,omitempty"`
	Call     string   `json:"call,omitempty"`
}

func describe(r *record.Record, endpoints []netlog.Endpoint) capture {
	meta := &r.Meta
	c := capture{
		Title: meta.Title, URL: meta.URL, CapturedAt: meta.CapturedAt, Requests: meta.Requests,
		Width: max(meta.ScrollW, meta.ViewportW), Height: max(meta.ScrollH, meta.ViewportH),
		Gaps:    meta.Gaps,
		Colours: commonest(r.Tree, "color", "background-color"), Fonts: commonest(r.Tree, "font-family"),
	}
	for _, variable := range meta.Variables {
		c.Variables = append(c.Variables, [2]string{variable.Name, sdk.Cut(variable.Value, maxChars)})
	}
	for i := range endpoints {
		c.Endpoints = append(c.Endpoints, describeEndpoint(&endpoints[i]))
	}
	var shown, hidden []int32
	for i := range int32(len(r.Tree.Nodes)) {
		node := &r.Tree.Nodes[i]
		if node.Number == record.None {
			continue
		}
		if c.Nodes++; node.Is(record.Interactive | record.Visible) {
			shown = append(shown, i)
		} else if node.Is(record.Interactive) {
			hidden = append(hidden, i)
		}
	}
	all := slices.Concat(shown, hidden)
	c.LeftOut = max(0, len(all)-maxElements)
	for _, i := range all[:len(all)-c.LeftOut] {
		c.Elements = append(c.Elements, describeElement(r, i))
	}
	return c
}

func describeEndpoint(from *netlog.Endpoint) endpoint {
	e := endpoint{Method: from.Method, Path: strings.TrimPrefix(from.Title, from.Method+" "), Calls: from.Calls, Call: from.Call}
	for _, response := range from.Responses {
		e.Statuses = append(e.Statuses, response.Status)
	}
	for _, trigger := range from.Triggers {
		e.Triggers = append(e.Triggers, trigger.String())
	}
	return e
}

func describeElement(r *record.Record, i int32) element {
	tree, ranking := r.Tree, r.Ranking
	node, best, prefix := &tree.Nodes[i], ranking.Best(i), ranking.Prefix(tree, i)
	e := element{
		I: node.Number, Kind: tree.Get(cmp.Or(node.Role, node.Tag)), Name: sdk.Cut(tree.Get(cmp.Or(node.Name, node.Text)), maxChars),
		Box: boxOnPage(r, i), Locator: ranking.Get(ranking.Nodes[i].Locator),
		Score: best.Score, Reason: ranking.Get(best.Reason), Fragile: best.Fragile != 0,
	}
	for n, candidate := range ranking.Of(i) {
		if n == 0 || candidate.Matches == 1 {
			e.Selectors = append(e.Selectors, prefix+ranking.Get(candidate.Selector))
		}
	}
	return e
}

// boxOnPage returns x, y, width and height in the screenshot, or nil for an element that does not show there.
func boxOnPage(r *record.Record, i int32) []int32 {
	nodes := r.Tree.Nodes
	if !nodes[i].Is(record.Visible) {
		return nil
	}
	box := nodes[i].Rect
	left, top, right, bottom := box.X, box.Y, box.X+box.W, box.Y+box.H
	for root := nodes[i].Root; root != 0; root = nodes[nodes[root].Parent].Root {
		if frame := nodes[root].Rect; nodes[root].Kind == record.Document {
			left, top = frame.X+max(left, 0), frame.Y+max(top, 0)
			right, bottom = frame.X+min(right, frame.W), frame.Y+min(bottom, frame.H)
		}
	}
	if right <= left || bottom <= top {
		return nil
	}
	return []int32{left + int32(r.Meta.ScrollX), top + int32(r.Meta.ScrollY), right - left, bottom - top}
}

// commonest returns the values that the page gives the properties, the most used first.
func commonest(tree *record.Tree, properties ...string) []string {
	uses := map[string]int{}
	for i := range int32(len(tree.Nodes)) {
		for _, style := range tree.Styles(i) {
			if slices.Contains(properties, tree.Get(style.Name)) {
				uses[tree.Get(style.Value)]++
			}
		}
	}
	delete(uses, "rgba(0, 0, 0, 0)")
	values := slices.SortedFunc(maps.Keys(uses), func(a, b string) int { return cmp.Or(uses[b]-uses[a], cmp.Compare(a, b)) })
	return values[:min(len(values), maxColours)]
}
