package main

import (
	"cmp"
	"context"
	"log"
	"slices"
)

// An operation is one row of the table.
type operation struct {
	name       string
	unit       unit
	contenders []*contender
	target     target
	rounds     int
	// alone gives each sample a session that has not started, while no other browser runs.
	// Otherwise sessions stay up, and a warm-up round comes first.
	alone bool
	// perInterface puts the row in a table of its own, with a column for each of sitehand's interfaces.
	perInterface bool
	// page, if set, is visited before the first round.
	page string
	// sample measures once, and checks the effect outside the part that it times.
	sample func(*trial) float64
}

type unit string

const (
	milliseconds unit = "ms"
	megabytes    unit = "MB"
	kilobytes    unit = "KB"
)

var families []func(*rig) []operation

// register adds operations. Each op_*.go file calls it from init.
func register(family func(*rig) []operation) { families = append(families, family) }

// operations lists them all, with those that run alone first.
func operations(r *rig) []operation {
	var alone, together []operation
	for _, family := range families {
		for _, op := range family(r) {
			if op.alone {
				alone = append(alone, op)
			} else {
				together = append(together, op)
			}
		}
	}
	return append(alone, together...)
}

func (r *rig) entrants(op operation) []*contender {
	return slices.DeleteFunc(slices.Clone(op.contenders), func(c *contender) bool {
		return !r.contenders.MatchString(c.name)
	})
}

// measure interleaves the contenders, starting each round with the next one,
// so that neither a slow spell of the machine nor a neighbour's leftovers fall on one alone.
func (r *rig) measure(ctx context.Context, op operation) row {
	warmUps := 1
	if op.alone {
		warmUps = 0
	}
	entrants := r.entrants(op)
	samples, failures := map[*contender][]float64{}, map[*contender]error{}
	for round := range warmUps + cmp.Or(r.rounds, op.rounds) {
		for i := range entrants {
			c := entrants[(round+i)%len(entrants)]
			if failures[c] != nil || ctx.Err() != nil {
				continue
			}
			value, err := r.sample(ctx, op, c, round)
			if err != nil {
				log.Printf("  %s failed: %v", c, err)
				failures[c] = err
				delete(samples, c)
			} else if round >= warmUps {
				samples[c] = append(samples[c], value)
			}
		}
	}
	return newRow(op, samples, failures)
}

func (r *rig) sample(ctx context.Context, op operation, c *contender, round int) (float64, error) {
	s, err := r.session(c)
	if err != nil {
		return 0, err
	}
	t := &trial{session: s, ctx: ctx, round: round}
	if op.page != "" && (round == 0 || op.alone) {
		t.visit(op.page)
		t.awaitStart(op.page)
	}
	value := op.sample(t)
	if op.alone {
		r.endSessions()
	} else if t.err != nil {
		r.endSession(c)
	}
	return value, t.err
}
