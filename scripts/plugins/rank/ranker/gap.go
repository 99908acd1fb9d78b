package ranker

// lookAround is how many elements are examined in each direction before the search gives up and assumes the worst.
const lookAround = 24

// compound is a tag and up to two more clues that one element carries. Any of them may be 0.
type compound struct{ tag, first, second int32 }

func (x *index) matches(e int32, c compound) bool {
	return (c.tag == 0 || x.elements[e].tag.clue == c.tag) &&
		(c.first == 0 || x.carries(e, c.first)) && (c.second == 0 || x.carries(e, c.second))
}

// gap holds the nearest rivals before and after an element. Between them, nothing else matches.
type gap struct{ before, after int32 }

// covers reports whether all descendants of an element lie in the gap.
func (x *index) covers(g gap, e int32) bool { return e >= g.before && x.elements[e].end <= g.after }

// gapAround finds the nearest matches of c outside [from, to), among the carriers of one of its clues.
func (x *index) gapAround(m mark, c compound, from, to int32) gap {
	cl, root := &x.clues[m.clue], x.elements[from].root
	g := gap{root, x.elements[root].end}
	for at := m.at - 1; at >= cl.first && x.postings[at] > root; at-- {
		if rival := x.postings[at]; m.at-at > lookAround || rival < from && x.matches(rival, c) {
			g.before = rival
			break
		}
	}
	for at := m.at + 1; at < cl.last && x.postings[at] < g.after; at++ {
		if rival := x.postings[at]; at-m.at > lookAround || rival >= to && x.matches(rival, c) {
			g.after = rival
			break
		}
	}
	return g
}

// aloneAmongSiblings reports whether it is sure that no sibling of e matches c.
func (x *index) aloneAmongSiblings(e int32, c compound) bool {
	el := &x.elements[e]
	if c.tag != 0 && el.peers == 1 && !el.oddSiblings {
		return true
	}
	parent := &x.elements[el.parent]
	if parent.children > 2*lookAround || el.previous != none && x.matches(el.previous, c) {
		return false
	}
	for sibling := el.parent + 1; sibling < parent.end; sibling = x.elements[sibling].end {
		if sibling != e && x.matches(sibling, c) {
			return false
		}
	}
	return true
}

// rarer returns the mark whose clue fewer elements carry.
func (x *index) rarer(a, b mark) mark {
	if p, q := &x.clues[a.clue], &x.clues[b.clue]; b.clue != 0 && q.last-q.first < p.last-p.first {
		return b
	}
	return a
}
