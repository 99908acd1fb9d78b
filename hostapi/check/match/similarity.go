package match

import (
	"slices"

	"github.com/sitehand/sitehand/scripts/plugins/record"
)

// weights follow how often each property survives a release, and how much it says when it does.
var weights = [propertyCount]float64{
	testHook: 4, stableID: 2.5, numberedID: 0.6, fieldName: 2.5, target: 2.5, label: 2.5, wording: 1, hint: 1.2, icon: 2,
	tag: 1, role: 1, inputType: 0.7, classes: 1.5, attributes: 1.2,
}

const (
	contentWeight = 4
	sizeWeight    = 0.4
	dataWeight    = 2.5
	termsWeight   = 1.5
	// oneSided scales the weight of a property that only one of two elements has: it may just have been added.
	oneSided = 0.4

	parentBonus  = 0.08
	siblingBonus = 0.05
	// samples is how many descendants stand for all of them.
	samples = 12
)

// similarity rates e against an element of the other page: up to 1 for themselves, and a little more for neighbours.
func (s *side) similarity(e, o int32) float64 {
	a, b := &s.elements[e], &s.other.elements[o]
	var sum, total float64
	for p, weight := range weights {
		switch x, y := a.values[p], b.values[p]; {
		case x == 0 && y == 0:
		case x == 0 || y == 0, property(p) == icon && a.picture.medium != b.picture.medium:
			total += weight * oneSided
		default:
			sum, total = sum+weight*a.agreement(&b.profile, property(p)), total+weight
		}
	}
	if shared(a.data, b.data) > 0 {
		sum, total = sum+dataWeight, total+dataWeight
	}
	if shared(a.terms, b.terms) > 0 && (a.values[label] == 0 || b.values[label] == 0) {
		sum, total = sum+termsWeight, total+termsWeight
	}
	if here, there := s.shareInside(e, o), s.other.shareInside(o, e); here >= 0 && there >= 0 {
		sum, total = sum+contentWeight*(here+there)/2, total+contentWeight
	}
	sum += sizeWeight * sizeAgreement(s.tree.Nodes[a.node].Rect, s.other.tree.Nodes[b.node].Rect)
	return sum/(total+sizeWeight) + s.neighbourBonus(a, b)
}

func (p *profile) agreement(q *profile, of property) float64 {
	switch {
	case p.values[of] == q.values[of]:
		return 1
	case (of == tag || of == role) && p.control && q.control:
		return 0.4 // links become buttons, and buttons menu items
	case (of == label || of == wording) && p.isCounter() && q.isCounter() && p.values[target] == q.values[target]:
		return 0.5
	case of == label || of == wording && p.values[label] != q.values[label]:
		return 0.9 * dice(p.words, q.words)
	case of == icon && nested(p.picture.parts, q.picture.parts):
		return dice(p.picture.parts, q.picture.parts)
	case of == classes:
		return dice(p.classes, q.classes)
	case of == attributes:
		return dice(p.attrs, q.attrs)
	}
	return 0
}

func (s *side) neighbourBonus(a, b *element) (bonus float64) {
	if s.elements[a.parent].twin == b.parent {
		bonus += parentBonus
	}
	for _, pair := range [...][2]int32{{a.previous, b.previous}, {a.next, b.next}} {
		if pair[0] != none && pair[1] != none && s.elements[pair[0]].twin == pair[1] {
			bonus += siblingBonus
		}
	}
	return bonus
}

// shareInside returns the share of e's telling descendants whose twins are inside o, or -1 if it has none.
func (s *side) shareInside(e, o int32) float64 {
	telling := s.tellingIn(e)
	count, counted, inside := min(len(telling), samples), 0, 0
	for n := range count {
		d := &s.elements[telling[n*len(telling)/count]]
		if s.other.holds(o, d.twin) {
			inside++
		}
		if d.twin != none || !d.isCounter() || d.values[target] != 0 { // a figure that has changed says nothing
			counted++
		}
	}
	if counted == 0 {
		return -1
	}
	return float64(inside) / float64(counted)
}

func sizeAgreement(a, b record.Rect) float64 {
	ratio := func(x, y int32) float64 { return float64(max(0, min(x, y))+1) / float64(max(0, x, y)+1) }
	return ratio(a.W, b.W) * ratio(a.H, b.H)
}

func shared(a, b []uint64) (count int) {
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] == b[0]:
			a, b, count = a[1:], b[1:], count+1
		case a[0] < b[0]:
			a = a[1:]
		default:
			b = b[1:]
		}
	}
	return count
}

// nested reports whether two sorted sets have members, and one has all those of the other.
func nested(a, b []uint64) bool {
	return len(a) > 0 && len(b) > 0 && shared(a, b) == min(len(a), len(b))
}

// dice is the overlap of two sorted sets, from 0 to 1.
func dice(a, b []uint64) float64 { return 2 * float64(shared(a, b)) / float64(max(1, len(a)+len(b))) }

// renamed reports whether both have labels, and those have no word in common. Without a label, the icon counts,
// unless it is drawn by other means now.
// A counter that shows another number has not been renamed.
func (p *profile) renamed(q *profile) bool {
	if p.values[icon] != 0 && q.values[icon] != 0 && (p.values[label] == 0 || q.values[label] == 0) {
		return p.picture.medium == q.picture.medium && !nested(p.picture.parts, q.picture.parts)
	}
	return p.values[label] != 0 && q.values[label] != 0 && shared(p.words, q.words) == 0 &&
		!p.hasSame(q, label, wording) && !(p.isCounter() && q.isCounter())
}

// unrelated reports whether two controls differ in both role and label, and nothing vouches for them.
func (p *profile) unrelated(q *profile) bool {
	return p.control && q.control && p.values[role] != q.values[role] && p.values[label] != 0 && q.values[label] != 0 &&
		!p.hasSame(q, label, wording) && !nearlySame(p.words, q.words) && !p.vouched(q)
}

func (p *profile) isCounter() bool { return len(p.words) == 1 && p.words[0]&isNumber != 0 }

// vouched reports whether both have the same hook, id, field name, target, hint or key, which outweighs a new label.
func (p *profile) vouched(q *profile) bool {
	return p.hasSame(q, testHook, stableID, fieldName, target, hint) || shared(p.data, q.data) > 0
}

func (p *profile) hasSame(q *profile, anyOf ...property) bool {
	return slices.ContainsFunc(anyOf, func(of property) bool { return p.values[of] != 0 && p.values[of] == q.values[of] })
}
