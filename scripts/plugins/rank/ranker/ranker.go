// Package ranker finds, for every element of a page, the CSS selectors most likely to outlive a redeploy.
//
// It never runs a selector. An index lists the elements that carry each clue (a tag, a class, an attribute), in
// document order. The nearest look-alikes before and after an element bound a gap, and the element is the only match
// under any ancestor that lies inside that gap. So each selector is an ancestor's own selector plus one step,
// and each element takes a bounded amount of work.
package ranker

import "github.com/sitehand/sitehand/scripts/plugins/record"

type ranker struct {
	*index
	out     *record.Ranking
	choices []choice // by element
	options options  // of the element in hand
	reasons [reasonCount]record.Str
	words   [kindCount]record.Str
}

// choice is the best selector of an element.
type choice struct {
	plan
	text     record.Str // once spelled
	backed   record.Str // likewise, with backups
	asAnchor int32      // what it adds to the cost of a selector that hangs on it
	scope    int32      // the log of the number of its descendants
	cheaper  int32      // the nearest ancestor with a cheaper selector, or the root
}

// Rank gives selectors to the wanted elements of a tree. They do not depend on which others are wanted.
func Rank(tree *record.Tree) *record.Ranking {
	r := newRanker(tree)
	for e, needed := range r.neededElements() {
		if !needed {
			continue
		}
		if r.choose(int32(e)); r.node(int32(e)).Is(record.Wanted) {
			r.publish(int32(e))
		}
	}
	r.addLocators()
	r.addLists()
	return r.out
}

// neededElements marks those that are wanted, and all that a selector of theirs may hang on.
func (r *ranker) neededElements() []bool {
	needed := make([]bool, len(r.elements))
	for e := int32(len(needed)) - 1; e >= 0; e-- {
		el := &r.elements[e]
		needed[e] = needed[e] || r.node(e).Is(record.Wanted)
		if !needed[e] || el.parent == none {
			continue
		}
		needed[el.parent] = true
		if r.followsOtherTag(el) {
			needed[el.previous] = true
		}
	}
	return needed
}

func newRanker(tree *record.Tree) *ranker {
	r := &ranker{index: newIndex(tree)}
	r.choices = make([]choice, len(r.elements))
	r.out = &record.Ranking{
		Strings:    record.Strings{Data: make([]byte, 0, 256*len(r.elements))},
		Nodes:      make([]record.Ranked, len(tree.Nodes)),
		Candidates: make([]record.Candidate, 0, 3*len(r.elements)),
	}
	return r
}

// publish adds the candidates of the element in hand. Only what a user acts on gets backups and alternatives.
func (r *ranker) publish(e int32) {
	start := len(r.out.Candidates)
	if r.node(e).Is(record.Interactive) {
		r.addBacked(e)
		r.addAlternatives(e)
		r.addShared(e)
	} else {
		r.addCandidate(e, &r.choices[e].plan, r.bestText(e))
	}
	r.out.Nodes[r.elements[e].node].Candidates = record.Span{Start: uint32(start), Count: uint32(len(r.out.Candidates) - start)}
}

func (r *ranker) addAlternatives(e int32) {
	o := &r.options
	o.drop(r.choices[e].kind)
	for k := range kindCount {
		if p := &o.plans[k]; o.has(k) && r.leansOn(p.anchor, e) {
			p.cost, p.fragile, p.detour = p.cost+costPosition, true, true
		}
	}
	// One place is the best selector's, and one is kept for the shared clue.
	for range record.MaxCandidates - 2 {
		if next := o.cheapest(); next != nil {
			r.addCandidate(e, next, r.spell(e, next, r.independentText(next.anchor, e)))
			o.drop(next.kind)
		}
	}
}

func (r *ranker) addCandidate(e int32, p *plan, text record.Str) {
	candidate := record.Candidate{Selector: text, Matches: 1, Score: score(p.cost), Evidence: r.word(p.kind), Reason: r.reason(e, p)}
	if p.fragile {
		candidate.Fragile = 1
	}
	r.out.Candidates = append(r.out.Candidates, candidate)
}

// addShared lists the element's best clue when others have it too: that is the selector for all of them.
func (r *ranker) addShared(e int32) {
	marks := r.usableMarks(e)
	if len(marks) == 0 {
		return
	}
	shared, root := marks[0].clue, r.elements[e].root
	if matches := len(r.carriers(shared, root, r.elements[root].end)); matches > 1 {
		r.out.Data = r.appendClue(r.out.Data, shared)
		text := r.out.Seal()
		r.out.Candidates = append(r.out.Candidates, record.Candidate{
			Selector: text, Matches: uint32(matches), Evidence: r.word(r.clues[shared].kind), Reason: r.sharedReason(),
		})
	}
}
