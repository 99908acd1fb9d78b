package main

import (
	"fmt"
	"io"
	"slices"
)

type row struct {
	name          string
	real, heldOut bool
	tally
}

// table sums the trials by app or page.
type table []row

func (t *table) add(from *trial, counts tally) {
	if len(*t) == 0 || (*t)[len(*t)-1].name != from.name {
		*t = append(*t, row{name: from.name, real: from.real, heldOut: from.heldOut})
	}
	(*t)[len(*t)-1].add(counts)
}

func (t *tally) add(other tally) {
	t.controls, t.kept, t.right, t.wrong = t.controls+other.controls, t.kept+other.kept, t.right+other.right, t.wrong+other.wrong
	t.unlabelled += other.unlabelled
	t.ours = fate{t.ours.broken + other.ours.broken, t.ours.wrong + other.ours.wrong}
	t.finder = fate{t.finder.broken + other.finder.broken, t.finder.wrong + other.finder.wrong}
}

func (t table) print(out io.Writer) {
	for _, real := range []bool{true, false} {
		if !slices.ContainsFunc(t, func(r row) bool { return r.real == real }) {
			continue
		}
		fmt.Fprintf(out, "\n| %s | Controls | Unlabelled | Broken: sitehand | finder | Wrong element: sitehand | finder | Check right | Check wrong |\n"+
			"|---|--:|--:|--:|--:|--:|--:|--:|--:|\n", map[bool]string{true: "Real versions", false: "Seeded redeploys"}[real])
		for _, heldOut := range []bool{false, true} {
			total := row{name: map[bool]string{false: "**Tuning set**", true: "**Held-out set**"}[heldOut]}
			for _, r := range t {
				if r.real == real && r.heldOut == heldOut {
					r.print(out)
					total.add(r.tally)
				}
			}
			if total.controls > 0 {
				total.print(out)
			}
		}
	}
}

func (r row) print(out io.Writer) {
	share := func(count, of int) string {
		return fmt.Sprintf("%d (%.1f%%)", count, 100*float64(count)/float64(max(1, of)))
	}
	fmt.Fprintf(out, "| %s | %d | %d | %s | %s | %s | %s | %s | %s |\n", r.name, r.controls, r.unlabelled,
		share(r.ours.broken, r.kept), share(r.finder.broken, r.kept),
		share(r.ours.wrong, r.controls), share(r.finder.wrong, r.controls), share(r.right, r.controls), share(r.wrong, r.controls))
}
