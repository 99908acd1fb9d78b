package main

import (
	"context"
	"fmt"
	"log"
	"slices"
	"strings"
)

// app is a real program in two versions.
type app struct {
	name     string
	versions [2]string
	heldOut  bool
	serve    func(ctx context.Context, l *lab, version string) (server, error)
	// scenes are JavaScript. Each leads on from the one before, in the same tab.
	scenes []string
	// identify is a JavaScript function from a control and its label to the keys that the app's own model gives it.
	identify string
	// labels decide where the keys do not: a selector in the old version, and one in the new whose matches they became,
	// in order. "" means that they are gone.
	labels [][2]string
}

// sight is one scene of one version.
type sight struct {
	*version
	places   []int
	keys     [][]string // of each place
	labelled [][]int    // the places that each of the app's labels names
	subjects []subject
}

func (l *lab) realPairs(ctx context.Context, each func(*trial) error) error {
	for _, a := range apps {
		if !strings.Contains(a.name, l.only) {
			continue
		}
		name := fmt.Sprintf("%s %s to %s", a.name, a.versions[0], a.versions[1])
		log.Print(name)
		var olds []sight
		err := l.play(ctx, a, 0, func(t tab, _ int, old sight) (err error) {
			old.subjects, err = t.newSubjects(ctx, old.version, old.places)
			olds = append(olds, old)
			return err
		})
		if err != nil {
			return err
		}
		counted := map[string]bool{}
		err = l.play(ctx, a, 1, func(t tab, scene int, live sight) error {
			result := &trial{name: name, real: true, heldOut: a.heldOut, old: olds[scene].version, live: live.version}
			result.subjects, result.unlabelled = l.label(olds[scene], live, counted)
			if err := t.try(ctx, result.subjects); err != nil {
				return err
			}
			return each(result)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// play shows each scene of the old (0) or new (1) version.
func (l *lab) play(ctx context.Context, a app, which int, use func(t tab, scene int, seen sight) error) error {
	running, err := a.serve(ctx, l, a.versions[which])
	if err != nil {
		return err
	}
	defer running.stop()
	var selectors []string
	for _, label := range a.labels {
		selectors = append(selectors, label[which])
	}
	return l.visit(ctx, running.url, func(t tab) (err error) {
		for n, scene := range a.scenes {
			var seen sight
			if err := t.call(ctx, "async () => { "+scene+"; await settled(1500); }", nil); err != nil {
				return err
			}
			if seen.version, err = t.read(ctx); err != nil {
				return err
			}
			seen.places = seen.controls()
			if err := t.call(ctx, "(places) => keysOf("+a.identify+", places)", &seen.keys, seen.places); err != nil {
				return err
			}
			if err := t.call(ctx, "labelled", &seen.labelled, selectors); err != nil {
				return err
			}
			if err := use(t, n, seen); err != nil {
				return err
			}
		}
		return nil
	})
}

// label returns the controls whose fate is known, and counts the others. It leaves out those of earlier scenes.
func (l *lab) label(old, live sight, counted map[string]bool) (known []subject, unlabelled int) {
	seen := map[string]int{}
	for n, s := range old.subjects {
		keys := strings.Join(old.keys[n], "\n")
		seen[keys]++
		identity := fmt.Sprint(keys, seen[keys])
		if counted[identity] {
			continue
		}
		var decided bool
		counted[identity] = true
		if s.truth, decided = truthOf(old, live, n); decided {
			known = append(known, s)
		} else if unlabelled++; l.verbose {
			log.Printf("no label for %s", old.name(s.place))
		}
	}
	return known, unlabelled
}

// truthOf follows the app's labels, then the first key that one control alone has in each version,
// and then the first that equally many have, in their order.
func truthOf(old, live sight, n int) (truth int, decided bool) {
	for label, places := range old.labelled {
		switch at, became := slices.Index(places, old.places[n]), live.labelled[label]; {
		case at >= 0 && len(became) == 0:
			return gone, true
		case at >= 0 && len(became) == len(places):
			return became[at], true
		}
	}
	for _, key := range old.keys[n] {
		if there := live.with(key); key != "" && len(there) == 1 && len(old.with(key)) == 1 {
			return there[0], true
		}
	}
	for _, key := range old.keys[n] {
		if here, there := old.with(key), live.with(key); key != "" && len(here) == len(there) {
			return there[slices.Index(here, old.places[n])], true
		}
	}
	return gone, false
}

func (s sight) with(key string) (places []int) {
	for n, keys := range s.keys {
		if slices.Contains(keys, key) {
			places = append(places, s.places[n])
		}
	}
	return places
}
