package match

import (
	"slices"

	"github.com/sitehand/sitehand/scripts/plugins/record"
)

const (
	none = record.None
	// few is how many elements may share a value that still tells them from the rest.
	few = 3
)

// element is an element of one page. Frames and shadow roots are flattened into their hosts.
type element struct {
	profile
	node           int32
	parent, end    int32
	previous, next int32    // siblings
	twin           int32    // on the other page, or none
	subject        *subject // of the item that it is in, or nil
	telling        int32    // how many elements before it are in side.telling
}

// side is one of the two pages. Its element 0 stands for the document.
type side struct {
	tree     *record.Tree
	other    *side
	elements []element
	postings map[uint64][]int32 // the elements that have each key
	telling  []int32            // the elements that say something which few others say
}

func newSide(tree *record.Tree, h *hasher) *side {
	s := &side{tree: tree, postings: make(map[uint64][]int32, len(tree.Nodes))}
	s.collect(h)
	for e := int32(len(s.elements)) - 1; e > 0; e-- {
		el := &s.elements[e]
		if el.end > e+1 {
			el.keys = append(el.keys, el.content)
		}
		parent := &s.elements[el.parent]
		parent.content, parent.exact = mix(parent.content, el.content), mix(parent.exact, el.exact)
	}
	for e := range int32(len(s.elements)) {
		el := &s.elements[e]
		el.keys = asSet(el.keys)
		for _, key := range slices.Concat(el.keys, el.numbers) {
			s.postings[key] = append(s.postings[key], e)
		}
	}
	for e := range int32(len(s.elements)) {
		el := &s.elements[e]
		el.data = asSet(slices.DeleteFunc(el.data, func(key uint64) bool { return len(s.postings[key]) > few }))
		if el.telling = int32(len(s.telling)); s.tells(e) {
			s.telling = append(s.telling, e)
		}
	}
	s.findSubjects()
	return s
}

func (s *side) collect(h *hasher) {
	nodes := s.tree.Nodes
	elementOf, lastChild := make([]int32, len(nodes)), []int32{none}
	count := 1
	for i := range nodes {
		if nodes[i].Kind == record.Element {
			count++
		}
	}
	s.elements = append(make([]element, 0, count), element{parent: none, previous: none, next: none})
	for i := int32(1); int(i) < len(nodes); i++ {
		parent := elementOf[nodes[i].Parent]
		elementOf[i] = parent
		switch nodes[i].Kind {
		case record.Fragment:
			i = nodes[i].End - 1
		case record.Element:
			e, previous := int32(len(s.elements)), lastChild[parent]
			s.elements = append(s.elements, element{profile: h.profile(s.tree, i), node: i, parent: parent, previous: previous, next: none, twin: none})
			if previous != none {
				s.elements[previous].next = e
			}
			elementOf[i], lastChild = e, append(lastChild, none)
			lastChild[parent] = e
		}
	}
	for e := int32(len(s.elements)) - 1; e >= 0; e-- {
		el := &s.elements[e]
		if el.end = max(el.end, e+1); e > 0 {
			s.elements[el.parent].end = max(s.elements[el.parent].end, el.end)
		}
	}
}

func (s *side) tells(e int32) bool {
	for _, single := range [...]property{testHook, stableID, fieldName, target, label} {
		if value := s.elements[e].values[single]; value != 0 && len(s.postings[mix(uint64(single), value)]) <= few {
			return true
		}
	}
	return false
}

// tellingIn returns the telling descendants of e.
func (s *side) tellingIn(e int32) []int32 {
	count := func(before int32) int32 {
		if int(before) == len(s.elements) {
			return int32(len(s.telling))
		}
		return s.elements[before].telling
	}
	return s.telling[count(e+1):count(s.elements[e].end)]
}

// with returns the descendants of scope that have a key.
func (s *side) with(key uint64, scope int32) []int32 {
	all := s.postings[key]
	start, _ := slices.BinarySearch(all, scope+1)
	count, _ := slices.BinarySearch(all[start:], s.elements[scope].end)
	return all[start : start+count]
}

func (s *side) holds(ancestor, e int32) bool { return e > ancestor && e < s.elements[ancestor].end }

// scopeOf returns the nearest ancestor that has a twin.
func (s *side) scopeOf(e int32) int32 {
	for e = s.elements[e].parent; s.elements[e].twin == none; {
		e = s.elements[e].parent
	}
	return e
}
