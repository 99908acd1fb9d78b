// Package check holds a bundle against the live page: which selectors still find their elements,
// what to use for those that do not, and how the API has changed.
package check

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sitehand/sitehand/hostapi/capture"
	"github.com/sitehand/sitehand/hostapi/check/match"
	"github.com/sitehand/sitehand/hostapi/check/query"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/scripts/plugins/record"
	"github.com/sitehand/sitehand/scripts/plugins/sdk"
)

// The states of a selector. An endpoint may be OK or Moved too.
const (
	OK        = "ok"        // it matches the same element, alone
	Moved     = "moved"     // it does not, and the repair does
	Missing   = "missing"   // the element is gone
	Ambiguous = "ambiguous" // the evidence does not settle which element it is, if any
)

const (
	maxLabelChars = 60
	// probeBudget bounds the repairs that the browser confirms as well, times the nodes that it walks for each.
	probeBudget = 4_000_000
)

// Selector is the outcome for one selector.
type Selector struct {
	I        int     `json:"i"` // its element in dom.json, or -1
	Selector string  `json:"selector"`
	State    string  `json:"state"`
	Repair   *string `json:"repair"`
	Element  string  `json:"element,omitzero"` // as it was: button "Save"
	Hidden   bool    `json:"hidden,omitzero"`  // when it was captured
	Note     string  `json:"note,omitzero"`
	Line     int     `json:"line,omitzero"` // in the script

	probe capture.Probe // of a repair for one element
}

// Comparison is a bundle and a ranked record of the live page, with their elements paired.
type Comparison struct {
	bundle *Bundle
	live   *record.Record
	page   *query.Page
	match.Result
}

// Compare pairs the elements. It reads only the trees, so the record may be ranked later.
func Compare(bundle *Bundle, live *record.Record) *Comparison {
	c := &Comparison{bundle: bundle, live: live, page: query.New(live.Tree)}
	top := int32(record.None)
	if found, _ := c.page.All(bundle.Selectors[0]); len(found) == 1 { // a bad selector is reported with its node
		top = found[0]
	}
	c.Result = match.Trees(bundle.Tree, live.Tree, top)
	return c
}

