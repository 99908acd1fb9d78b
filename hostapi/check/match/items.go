package match

import (
	"slices"

	"github.com/sitehand/sitehand/scripts/plugins/record"
)

// An item is a row or a card. Its controls look like those of every other item, so they are the same controls
// only while the item is about the same thing.

// maxItemTelling is the most that an item says. A larger element is a part of the layout.
const maxItemTelling = 24

// subject is what an item is about: its own key, and the texts and link targets in it, but not its buttons' labels.
type subject struct {
	tag           uint64
	values, words []uint64
}

// findSubjects gives each element the subject of the nearest item that it is in.
func (s *side) findSubjects() {
	for e := int32(1); int(e) < len(s.elements); e++ {
		el := &s.elements[e]
		el.subject = s.elements[el.parent].subject
		if telling := s.tellingIn(e); len(telling) > 0 && len(telling) <= maxItemTelling && s.isItem(e) {
			if found := s.subjectOf(el, telling); len(found.values) > 0 {
				el.subject = found
			}
		}
	}
}

func (s *side) isItem(e int32) bool {
	el := &s.elements[e]
	switch s.tree.Tag(el.node) {
	case "li", "tr", "article":
		return true
	}
	return el.values[classes] != 0 && slices.ContainsFunc([]int32{el.previous, el.next}, func(sibling int32) bool {
		return sibling != none && s.elements[sibling].shape == el.shape
	})
}

func (s *side) subjectOf(item *element, telling []int32) *subject {
	found := &subject{tag: item.values[tag]}
	add := func(value uint64, words ...uint64) {
		if value != 0 {
			found.values, found.words = append(found.values, value), append(found.words, words...)
		}
	}
	if node := &s.tree.Nodes[item.node]; node.OwnText != 0 {
		add(item.values[wording], item.words...)
	}
	for _, attr := range item.attrs {
		if len(s.postings[attr]) <= few && len(s.with(attr, item.parent)) == 1 {
			add(attr)
		}
	}
	for _, d := range telling {
		el := &s.elements[d]
		if link := el.values[target]; link != 0 || !s.tree.Nodes[el.node].Is(record.Interactive) && (el.end == d+1 || el.values[wording] != 0) {
			add(link, link&^isNumber)
			if link != 0 || el.values[wording] != 0 {
				add(el.values[label], el.words...)
			}
		}
	}
	found.values, found.words = asSet(found.values), asSet(found.words)
	return found
}

// inOtherItem reports whether two elements are in items about different things, and have no id or target to outweigh that.
func (a *element) inOtherItem(b *element) bool {
	x, y := a.subject, b.subject
	if x == nil || y == nil || x.tag != y.tag || shared(x.values, y.values) > 0 || nearlySame(x.words, y.words) {
		return false
	}
	return !a.hasSame(&b.profile, stableID, target)
}

// nearlySame reports whether the words could be one text, reworded or added to.
// Another number makes it another thing: "Invoice number 17" is not "Invoice number 18".
func nearlySame(a, b []uint64) bool {
	const enough = 0.6
	if hasOwnNumber(a, b) && hasOwnNumber(b, a) {
		return false
	}
	return dice(a, b) >= enough || nested(a, b)
}

func hasOwnNumber(words, others []uint64) bool {
	return slices.ContainsFunc(words, func(word uint64) bool { return word&isNumber != 0 && !slices.Contains(others, word) })
}
