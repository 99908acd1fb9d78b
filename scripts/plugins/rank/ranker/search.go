package ranker

import (
	"math"
	"math/bits"

	"github.com/sitehand/sitehand/scripts/plugins/record"
)

// join is how a selector's last step hangs on its anchor.
type join uint8

const (
	inside  join = iota // anchor step, or the step alone if the anchor is the root
	childOf             // anchor > step
	after               // anchor + step
)

// plan is a selector that has not been spelled: an anchor's best selector, and one more step.
type plan struct {
	cost       int32
	anchor     int32
	own        compound
	backup     int32    // a clue that goes in :is() with own.first, or 0
	landmark   compound // goes in :has()
	witness    int32    // the element that has the landmark, or 0
	kind       kind
	join       join
	followedBy bool // the landmark is the next sibling, not a descendant
	fragile    bool
	detour     bool // the anchor is reached by position, not by its best selector
}

// noPlan exceeds the cost of any plan: a chain of a million steps costs less.
const noPlan = math.MaxInt32

// options keeps the cheapest plan for each kind of evidence.
type options struct {
	plans [kindCount]plan
	found uint16 // a bit for each kind
	limit int32  // the cost of the cheapest plan
	all   bool   // dearer plans are wanted too, as alternatives
}

func (o *options) wants(k kind, cost int32) bool {
	return cost < o.limit || o.all && (!o.has(k) || cost < o.plans[k].cost)
}

func (o *options) has(k kind) bool { return o.found&(1<<k) != 0 }

func (o *options) drop(k kind) { o.found &^= 1 << k }

func (o *options) cheapest() *plan {
	var best *plan
	for found := o.found; found != 0; found &= found - 1 {
		if p := &o.plans[bits.TrailingZeros16(found)]; best == nil || p.cost < best.cost {
			best = p
		}
	}
	return best
}

func (r *ranker) offer(p *plan) {
	if o := &r.options; o.wants(p.kind, p.cost) {
		o.plans[p.kind], o.limit = *p, min(o.limit, p.cost)
		o.found |= 1 << p.kind
		o.plans[p.kind].fragile = p.fragile || r.choices[p.anchor].fragile
	}
}

// choose finds the selectors of e, given the best ones of all elements before it.
func (r *ranker) choose(e int32) {
	chosen := &r.choices[e]
	if chosen.scope = int32(bits.Len32(uint32(r.elements[e].end - e - 1))); r.isRoot(e) {
		return
	}
	r.options.found, r.options.limit, r.options.all = 0, noPlan, r.node(e).Is(record.Interactive)
	r.tryOwnClues(e)
	r.tryContent(e)
	r.tryNeighbours(e)
	r.tryPosition(e)

	chosen.plan = *r.options.cheapest()
	chosen.asAnchor = chosen.cost + costAnchor
	for chosen.cheaper = r.elements[e].parent; !r.isRoot(chosen.cheaper) && r.choices[chosen.cheaper].cost >= chosen.cost; {
		chosen.cheaper = r.choices[chosen.cheaper].cheaper
	}
}

func (r *ranker) tryOwnClues(e int32) {
	const maxPaired = 4
	tag, marks := r.elements[e].tag, r.usableMarks(e)
	for i, m := range marks {
		cl := &r.clues[m.clue]
		alone := !cl.tagged && r.tryCompound(e, m, compound{first: m.clue}, cl.cost)
		alone = alone || r.tryCompound(e, r.rarer(m, tag), compound{tag: tag.clue, first: m.clue}, cl.cost+tagSurcharge(cl))
		for j := i + 1; j < min(len(marks), maxPaired) && !alone; j++ {
			pair := compound{first: m.clue, second: marks[j].clue}
			if cl.tagged {
				pair.tag = tag.clue
			}
			second := r.clues[pair.second].cost
			r.tryCompound(e, r.rarer(m, marks[j]), pair, second+cl.cost/2)
		}
	}
	if tag.clue != 0 {
		r.tryCompound(e, tag, compound{tag: tag.clue}, r.clues[tag.clue].cost)
	}
}

func tagSurcharge(cl *clue) int32 {
	if cl.tagged {
		return 0
	}
	return 25
}

// lead returns the clue that says most about a compound.
func (r *ranker) lead(c compound) *clue {
	if c.first != 0 {
		return &r.clues[c.first]
	}
	return &r.clues[c.tag]
}

func (r *ranker) isFragile(c compound) bool {
	return r.clues[c.first].cost >= fragileCost || r.clues[c.second].cost >= fragileCost
}

// tryCompound offers c under its best anchor, and reports whether it needs none.
func (r *ranker) tryCompound(e int32, m mark, c compound, cost int32) bool {
	lead := r.lead(c)
	if !r.options.wants(lead.kind, cost) {
		return false
	}
	el := &r.elements[e]
	p := plan{cost: cost, own: c, kind: lead.kind, fragile: r.isFragile(c)}
	g := r.gapAround(m, c, e, e+1)
	if r.covers(g, el.parent) {
		r.offerInside(e, p, g, lead.exposure)
	} else if p = r.asChild(e, p); r.options.wants(p.kind, p.cost) && r.aloneAmongSiblings(e, c) {
		r.offer(&p)
	}
	return r.covers(g, el.root)
}

// offerInside offers a step under the best of the ancestors that the gap covers. An ancestor that is both farther
// and dearer than another cannot be the best, so only the chain of ever cheaper ones is walked.
func (r *ranker) offerInside(e int32, p plan, g gap, exposure int32) {
	anchor, root := r.elements[e].parent, r.elements[e].root
	if exposure <= slightExposure && r.covers(g, root) {
		anchor = root
	}
	best := int32(noPlan)
	for steps := 0; steps < lookAround && r.covers(g, anchor); steps++ {
		known := &r.choices[anchor]
		if cost := known.asAnchor + exposure*known.scope; cost < best {
			best, p.anchor = cost, anchor
		}
		if anchor == root {
			break
		}
		anchor = known.cheaper
	}
	if best < noPlan {
		p.cost += best
		r.offer(&p)
	}
}

func (r *ranker) asChild(e int32, p plan) plan {
	p.anchor, p.join = r.elements[e].parent, childOf
	p.cost += r.choices[p.anchor].asAnchor + costChild
	return p
}

// shape describes an element without singling it out: its tag, and a class or the like if it has a good one.
func (r *ranker) shape(e int32) compound {
	c := compound{tag: r.elements[e].tag.clue}
	for _, m := range r.usableMarks(e) {
		if cl := &r.clues[m.clue]; cl.cost <= costClass+costStem && (cl.kind == byClass || (cl.kind == byTestID || cl.kind == byAttribute) && cl.last-cl.first > 1) {
			c.first = m.clue
			break
		}
	}
	return c
}

// tryPosition always succeeds. The place is counted from both ends, so that a sibling that comes or goes
// leaves the selector without a match, not with the wrong one.
func (r *ranker) tryPosition(e int32) {
	if r.options.wants(byPosition, costPosition) {
		p := r.position(e)
		r.offer(&p)
	}
}

func (r *ranker) position(e int32) plan {
	cost := costPosition + 20*int32(bits.Len32(uint32(r.elements[e].peers)))
	return r.asChild(e, plan{cost: cost, own: r.shape(e), kind: byPosition, fragile: true})
}
