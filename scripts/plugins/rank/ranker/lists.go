package ranker

import (
	"strings"

	"github.com/sitehand/sitehand/scripts/plugins/record"
)

const (
	minItems     = 3
	maxLists     = 200
	maxFields    = 12
	maxItemParts = 96 // descendants of an item that are considered as fields
	sampledItems = 4
)

// addLists finds runs of rows or cards, and gives each one selector and relative ones for its fields.
func (r *ranker) addLists() {
	for e := int32(0); int(e) < len(r.elements) && len(r.out.Lists) < maxLists; e++ {
		// The second of a run is its model, since the first is often a heading.
		el, node := &r.elements[e], r.node(e)
		if el.peers >= minItems && node.Nth == 2 && el.children > 0 && el.tag.clue != 0 && !el.oddSiblings &&
			node.Is(record.Wanted|record.Visible) {
			r.addList(e)
		}
	}
}

func (r *ranker) addList(model int32) {
	shape, items := r.itemsLike(model)
	if len(items) < minItems || !r.isItem(shape) {
		return
	}
	samples := make([]int32, 0, sampledItems)
	for i := len(items) - 1; i >= 0 && len(samples) < sampledItems; i -= max(1, len(items)/sampledItems) {
		if items[i] != model {
			samples = append(samples, items[i])
		}
	}
	start := len(r.out.Fields)
	r.addFields(model, samples)
	if count := len(r.out.Fields) - start; count > 0 {
		r.out.Lists = append(r.out.Lists, record.List{
			First: r.elements[items[0]].node, Selector: r.spellList(items, shape), Items: uint32(len(items)),
			Fields: record.Span{Start: uint32(start), Count: uint32(count)},
		})
	}
}

// itemsLike returns the best shape that the model shares with most siblings of its tag, and those that have it.
func (r *ranker) itemsLike(model int32) (compound, []int32) {
	el := &r.elements[model]
	items := make([]int32, 0, el.peers)
	collect := func(shape compound) {
		items = items[:0]
		for e := el.parent + 1; e != none; e = r.next(e) {
			if r.matches(e, shape) {
				items = append(items, e)
			}
		}
	}
	for _, m := range r.usableMarks(model) {
		if cl := &r.clues[m.clue]; cl.cost < fragileCost && cl.last-cl.first >= minItems {
			shape := compound{tag: el.tag.clue, first: m.clue}
			if collect(shape); len(items) >= minItems && 2*len(items) > int(el.peers) {
				return shape, items
			}
		}
	}
	shape := compound{tag: el.tag.clue}
	collect(shape)
	return shape, items
}

// isItem rules out the runs that are prose or the cells of one row.
func (r *ranker) isItem(shape compound) bool {
	switch r.clues[shape.tag].value {
	case "td", "th", "tbody":
		return false
	case "p", "span", "h2", "h3", "h4", "sup", "i", "b", "em", "strong", "ul", "ol", "dl", "table":
		return shape.first != 0 && r.clues[shape.tag].value != "sup"
	}
	return true
}

func (r *ranker) spellList(items []int32, shape compound) record.Str {
	anchor, how := r.elements[items[0]].parent, childOf
	if shape.first != 0 {
		for a := anchor; len(r.carriers(shape.first, a+1, r.elements[a].end)) == len(items); a = r.choices[a].cheaper {
			if anchor, how = a, inside; r.isRoot(a) {
				break
			}
		}
	}
	r.out.Data = r.appendCompound(r.startAt(r.bestText(anchor), how), shape)
	return r.out.Seal()
}

// part is how a descendant of the model is reached from its item.
type part struct {
	clue  int32               // the only one of its kind in the item, or 0 if the part is reached through its parent
	twins [sampledItems]int32 // what the same selector finds in each sample, or none
}

func (r *ranker) addFields(model int32, samples []int32) {
	var parts [maxItemParts]part
	copy(parts[0].twins[:], samples)
	start := len(r.out.Fields)
	for e := model + 1; e < min(r.elements[model].end, model+maxItemParts) && len(r.out.Fields)-start < maxFields; e++ {
		p := &parts[e-model]
		found := r.findByClue(p, e, model, samples)
		if !found {
			found = r.findByPlace(p, e, &parts[r.elements[e].parent-model], len(samples))
		}
		node := r.node(e)
		if found && node.Is(record.Visible) && (node.Is(record.Interactive) || node.Text != 0 || r.tree.Get(node.Tag) == "img") {
			name := r.out.Add(r.fieldName(e, p))
			r.out.Data = r.appendPart(r.out.Data, e, model, parts[:], false)
			r.out.Fields = append(r.out.Fields, record.Field{Node: r.elements[e].node, Name: name, Selector: r.out.Seal()})
		}
	}
}

func (r *ranker) findByClue(p *part, e, model int32, samples []int32) bool {
	try := func(c int32) bool {
		if c == 0 || r.clues[c].cost >= fragileCost || len(r.carriers(c, model+1, r.elements[model].end)) != 1 {
			return false
		}
		found := 0
		for i, sample := range samples {
			p.twins[i] = none
			if twins := r.carriers(c, sample+1, r.elements[sample].end); len(twins) == 1 {
				p.twins[i] = twins[0]
				found++
			}
		}
		if 2*found <= len(samples) {
			return false
		}
		p.clue = c
		return true
	}
	for _, m := range r.usableMarks(e) {
		if try(m.clue) {
			return true
		}
	}
	return try(r.elements[e].tag.clue)
}

func (r *ranker) findByPlace(p *part, e int32, parent *part, samples int) bool {
	found, node := 0, r.node(e)
	for i, holder := range parent.twins[:samples] {
		p.twins[i] = none
		if holder == none || r.elements[holder].children == 0 {
			continue
		}
		for child, steps := holder+1, 0; child != none && steps < maxItemParts; child, steps = r.next(child), steps+1 {
			if twin := r.node(child); twin.Tag == node.Tag && twin.Nth == node.Nth {
				p.twins[i] = child
				found++
				break
			}
		}
	}
	return 2*found > samples
}

// appendPart spells a part's selector. One of several steps starts at :scope, lest its first match outside the item.
func (r *ranker) appendPart(css []byte, e, model int32, parts []part, scoped bool) []byte {
	el := &r.elements[e]
	switch {
	case e == model:
		return append(css, ":scope"...)
	case parts[e-model].clue != 0 && scoped:
		return r.appendClue(append(css, ":scope "...), parts[e-model].clue)
	case parts[e-model].clue != 0:
		return r.appendClue(css, parts[e-model].clue)
	}
	css = append(r.appendPart(css, el.parent, model, parts, true), " > "...)
	css = r.appendCompound(css, compound{tag: el.tag.clue})
	if el.peers > 1 || el.oddSiblings || el.tag.clue == 0 {
		css = r.appendPlace(css, e, false)
	}
	return css
}

// fieldName names a field after its clue, as "price" for .card__price, or else after its role or tag.
func (r *ranker) fieldName(e int32, p *part) string {
	if cl := &r.clues[p.clue]; p.clue != 0 && cl.test != isTag {
		name := strings.Trim(cl.value, "_- ")
		if at := strings.LastIndexByte(name, '_'); cl.kind == byClass {
			return name[at+1:]
		}
		return name
	}
	if role := r.tree.Get(r.node(e).Role); role != "" && role != "generic" {
		return role
	}
	return r.tree.Get(r.node(e).Tag)
}
