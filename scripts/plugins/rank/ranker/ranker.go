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
	text    record.Str // once spelled
	cheaper int32      // the nearest ancestor with a cheaper selector, or the root
}

// Rank gives selectors to the wanted elements of a tree. They do not depend on which others are wanted.
func Rank(tree *record.Tree) *record.Ranking {
	r := &ranker{index: newIndex(tree)}
	r.choices = make([]choice, len(r.elements))
	r.out = &record.Ranking{
		Strings:    record.Strings{Data: make([]byte, 0, 160*len(r.elements))},
		Nodes:      make([]record.Ranked, len(tree.Nodes)),
		Candidates: make([]record.Candidate, 0, 2*len(r.elements)),
	}
	for e := range int32(len(r.elements)) {
		if r.isRoot(e) {
			continue
		}
		r.choose(e)
		if r.node(e).Is(record.Wanted) {
			r.publish(e)
		}
	}
	r.addLocators()
	r.addLists()
	return r.out
}

// publish adds the candidates of the element in hand. Only what a user acts on gets alternatives.
func (r *ranker) publish(e int32) {
	start := len(r.out.Candidates)
	best := &r.choices[e].plan
	r.addCandidate(e, best, r.bestText(e))
	if r.node(e).Is(record.Interactive) {
		r.options.drop(best.kind)
		for len(r.out.Candidates)-start < record.MaxCandidates-1 {
			next := r.options.cheapest()
			if next == nil {
				break
			}
			r.addCandidate(e, next, r.spell(e, next))
			r.options.drop(next.kind)
		}
		r.addShared(e)
	}
	r.out.Nodes[r.elements[e].node].Candidates = record.Span{Start: uint32(start), Count: uint32(len(r.out.Candidates) - start)}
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
