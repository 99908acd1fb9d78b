package match

// An heir is a new control that has taken over from an element which is still there, but is a control no more:
// the role of a menu item passes from a label to its list item, say, or a clickable span is put in a button.

const (
	maxHeirLevels = 3
	maxHeirLooks  = 24
)

// heirs returns the live node that has succeeded each such old one.
func (m *matcher) heirs() map[int32]int32 {
	heirs, taken := map[int32]int32{}, map[int32]bool{}
	for e := range m.old.elements {
		el := &m.old.elements[e]
		if !el.control || el.twin == none || m.live.elements[el.twin].control {
			continue
		}
		if twin := &m.live.elements[el.twin]; el.hasSame(&twin.profile, role) {
			continue // it has handed nothing over
		}
		found := m.live.controlsAround(el.twin)
		if len(found) != 1 || taken[found[0]] {
			continue
		}
		heir := &m.live.elements[found[0]]
		if (heir.twin == none || !m.old.elements[heir.twin].control) && !el.renamed(&heir.profile) {
			heirs[el.node], taken[found[0]] = heir.node, true
		}
	}
	return heirs
}

// controlsAround returns the controls inside e, or else the nearest that holds it.
func (s *side) controlsAround(e int32) (found []int32) {
	for d := e + 1; d < min(s.elements[e].end, e+maxHeirLooks); d++ {
		if s.elements[d].control {
			found = append(found, d)
		}
	}
	for level := 0; len(found) == 0 && e > 0 && level < maxHeirLevels; level++ {
		if e = s.elements[e].parent; s.elements[e].control {
			found = append(found, e)
		}
	}
	return found
}
