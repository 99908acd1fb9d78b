package match

import "github.com/sitehand/sitehand/scripts/plugins/record"

// Pages keep hidden spares of their controls, and closed menus whose items have the same words. So a control that
// showed and has been paired with a hidden one gets a second look.

// doubtHiddenTwins moves such a pair to the one control that shows with its label, and withdraws it if several do,
// or if the data attributes of the two disagree.
func (m *matcher) doubtHiddenTwins() {
	for e := range int32(len(m.old.elements)) {
		el := &m.old.elements[e]
		if !el.control || el.twin == none || !m.old.shows(e) || m.live.shows(el.twin) {
			continue
		}
		twin := &m.live.elements[el.twin]
		if el.hasSame(&twin.profile, testHook, stableID) {
			continue
		}
		rivals := m.shownNamesakes(el)
		if len(rivals) == 0 && (len(el.data) == 0 || len(twin.data) == 0 || shared(el.data, twin.data) > 0) {
			continue
		}
		el.twin, twin.twin, m.unsure[e] = none, none, true
		if len(rivals) == 1 && len(m.old.postings[mix(el.values[label])]) == 1 && m.old.similarity(e, rivals[0]) >= m.stage.threshold {
			m.pair(e, rivals[0])
		}
	}
}

// shownNamesakes returns some of the unpaired live controls that show and have the label of el.
func (m *matcher) shownNamesakes(el *element) (found []int32) {
	if el.values[label] == 0 {
		return nil
	}
	namesakes := m.live.postings[mix(el.values[label])]
	for _, o := range namesakes[:min(len(namesakes), samples)] {
		if m.live.elements[o].twin == none {
			found = append(found, o)
		}
	}
	return found
}

func (s *side) shows(e int32) bool { return s.tree.Nodes[s.elements[e].node].Is(record.Visible) }
