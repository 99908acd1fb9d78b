// Package selectorsmd renders selectors.md, the page of a bundle that a script's author reads first.
package selectorsmd

import (
	"github.com/sitehand/sitehand/scripts/plugins/record"
	"github.com/sitehand/sitehand/scripts/plugins/sdk"
)

const (
	maxTextChars      = 40
	maxListsPerRegion = 8
)

const notes = `
## Notes for the extension author

- Each best selector matched one element when the page was captured. ` + "`a >>> b`" + ` means: find ` + "`a`" + `, then run ` + "`b`" + ` in its shadow root or frame.
- The score, 0 to 100, rates how likely a selector is to outlive a redeploy. A selector that counts places does so from both ends: when a sibling comes or goes it matches nothing, not the wrong element.
- ` + "`dom.json`" + ` has every element, hidden ones too, with more alternatives. Look one up by its ` + "`#`" + `, which is ` + "`i`" + ` there.
- After a redeploy, ` + "`sitehand check <this folder>`" + ` says which selectors broke and what to use instead.
`

type writer struct {
	*sdk.File
	tree    *record.Tree
	ranking *record.Ranking
}

// Write renders the file for a ranked record.
func Write(f *sdk.File, r *record.Record) {
	w, regions := writer{f, r.Tree, r.Ranking}, findRegions(r)
	elements, controls := 0, 0
	for i := range r.Tree.Nodes {
		if r.Tree.Nodes[i].Number != record.None {
			elements++
		}
	}
	for _, in := range regions {
		controls += len(in.controls)
	}
	f.Raw("# Selectors — ").Prose(r.Meta.Title).Raw("\n\nURL: ").Code(r.Meta.URL).Raw("\n\n")
	f.Int(elements).Raw(" elements captured, of which ").Int(controls).Raw(" are visible controls.\n")
	limit := quota(regions)
	for i := range regions[:min(len(regions), maxRows)] {
		w.region(&regions[i], limit)
	}
	if left := len(regions) - maxRows; left > 0 {
		f.Raw("\n").Int(left).Raw(" more regions are in `dom.json`.\n")
	}
	f.Raw(notes)
}

func (w writer) region(in *region, limit int) {
	w.Raw("\n## ").Raw(regionTitle(w.tree, in.node))
	node := &w.tree.Nodes[in.node]
	switch {
	case node.Kind == record.Document && in.node != 0:
		w.Raw(" ").Code(w.ranking.Selector(w.tree, node.Parent))
	case node.Name != 0:
		w.Raw(": ").Prose(sdk.Cut(w.tree.Get(node.Name), 2*maxTextChars))
	}
	w.Raw("\n")
	rows := in.rows(limit)
	if len(rows) > 0 {
		w.Raw("\n| # | tag | role | text | best selector | matches | why | score | or |\n|---|---|---|---|---|---|---|---|---|\n")
	}
	for _, i := range rows {
		w.row(i)
	}
	if left := len(in.controls) + len(in.hooks) - len(rows); left > 0 {
		w.Raw("\n").Int(left).Raw(" more elements of this region are in `dom.json`.\n")
	}
	for _, list := range in.lists[:min(len(in.lists), maxListsPerRegion)] {
		w.list(list)
	}
	if left := len(in.lists) - maxListsPerRegion; left > 0 {
		w.Raw("\n").Int(left).Raw(" more lists of this region are in `dom.json`.\n")
	}
}

func (w writer) row(i int32) {
	node, best, prefix := &w.tree.Nodes[i], w.ranking.Best(i), w.ranking.Prefix(w.tree, i)
	w.Raw("| ").Int(int(node.Number)).Raw(" | ").Prose(w.tree.Tag(i)).Raw(" | ").Prose(w.tree.Get(node.Role))
	w.Raw(" | ").Prose(w.textOf(i)).Raw(" | ").CodeCell(prefix + w.ranking.Get(best.Selector))
	if best.Matches == 1 {
		w.Raw(" | unique | ")
	} else {
		w.Raw(" | NOT unique | ")
	}
	if best.Fragile != 0 {
		w.Raw("**fragile**: ")
	}
	w.Prose(w.ranking.Get(best.Reason)).Raw(" | ").Int(int(best.Score)).Raw(" | ").CodeCell(w.fallback(i, prefix)).Raw(" |\n")
}

// fallback is the role locator, or else a selector that rests on other evidence and is not fragile.
func (w writer) fallback(i int32, prefix string) string {
	if locator := w.ranking.Nodes[i].Locator; locator != 0 {
		return w.ranking.Get(locator)
	}
	for n, candidate := range w.ranking.Of(i) {
		if n > 0 && candidate.Matches == 1 && candidate.Fragile == 0 {
			return prefix + w.ranking.Get(candidate.Selector)
		}
	}
	return ""
}

func (w writer) textOf(i int32) string {
	text := w.tree.Nodes[i].Name
	if text == 0 {
		text = w.tree.Nodes[i].Text
	}
	return sdk.Cut(w.tree.Get(text), maxTextChars)
}

func (w writer) list(list record.List) {
	w.Raw("\nA list of ").Int(int(list.Items)).Raw(": ").Code(w.ranking.Prefix(w.tree, list.First) + w.ranking.Get(list.Selector))
	w.Raw("\n\n| field | within an item | example |\n|---|---|---|\n")
	for _, field := range w.ranking.FieldsOf(list) {
		w.Raw("| ").Prose(w.ranking.Get(field.Name)).Raw(" | ").CodeCell(w.ranking.Get(field.Selector))
		w.Raw(" | ").Prose(w.textOf(field.Node)).Raw(" |\n")
	}
}
