package main

import (
	"context"
	"regexp"
	"slices"
	"testing"

	"github.com/sitehand/sitehand/internal/browsertest"
)

// TestChecksCatchAContenderThatDoesNothing runs operations on the floor as it is,
// and again with a recipe that only repeats the first reply that it gave.
func TestChecksCatchAContenderThatDoesNothing(t *testing.T) {
	r, err := newRig(&options{browser: browsertest.Executable(), rounds: 1, contenders: *regexp.MustCompile("floor")})
	if err != nil {
		t.Fatal(err)
	}
	defer r.close()
	all := operations(r)
	for name, timed := range map[string]verb{
		"click": click, "fill": fill, "press": press, "evaluate": evaluate,
		"navigate: article": navigate, "screenshot": screenshot, "capture: article": capture,
	} {
		t.Run(name, func(t *testing.T) {
			op := all[slices.IndexFunc(all, func(op operation) bool { return op.name == name })]
			if got := r.measure(t.Context(), op); !(got.of(bareCDP) > 0) {
				t.Fatalf("the honest floor has no result: %v", got.failures)
			}
			honest := timed[floor]
			defer func() { timed[floor] = honest }()
			sample := op.sample
			op.sample = func(trial *trial) float64 {
				if trial.round == 0 {
					timed[floor] = repeating(honest)
				}
				return sample(trial)
			}
			if got := r.measure(t.Context(), op); got.cell(bareCDP) != "failed" {
				t.Errorf("the idle floor got %s", got.cell(bareCDP))
			}
		})
	}
}

func repeating(honest recipe) recipe {
	var first *reply
	return func(ctx context.Context, s *session, inputs []string) (reply, error) {
		if first != nil {
			return *first, nil
		}
		got, err := honest(ctx, s, inputs)
		first = &got
		return got, err
	}
}
