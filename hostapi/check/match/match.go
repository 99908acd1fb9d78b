// Package match pairs the elements of two versions of a page, one to one.
//
// The surest pairs come first: elements that share something which no other has. Each pair then narrows the search.
// Its ancestors are paired by what they hold, and what is not unique on the page may be unique inside them.
// Look-alikes that remain are paired by their order between paired neighbours, if their numbers agree.
// Whatever is left has no twin: a wrong pair is worse than none.
package match

import (
	"slices"

	"github.com/sitehand/sitehand/scripts/plugins/record"
)

// Result is indexed by the nodes of the old tree.
type Result struct {
	// Twins has the node that each has become, or record.None.
	Twins []int32
	// Unsure is true of a node without a twin when some element may be it, but the evidence does not settle which.
	Unsure []bool
	// Heirs has, for a control whose twin is no control, the control around or inside the twin that has taken over.
	Heirs map[int32]int32
}

// stage says which pairs a sweep accepts.
type stage struct {
	threshold float64
	numbers   bool // numbered ids count as keys. They come late, since a new row may have shifted them all.
	renames   bool // a label may have changed outright
}

var stages = [...]stage{
	{threshold: 0.85}, {threshold: 0.68}, {threshold: 0.5},
	{threshold: 0.5, numbers: true}, {threshold: 0.42, numbers: true, renames: true},
}

const (
	// margin is how far the best candidate must lead the next.
	margin = 0.03
	// maxRounds bounds the work. Few pages need more than three.
	maxRounds = 8
)

type matcher struct {
	old, live *side
	stage     stage
	pairs     int
	unsure    []bool // by old element
}

// Trees pairs the elements of old, which may be a part of a page, with those of live.
// top is the live node that old's first element is presumed to be, or record.None.
func Trees(old, live *record.Tree, top int32) Result {
	m, h := &matcher{}, newHasher(old, live)
	m.old, m.live = newSide(old, h), newSide(live, h)
	m.old.other, m.live.other = m.live, m.old
	m.unsure = make([]bool, len(m.old.elements))
	m.pair(0, 0)
	for _, m.stage = range stages {
		m.settle(m.sweep)
		if m.stage.threshold <= 0.5 {
			m.presume(top)
			m.settle(func() { m.alignRuns(); m.sweep() })
		}
	}
	m.doubtHiddenTwins()
	m.markRivals()

	result := Result{Twins: slices.Repeat([]int32{none}, len(old.Nodes)), Unsure: make([]bool, len(old.Nodes)), Heirs: m.heirs()}
	for e := range m.old.elements {
		if el := &m.old.elements[e]; el.twin != none {
			result.Twins[el.node] = m.live.elements[el.twin].node
		} else {
			result.Unsure[el.node] = m.unsure[e]
		}
	}
	return result
}

// presume pairs the first old element with a node, unless the evidence has found either a twin or speaks against it.
func (m *matcher) presume(node int32) {
	o, found := slices.BinarySearchFunc(m.live.elements, node, func(el element, node int32) int { return int(el.node - node) })
	if found && len(m.old.elements) > 1 && m.old.elements[1].twin == none && m.live.elements[o].twin == none &&
		m.old.similarity(1, int32(o)) >= m.stage.threshold {
		m.pair(1, int32(o))
	}
}

// settle repeats a pass until it finds no more pairs.
func (m *matcher) settle(pass func()) {
	for round, before := 0, -1; round < maxRounds && before != m.pairs; round++ {
		before = m.pairs
		pass()
	}
}

// pair joins two elements, and all their descendants if the subtrees are the same.
func (m *matcher) pair(e, o int32) {
	size := int32(1)
	if a, b := &m.old.elements[e], &m.live.elements[o]; a.exact == b.exact && a.end-e == b.end-o {
		size = a.end - e
	}
	for n := range size {
		if a, b := &m.old.elements[e+n], &m.live.elements[o+n]; n == 0 || a.twin == none && b.twin == none {
			a.twin, b.twin = o+n, e+n
			m.pairs++
		}
	}
}