// Selectors judges the best selector of each interactive node.
func (c *Comparison) Selectors(ctx context.Context) ([]Selector, error) {
	selectors := []Selector{}
	for i := range int32(len(c.bundle.Tree.Nodes)) {
		node := &c.bundle.Tree.Nodes[i]
		if !node.Is(record.Interactive) {
			continue
		}
		selector := c.bundle.Selectors[node.Number]
		found, err := c.page.All(selector)
		if err != nil {
			return nil, fault.New(fault.InvalidArgument, "dom.json has been edited: node %d has the selector %q, and %w. "+
				"Restore it, or capture the page again.", node.Number, selector, err)
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		selectors = append(selectors, c.judgeControl(i, selector, found))
	}
	return selectors, nil
}

// judgeControl follows what a user acts on, even where that has passed to another element.
func (c *Comparison) judgeControl(i int32, selector string, found []int32) Selector {
	twin := c.Twins[i]
	heir, passed := c.Heirs[i]
	switch {
	case passed:
		s := c.judge(i, heir, selector, found)
		if slices.Equal(found, []int32{twin}) {
			s.Note = "the selector still matches it, but the control is now " + describe(c.live.Tree, heir)
		}
		return s
	case twin == record.None:
	case c.isOnlyAHolder(i, twin) && !slices.Equal(found, []int32{twin}):
		twin = record.None
	case len(found) == 1 && isOneControl(c.live.Tree, min(twin, found[0]), max(twin, found[0])):
		twin = found[0]
	}
	return c.judge(i, twin, selector, found)
}

// isOnlyAHolder reports whether a control's twin has neither its role nor its label, only some of what it held.
func (c *Comparison) isOnlyAHolder(i, twin int32) bool {
	was, now := &c.bundle.Tree.Nodes[i], &c.live.Tree.Nodes[twin]
	return was.Role != 0 && now.Role == 0 && !now.Is(record.Interactive) && match.Label(c.bundle.Tree, i) != match.Label(c.live.Tree, twin)
}

// isOneControl reports whether a control only wraps another that says the same, as a component does its button.
func isOneControl(tree *record.Tree, outer, inner int32) bool {
	a, b := &tree.Nodes[outer], &tree.Nodes[inner]
	return inner < a.End && a.Is(record.Interactive) && b.Is(record.Interactive) && a.Name != 0 && a.Name == b.Name
}

// judge gives the state of a selector for the old node i, given what that has become and what the selector now finds.
func (c *Comparison) judge(i, twin int32, selector string, found []int32) Selector {
	old := c.bundle.Tree
	s := Selector{I: int(old.Nodes[i].Number), Selector: selector, Element: describe(old, i), Hidden: !old.Nodes[i].Is(record.Visible)}
	switch {
	case twin != record.None && len(found) == 1 && found[0] == twin:
		s.State, s.Note = OK, c.difference(i, twin)
	case twin != record.None:
		s.State, s.Note = Moved, cmp.Or(c.nowFinds(found), c.difference(i, twin))
		c.repair(&s, twin)
	case c.Unsure[i]:
		s.State, s.Note = Ambiguous, cmp.Or(c.nowFinds(found), "an element like it is there, but nothing shows that it is the same")
	default:
		s.State, s.Note = Missing, c.nowFinds(found)
	}
	return s
}

// repair takes the best of the twin's selectors that finds it alone.
func (c *Comparison) repair(s *Selector, twin int32) {
	ranking := c.live.Ranking
	for _, candidate := range ranking.Of(twin) {
		local := ranking.Get(candidate.Selector)
		whole := ranking.Prefix(c.live.Tree, twin) + local
		if found, _ := c.page.All(whole); candidate.Matches == 1 && slices.Equal(found, []int32{twin}) {
			s.Repair, s.probe = &whole, capture.Probe{Node: twin, Selector: local}
			return
		}
	}
	s.State, s.Note = Ambiguous, "it is there, but no selector finds it alone"
}

func (c *Comparison) nowFinds(found []int32) string {
	switch len(found) {
	case 0:
		return ""
	case 1:
		return "the selector now matches " + describe(c.live.Tree, found[0])
	}
	return fmt.Sprintf("the selector now matches %d elements", len(found))
}

func (c *Comparison) difference(i, twin int32) string {
	old, live := c.bundle.Tree, c.live.Tree
	if now := describe(live, twin); now != describe(old, i) {
		return "it is now " + now
	}
	if old.Nodes[i].Is(record.Visible) && !live.Nodes[twin].Is(record.Visible) {
		return "it is now hidden"
	}
	return ""
}

func describe(tree *record.Tree, i int32) string {
	kind := tree.Get(tree.Nodes[i].Role)
	if kind == "" || kind == "generic" {
		kind = strings.ToLower(tree.Tag(i))
	}
	if label := match.Label(tree, i); label != "" {
		return fmt.Sprintf("%s %q", kind, sdk.Cut(label, maxLabelChars))
	}
	return kind
}

// confirm runs the repairs in the browser too, and withdraws any that the page has meanwhile made wrong.
func confirm(ctx context.Context, live *capture.Reading, selectors []Selector) error {
	var probes []capture.Probe
	var probed []*Selector
	for i := range selectors {
		if s := &selectors[i]; s.probe.Selector != "" && len(s.probe.Selector) <= capture.MaxProbeBytes &&
			len(probes)*len(live.Tree.Nodes) < probeBudget {
			probes, probed = append(probes, s.probe), append(probed, s)
		}
	}
	outcomes, err := live.Confirm(ctx, probes)
	for n, outcome := range outcomes {
		if s := probed[n]; outcome != 1 && outcome != capture.Gone {
			s.State, s.Repair, s.Note = Ambiguous, nil, "it was found, but the page changed before its repair was confirmed"
		}
	}
	return err
}
