package see

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// diff writes the lines that went with "- " and those that came with "+ ", under their unchanged ancestors.
// Indentation and focus are no change.
func diff(before, after outline) string {
	gone, came := changedLines(before.keys(), after.keys())
	var out []string
	parents, shown := after.ancestry(), make([]bool, len(after))
	showAncestors := func(i int) {
		start := len(out)
		for ; i >= 0 && !shown[i]; i = parents[i] {
			shown[i] = true
			out = append(out, "  "+after[i].String())
		}
		slices.Reverse(out[start:])
	}
	// counterpart maps an unchanged line of before to its place in after.
	oldParents, counterpart := before.ancestry(), make([]int, len(before))
	for b, a := 0, 0; b < len(before) || a < len(after); {
		switch {
		case b < len(before) && gone[b]:
			if parent := oldParents[b]; parent >= 0 && !gone[parent] {
				showAncestors(counterpart[parent])
			}
			out = append(out, "- "+before[b].String())
			b++
		case came[a]:
			showAncestors(parents[a])
			shown[a] = true
			out = append(out, "+ "+after[a].String())
			a++
		default:
			counterpart[b] = a
			b, a = b+1, a+1
		}
	}
	return strings.Join(out, "\n")
}

func (o outline) keys() []string {
	keys := make([]string, len(o))
	for i, l := range o {
		l.depth, l.focused = 0, false
		keys[i] = l.String()
	}
	return keys
}

// changedLines first sets aside the lines that only one side has. The search for the rest gives up
// after a hundred edits, which then only moved and repeated lines can cause.
func changedLines(before, after []string) (gone, came []bool) {
	gone, sharedBefore, placesBefore := setAsideOwn(before, after)
	came, sharedAfter, placesAfter := setAsideOwn(after, before)
	for _, edit := range lcs.DiffLines(sharedBefore, sharedAfter) {
		for _, i := range placesBefore[edit.Start:edit.End] {
			gone[i] = true
		}
		for _, i := range placesAfter[edit.ReplStart:edit.ReplEnd] {
			came[i] = true
		}
	}
	return gone, came
}

func setAsideOwn(lines, others []string) (own []bool, shared []string, places []int) {
	inOthers := make(map[string]bool, len(others))
	for _, other := range others {
		inOthers[other] = true
	}
	own = make([]bool, len(lines))
	for i, text := range lines {
		if own[i] = !inOthers[text]; !own[i] {
			shared, places = append(shared, text), append(places, i)
		}
	}
	return own, shared, places
}
