package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"

	"github.com/sitehand/sitehand/hostapi/check"
	"github.com/sitehand/sitehand/hostapi/check/query"
	"github.com/sitehand/sitehand/scripts/plugins/record"
	"github.com/sitehand/sitehand/scripts/plugins/sdk"
	"github.com/sitehand/sitehand/scripts/plugins/serialize/pagefiles"
)

const gone = -1

// trial is one page before and after a redeploy, with what truly became of some of its controls.
type trial struct {
	name          string
	real, heldOut bool
	old, live     *version
	subjects      []subject
	unlabelled    int // controls that are left out, as their fate is not known
}

type subject struct {
	place, truth int // in old and in live; truth may be gone
	ours, finder attempt
}

// attempt is a selector from the old version, and what the browser finds with it in the new one.
type attempt struct {
	selector string
	First    int `json:"first"`
	Count    int `json:"count"`
}

// newSubjects takes both tools' selectors for some controls of the old version, which must be showing in the tab.
func (t tab) newSubjects(ctx context.Context, old *version, places []int) ([]subject, error) {
	var theirs []string
	if err := t.call(ctx, "finderSelectors", &theirs, places); err != nil {
		return nil, err
	}
	subjects := make([]subject, len(places))
	for n, place := range places {
		ours := old.Ranking.Selector(old.Tree, old.elements[place])
		subjects[n] = subject{place: place, ours: attempt{selector: ours}, finder: attempt{selector: theirs[n]}}
	}
	return subjects, nil
}

// try runs the subjects' selectors in the tab.
func (t tab) try(ctx context.Context, subjects []subject) error {
	var selectors []string
	for _, s := range subjects {
		selectors = append(selectors, s.ours.selector, s.finder.selector)
	}
	var found []attempt
	if err := t.call(ctx, "firstMatches", &found, selectors); err != nil {
		return err
	}
	for n := range found {
		found[n].selector = selectors[n]
	}
	for n := range subjects {
		subjects[n].ours, subjects[n].finder = found[2*n], found[2*n+1]
	}
	return nil
}

// fate counts how a tool's selectors fared.
type fate struct {
	broken int // the element is still there, and the selector no longer matches it alone
	wrong  int // querySelector returns another element
}

func (f *fate) add(a attempt, truth int) (missed bool) {
	broken, wrong := truth != gone && (a.Count != 1 || a.First != truth), a.Count > 0 && a.First != truth
	if broken {
		f.broken++
	}
	if wrong {
		f.wrong++
	}
	return broken || wrong
}

type tally struct {
	controls, kept, unlabelled int
	ours, finder               fate
	right, wrong               int // verdicts of the check; the rest are needless "ambiguous" or "missing"
}

func (t *trial) judge(ctx context.Context, verbose bool) (tally, error) {
	sum := tally{unlabelled: t.unlabelled}
	verdicts, err := t.check(ctx)
	if err != nil {
		return sum, err
	}
	live := query.New(t.live.Tree)
	for _, s := range t.subjects {
		verdict, truth := verdicts[int(t.old.Tree.Nodes[t.old.elements[s.place]].Number)], int32(record.None)
		if sum.controls++; s.truth != gone {
			sum.kept++
			truth = t.live.elements[s.truth]
		}
		if found, err := live.All(s.ours.selector); err != nil || len(found) != s.ours.Count {
			return sum, fmt.Errorf("%s: the check finds %d elements with %s, and the browser %d (%w)", t.name, len(found), s.ours.selector, s.ours.Count, err)
		}
		sum.finder.add(s.finder, s.truth)
		if sum.ours.add(s.ours, s.truth) && verbose {
			log.Printf("%s: selector of %s: %s has %d matches, right first: %t; finder's %s has %d", t.name, verdict.Element,
				s.ours.selector, s.ours.Count, s.ours.First == s.truth, s.finder.selector, s.finder.Count)
		}
		switch named := pointsAt(live, verdict); {
		case verdict.State == check.Missing && s.truth == gone, slices.Equal(named, []int32{truth}):
			sum.right++
			continue
		case len(named) > 0:
			sum.wrong++
		}
		if verbose {
			log.Printf("%s: check of %s %s: %s (%s); truth: %s", t.name, verdict.Element, verdict.Selector, verdict.State, verdict.Note, t.live.name(s.truth))
		}
	}
	return sum, nil
}

func (v *version) name(place int) string {
	if place == gone {
		return "gone"
	}
	i := v.elements[place]
	return fmt.Sprintf("%s %q %s", v.Tree.Tag(i), sdk.Cut(v.Tree.Get(v.Tree.Nodes[i].Name), 40), v.Ranking.Selector(v.Tree, i))
}

// pointsAt returns what a user who trusts the verdict would find.
func pointsAt(live *query.Page, verdict check.Selector) (found []int32) {
	if verdict.State == check.OK {
		found, _ = live.All(verdict.Selector)
	} else if verdict.Repair != nil {
		found, _ = live.All(*verdict.Repair)
	}
	return found
}

// check goes through the files of a bundle, so that it knows no more than `sitehand check` would.
func (t *trial) check(ctx context.Context) (map[int]check.Selector, error) {
	dir, err := os.MkdirTemp("", "sitehand-bundle-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	files := map[string][]byte{"network.jsonl": nil}
	out := sdk.NewBundle(func(name string, data []byte) error {
		files[name] = append(files[name], data...)
		return nil
	})
	pagefiles.WriteDOMJSON(out.Create("dom.json"), &t.old.Record)
	pagefiles.WriteMeta(out.Create("meta.json"), &t.old.Record)
	err = out.Close()
	for name, data := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), data, 0o600))
	}
	bundle, readErr := check.ReadBundle(dir)
	if err = errors.Join(err, readErr); err != nil {
		return nil, err
	}
	selectors, err := check.Compare(bundle, &t.live.Record).Selectors(ctx)
	verdicts := map[int]check.Selector{}
	for _, s := range selectors {
		verdicts[s.I] = s
	}
	return verdicts, err
}
