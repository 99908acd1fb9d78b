package match

import "slices"

// maxComparisons bounds the work on one group of look-alikes whose numbers differ.
const maxComparisons = 4096

// alignRuns pairs look-alikes by their order. A run is the unpaired elements between two paired ones.
func (m *matcher) alignRuns() {
	elements := m.old.elements
	for from := int32(1); int(from) < len(elements); from++ {
		if elements[from].twin != none {
			continue
		}
		run := m.old.runAt(from, 1)
		to := from + int32(len(run))
		// The run may have stayed with what came before it, or with what came after.
		there := m.live.runAt(elements[from-1].twin+1, 1)
		end := int32(len(m.live.elements))
		if int(to) < len(elements) {
			end = elements[to].twin
		}
		there = append(there, m.live.runAt(end-1, -1)...)
		slices.Sort(there)
		m.alignRun(run, slices.Compact(there))
		from = to
	}
}

// runAt returns the unpaired elements from e on, in one direction.
func (s *side) runAt(e, direction int32) (run []int32) {
	for ; e > 0 && int(e) < len(s.elements) && s.elements[e].twin == none; e += direction {
		run = append(run, e)
	}
	return run
}

// group holds the look-alikes of a run that lie in the same paired ancestor.
type group struct{ old, live []int32 }

func (m *matcher) alignRun(run, there []int32) {
	if len(there) == 0 {
		return
	}
	type groupKey struct {
		scope int32
		hash  uint64
	}
	groups := map[groupKey]*group{}
	keysOf := func(el *element, scope int32) [3]groupKey {
		return [...]groupKey{{scope, el.content}, {scope, el.shape}, {scope, mix(el.values[role], el.values[inputType])}}
	}
	oldKeys := make([][3]groupKey, len(run))
	for n, e := range run {
		oldKeys[n] = keysOf(&m.old.elements[e], m.old.elements[m.old.scopeOf(e)].twin)
		for _, key := range oldKeys[n] {
			if groups[key] == nil {
				groups[key] = &group{}
			}
			groups[key].old = append(groups[key].old, e)
		}
	}
	for _, o := range there {
		for _, key := range keysOf(&m.live.elements[o], m.live.scopeOf(o)) {
			if g := groups[key]; g != nil {
				g.live = append(g.live, o)
			}
		}
	}
	// What is inside an element that was paired, or refused, is not judged by the order of the whole run.
	settled := int32(0)
	for n, e := range run {
		if e < settled || m.old.elements[e].twin != none {
			continue
		}
		if keys := oldKeys[n]; m.align(e, groups[keys[0]], groups[keys[1]]) || m.alignRestyled(e, groups[keys[2]]) {
			settled = m.old.elements[e].end
		}
	}
}

// align looks for e's twin among its copies, and then its look-alikes. It reports whether there were any to judge.
func (m *matcher) align(e int32, copies, alike *group) bool {
	if len(copies.live) > 0 {
		if !m.pairInOrder(e, copies) {
			m.doubt(e)
		}
		return true
	}
	if len(alike.live) == 0 {
		return false
	}
	if o := m.mostAlike(e, alike); o != none {
		m.pair(e, o)
		return true
	}
	el := &m.old.elements[e]
	isBare := el.values[classes] == 0 && el.values[role] == 0 || m.old.tree.Tag(el.node) == "html"
	if len(alike.old) == len(alike.live) && !isBare {
		at, _ := slices.BinarySearch(alike.old, e)
		if b := &m.live.elements[alike.live[at]]; b.twin == none && el.values[target] == b.values[target] {
			m.doubt(e) // reworded or replaced: nothing tells which
		}
	}
	return !isBare // a bare div may be no more than a wrapper
}

// alignRestyled pairs a control without a label by its place among those of its role, if it only gained or lost classes.
func (m *matcher) alignRestyled(e int32, g *group) bool {
	a := &m.old.elements[e]
	if !m.stage.renames || !a.control || a.values[label] != 0 || len(g.old) != len(g.live) {
		return false
	}
	at, _ := slices.BinarySearch(g.old, e)
	b := &m.live.elements[g.live[at]].profile
	return nested(a.classes, b.classes) && !a.renamed(b) && !a.differsInKind(b) && m.pairInOrder(e, g)
}

func (m *matcher) pairInOrder(e int32, g *group) bool {
	at, _ := slices.BinarySearch(g.old, e)
	if len(g.old) != len(g.live) || !m.mayPair(e, g.live[at]) {
		return false
	}
	m.pair(e, g.live[at])
	return true
}

func (m *matcher) mayPair(e, o int32) bool {
	return m.live.elements[o].twin == none && !m.old.elements[e].inOtherItem(&m.live.elements[o])
}

func (m *matcher) doubt(e int32) {
	for d := e; d < m.old.elements[e].end; d++ {
		m.unsure[d] = true
	}
}

// mostAlike returns the look-alike that says nearly what e says, or none.
func (m *matcher) mostAlike(e int32, g *group) int32 {
	candidates := g.live
	if len(g.old) == len(g.live) {
		at, _ := slices.BinarySearch(g.old, e)
		candidates = g.live[at : at+1]
	} else if len(g.old)*len(g.live) > maxComparisons {
		return none
	}
	words, best := m.old.wordsIn(e), int32(none)
	for _, o := range candidates {
		if !m.mayPair(e, o) || m.old.elements[e].differsInKind(&m.live.elements[o].profile) {
			continue
		}
		theirs := m.live.wordsIn(o)
		silent := len(words) == 0 && len(theirs) == 0 && len(g.old) == len(g.live)
		if silent || nearlySame(words, theirs) {
			if best != none {
				return none
			}
			best = o
		}
	}
	return best
}

// differsInKind reports whether two look-alikes lead to different places, or fill different fields.
func (p *profile) differsInKind(q *profile) bool {
	for _, single := range [...]property{testHook, fieldName, target} {
		if a, b := p.values[single], q.values[single]; a != 0 && b != 0 && a != b && p.values[label] != q.values[label] {
			return true
		}
	}
	return false
}

// wordsIn returns what sets e apart from its look-alikes: the words of its own label and of its telling descendants.
func (s *side) wordsIn(e int32) []uint64 {
	words, telling := slices.Clone(s.elements[e].words), s.tellingIn(e)
	for _, d := range telling[:min(len(telling), samples)] {
		words = append(words, s.elements[d].words...)
		if link := s.elements[d].values[target]; link != 0 {
			words = append(words, link&^isNumber)
		}
	}
	return asSet(words)
}
