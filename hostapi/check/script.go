package check

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sitehand/sitehand/hostapi/check/query"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/scripts/plugins/rank/evidence"
	"github.com/sitehand/sitehand/scripts/plugins/record"
)

// Skipped is a selector of a script that the bundle cannot speak for.
type Skipped struct {
	Selector string `json:"selector"`
	Line     int    `json:"line"`
	Reason   string `json:"reason"`
}

// Script judges the selectors of a script by the elements that they match in the bundle.
func (c *Comparison) Script(ctx context.Context, script Script) (selectors []Selector, skipped []Skipped, err error) {
	old, origins := query.New(c.bundle.Tree), c.origins()
	for _, l := range script {
		was, err := old.Anywhere(l.selector)
		now, _ := c.page.Anywhere(l.selector) // it parses there if it does here
		switch {
		case ctx.Err() != nil:
			return nil, nil, ctx.Err()
		case len(was) == 0 && len(now) == 1 && origins[now[0]] != record.None && l.certain && c.bundle.Selectors[0] != "body":
			// It starts above the part of the page that was captured.
			selectors = append(selectors, c.judge(origins[now[0]], now[0], l.selector, now))
		case len(was) == 0:
			if l.certain {
				skipped = append(skipped, Skipped{l.selector, l.line, whySkipped(err, len(now))})
			}
			continue
		case len(was) == 1 || l.first && len(now) > 0 && c.Twins[was[0]] == now[0]:
			if l.first && len(now) > 0 {
				now = now[:1]
			}
			selectors = append(selectors, c.withinRoot(c.judge(was[0], c.Twins[was[0]], l.selector, now)))
		default:
			selectors = append(selectors, c.judgeMany(l.selector, was, now, origins))
		}
		selectors[len(selectors)-1].Line = l.line
	}
	if len(selectors) == 0 {
		return nil, nil, fault.New(fault.InvalidArgument, "no selector of the script matches anything in the bundle, so there is nothing to check. "+
			"Capture the page in the state in which the script runs, or check without the script.")
	}
	return selectors, skipped, nil
}

func whySkipped(err error, liveMatches int) string {
	if err != nil {
		return err.Error()
	}
	return fmt.Sprintf("it matches nothing in the bundle, and %d on the live page", liveMatches)
}

// origins returns, for each live node, the old one that it was.
func (c *Comparison) origins() []int32 {
	origins := slices.Repeat([]int32{record.None}, len(c.live.Tree.Nodes))
	for i, twin := range c.Twins {
		if twin != record.None {
			origins[twin] = int32(i)
		}
	}
	return origins
}

// withinRoot drops the chain from the repair of a selector that had none: the script finds the root by itself.
func (c *Comparison) withinRoot(s Selector) Selector {
	if s.Repair != nil && !strings.Contains(s.Selector, ">>>") && strings.Contains(c.bundle.Selectors[s.I], record.Boundary) {
		s.Repair = &s.probe.Selector
	}
	return s
}

// judgeMany judges a selector for several elements, such as the rows of a list. Rows may come and go, but it must
// find all those that stayed, and nothing that it used to leave out.
func (c *Comparison) judgeMany(selector string, was, now, origins []int32) Selector {
	old := c.bundle.Tree
	s := Selector{I: int(old.Nodes[was[0]].Number), Selector: selector, Element: fmt.Sprintf("%d elements, from %s on", len(was), describe(old, was[0]))}
	var twins []int32
	for _, i := range was {
		if c.Twins[i] != record.None {
			twins = append(twins, c.Twins[i])
		}
	}
	fits := func(found []int32) bool {
		return len(found) > 0 && !slices.ContainsFunc(twins, func(twin int32) bool { return !has(found, twin) }) &&
			!slices.ContainsFunc(found, func(i int32) bool { return origins[i] != record.None && !has(was, origins[i]) })
	}
	if fits(now) {
		s.State = OK
		return s
	}
	s.State, s.Note = Ambiguous, c.nowFinds(now)
	if len(twins) == 0 {
		if !slices.ContainsFunc(was, func(i int32) bool { return c.Unsure[i] }) {
			s.State = Missing
		}
		return s
	}
	for _, candidate := range c.sharedSelectors(twins[0]) {
		if found, _ := c.page.Anywhere(candidate); fits(found) {
			s.State, s.Repair = Moved, &candidate
			return s
		}
	}
	s.Note = fmt.Sprintf("%d of them are still there, but no one selector finds just those", len(twins))
	return s
}

func has(sorted []int32, i int32) bool {
	_, found := slices.BinarySearch(sorted, i)
	return found
}

// sharedSelectors proposes selectors for a live element and its like, the best first.
func (c *Comparison) sharedSelectors(i int32) []string {
	tree, ranking := c.live.Tree, c.live.Ranking
	var own, hashed []string
	if hook, _ := tree.Attr(i, "data-testid"); hook != "" {
		own = append(own, `[data-testid="`+escapeName(hook)+`"]`)
	}
	for _, class := range tree.Classes(i) {
		switch name := tree.Get(class); {
		case evidence.Class(name).Verdict == evidence.Stable:
			own = append(own, "."+escapeName(name))
		case evidence.Class(name).Stem != "":
			own = append(own, `[class*="`+escapeName(evidence.Class(name).Stem)+`"]`)
		default:
			hashed = append(hashed, "."+escapeName(name))
		}
	}
	proposals := slices.Clone(own)
	for _, list := range ranking.Lists {
		if holder := tree.Nodes[list.First].Parent; i < holder || i >= tree.Nodes[holder].End {
			continue
		}
		items := ranking.Get(list.Selector)
		proposals = append(proposals, items)
		for _, field := range ranking.FieldsOf(list) {
			proposals = append(proposals, items+" "+strings.TrimPrefix(ranking.Get(field.Selector), ":scope "))
		}
	}
	for a, levels := tree.Nodes[i].Parent, 0; levels < 8 && len(ranking.Of(a)) > 0; a, levels = tree.Nodes[a].Parent, levels+1 {
		for _, step := range append(slices.Clone(own), escapeName(tree.Tag(i))) {
			proposals = append(proposals, ranking.Get(ranking.Best(a).Selector)+" "+step)
		}
	}
	return append(proposals, hashed...)
}