// sweep goes down the page, so that a pair narrows the scope of its descendants, and up, so that it suggests ancestors.
func (m *matcher) sweep() {
	count := int32(len(m.old.elements))
	for e := range count {
		m.try(e)
	}
	for e := count - 1; e > 0; e-- {
		if m.old.elements[e].end > e+1 {
			m.try(e)
		}
	}
}

// try pairs e with its best candidate if e is also that one's best.
func (m *matcher) try(e int32) {
	if m.old.elements[e].twin != none {
		return
	}
	o, score := m.best(m.old, e)
	if o == none {
		return
	}
	if rival, rivalScore := m.best(m.live, o); rival == e || rivalScore < score {
		m.pair(e, o)
	}
}

// best returns the candidate of e that stands out, or none, and the highest score of any.
func (m *matcher) best(s *side, e int32) (int32, float64) {
	var buffer [32]int32
	best, top, second := int32(none), 0.0, 0.0
	for _, o := range s.appendHolders(s.appendNamesakes(buffer[:0], e, m.stage.numbers), e) {
		a, b := &s.elements[e], &s.other.elements[o]
		if a.inOtherItem(b) || a.unrelated(&b.profile) ||
			a.renamed(&b.profile) && !(m.stage.renames && a.vouched(&b.profile)) && s.shareInside(e, o) < 0.5 {
			continue
		}
		score := s.similarity(e, o)
		// Of a wrapper and what it wraps, the better one will do however near the other is.
		wraps := best != none && (s.other.holds(o, best) || s.other.holds(best, o))
		if !wraps {
			second = max(second, min(score, top))
		}
		if score > top {
			best, top = o, score
		}
	}
	if top < m.stage.threshold || top-second < margin {
		return none, top
	}
	return best, top
}

func (s *side) appendCandidate(found []int32, o int32) []int32 {
	if s.other.elements[o].twin != none || slices.Contains(found, o) {
		return found
	}
	return append(found, o)
}

// appendNamesakes adds the elements that alone share a key with e, inside its nearest paired ancestor or,
// if the key has left that, a farther one. Paired elements count too, or the last Delete button left over
// on each page would pass for unique.
func (s *side) appendNamesakes(found []int32, e int32, numbers bool) []int32 {
	const maxScopes = 4
	el, nearest := &s.elements[e], s.scopeOf(e)
	keys := el.keys
	if numbers {
		keys = slices.Concat(keys, el.numbers)
	}
	for _, key := range keys {
		if len(s.other.postings[key]) == 0 {
			continue
		}
		for scope, tried := nearest, 1; len(s.with(key, scope)) == 1; tried++ {
			there := s.other.with(key, s.elements[scope].twin)
			if len(there) == 1 {
				found = s.appendCandidate(found, there[0])
			}
			if len(there) > 0 || scope == 0 {
				break
			}
			if scope = s.scopeOf(scope); tried == maxScopes {
				scope = 0
			}
		}
	}
	return found
}

// appendHolders adds the nearest unpaired ancestors of the twins of e's descendants.
func (s *side) appendHolders(found []int32, e int32) []int32 {
	const maxSources, maxLevels, maxLooks = 3, 4, 64
	sources := 0
	for d, looks := e+1, 0; d < s.elements[e].end && sources < maxSources && looks < maxLooks; looks++ {
		twin := s.elements[d].twin
		if twin == none {
			d++
			continue
		}
		for o, level := s.other.elements[twin].parent, 0; level < maxLevels && s.other.elements[o].twin == none; level++ {
			found = s.appendCandidate(found, o)
			o = s.other.elements[o].parent
		}
		d, sources = s.elements[d].end, sources+1
	}
	return found
}

// markRivals notes the elements that had a name to themselves, which several unpaired ones now have,
// and those whose one likely successor says something else.
func (m *matcher) markRivals() {
	for e := int32(1); int(e) < len(m.old.elements); e++ {
		el := &m.old.elements[e]
		if el.twin != none {
			continue
		}
		for _, key := range el.keys {
			if rivals := m.live.postings[key]; len(m.old.postings[key]) == 1 {
				m.unsure[e] = m.unsure[e] || slices.ContainsFunc(rivals[:min(len(rivals), samples)], func(o int32) bool {
					return m.live.elements[o].twin == none && m.old.similarity(e, o) >= 0.5
				})
			}
		}
	}
}
