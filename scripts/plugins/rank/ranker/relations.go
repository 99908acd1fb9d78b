package ranker

import "github.com/sitehand/sitehand/scripts/plugins/record"

// Selectors that know an element by what it holds or by what stands beside it.

// maxLandmarkCost keeps vague clues out of :has(), where they would say little.
const maxLandmarkCost = costID + costNumbered + 10

// smallScope is the scope of a control or a row: up to 15 descendants.
const smallScope = 4

// tryContent offers shape:has(landmark), where the landmark is a clue that no rival holds.
func (r *ranker) tryContent(e int32) {
	el := &r.elements[e]
	// Unlike other evidence, this is too dear to look for when something better is at hand.
	if el.children == 0 || r.options.limit <= costHas+costLink+costTag/2 || el.tag.clue == 0 {
		return
	}
	own, ownCost := r.outline(e)
	// What a row holds is its own. What a whole panel holds is content, which changes without it.
	base := costHas + ownCost + costFarReach*max(0, r.choices[e].scope-smallScope)
	nested, outer := true, int32(none)
	for d := e + 1; d < min(el.end, e+1+lookAround); d++ {
		for _, m := range r.usableMarks(d) {
			cl := &r.clues[m.clue]
			if cl.cost > maxLandmarkCost || !r.options.wants(byContent, base+cl.cost+cl.exposure) {
				break
			}
			landmark := r.landmarkOf(d, m)
			g := r.gapAround(m, landmark, e, el.end)
			if !r.covers(g, el.parent) {
				continue
			}
			p := plan{cost: base + cl.cost, own: own, landmark: landmark, witness: d, kind: byContent}
			if outer == none {
				nested, outer = r.holdsOwnShape(e, own), r.nearestAlike(e, own)
			}
			if nested {
				p = r.asChild(e, p)
				r.offer(&p)
			} else {
				r.offerInside(e, p, gap{max(g.before, outer), g.after}, cl.exposure+r.lead(own).exposure/4)
			}
		}
	}
}

// outline returns what is said of an element that something else singles out, and the cost of saying it.
// A telling tag is enough, and cannot be renamed as a class can.
func (r *ranker) outline(e int32) (compound, int32) {
	tag := r.elements[e].tag.clue
	if own := r.shape(e); own.first != 0 && (r.clues[tag].cost >= costPlainTag || r.clues[own.first].kind == byTestID) {
		return own, r.clues[own.first].cost
	}
	return compound{tag: tag}, r.clues[tag].cost / 2
}

func (r *ranker) landmarkOf(e int32, m mark) compound {
	if r.clues[m.clue].tagged {
		return compound{tag: r.elements[e].tag.clue, first: m.clue}
	}
	return compound{first: m.clue}
}

// holdsOwnShape reports whether a descendant of e may match c.
func (r *ranker) holdsOwnShape(e int32, c compound) bool {
	m := r.elements[e].tag
	for _, other := range r.usableMarks(e) {
		if other.clue == c.first {
			m = r.rarer(m, other)
		}
	}
	return r.gapAround(m, c, e, e+1).after < r.elements[e].end
}

// nearestAlike returns the nearest ancestor that may match c, or the root. It would hold the landmark too.
func (r *ranker) nearestAlike(e int32, c compound) int32 {
	ancestor := r.elements[e].parent
	for steps := 0; steps < 2*lookAround && !r.isRoot(ancestor) && !r.matches(ancestor, c); steps++ {
		ancestor = r.elements[ancestor].parent
	}
	return ancestor
}

// tryNeighbours offers label + input and input:has(+ label). A neighbour with the same tag is no evidence:
// one more item between the two would take the element's place.
func (r *ranker) tryNeighbours(e int32) {
	el := &r.elements[e]
	if el.tag.clue == 0 || r.options.limit <= costNeighbour && !r.options.all {
		return
	}
	own, ownCost := r.outline(e)
	if previous := el.previous; r.followsOtherTag(el) {
		if known := &r.choices[previous]; !known.fragile && known.kind != byNeighbour && known.kind != byTag {
			r.offer(&plan{cost: known.cost + costNeighbour + ownCost, anchor: previous, join: after, own: own, kind: byNeighbour})
		}
	}
	next := r.next(e)
	if next == none || r.elements[next].tag.clue == el.tag.clue {
		return
	}
	for _, m := range r.usableMarks(next) {
		cl := &r.clues[m.clue]
		cost := cl.cost + costNeighbour + costHas/2 + ownCost
		if cl.cost > maxLandmarkCost || !r.options.wants(byNeighbour, cost) {
			return
		}
		p := plan{cost: cost, own: own, landmark: r.landmarkOf(next, m), witness: next, followedBy: true, kind: byNeighbour}
		r.offerInside(e, p, r.gapAround(m, p.landmark, next, next+1), cl.exposure)
	}
}

func (r *ranker) followsOtherTag(el *element) bool {
	return el.previous != none && r.elements[el.previous].tag.clue != el.tag.clue
}

// leansOn reports whether the best selector of an anchor knows it by a clue of e.
func (r *ranker) leansOn(anchor, e int32) bool {
	for steps := 0; steps < lookAround && !r.isRoot(anchor); steps++ {
		if r.choices[anchor].witness == e {
			return true
		}
		anchor = r.choices[anchor].anchor
	}
	return false
}

// independentText spells an anchor without any clue of e, by counting places where it has to.
// An alternative under li:has(#buy) would break together with #buy.
func (r *ranker) independentText(anchor, e int32) record.Str {
	if !r.leansOn(anchor, e) {
		return r.bestText(anchor)
	}
	p := r.choices[anchor].plan
	if p.witness == e {
		p = r.position(anchor)
	}
	return r.spell(anchor, &p, r.independentText(p.anchor, e))
}
