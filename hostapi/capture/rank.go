package capture

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/scripts/plugins"
	"github.com/sitehand/sitehand/scripts/plugins/record"
	"github.com/sitehand/sitehand/scripts/plugins/sdk"
)

const (
	// pluginTimeout is how long a user's module may run.
	pluginTimeout = 10 * time.Second
	// maxPluginOutput is the most that a user's module may write.
	maxPluginOutput = 64 << 20
	// maxProposals bounds a user's selectors, all of which are run on the live page.
	maxProposals = 5000
)

// rank builds the record and ranks it.
func (r *Reading) rank(ctx context.Context) error {
	unread, err := r.build()
	if err != nil {
		return err
	}
	if r.options.WhileRanking != nil {
		r.beside.Go(func() { r.options.WhileRanking(&r.Record) })
	}
	if r.Ranking, err = r.runRanker(ctx, plugins.Rank); err != nil {
		return err
	}
	for _, module := range r.source.Rankers {
		if err := r.survive(ctx, r.addProposals(ctx, module)); err != nil {
			return err
		}
	}
	for _, frame := range unread {
		r.addGap("frame", "The frame %s was not read: %s", r.Ranking.Selector(r.Tree, frame.owner), frame.cause)
	}
	return nil
}

// survive turns the failure of a user's module into a gap, and returns any other error.
func (r *Reading) survive(ctx context.Context, err error) error {
	if ctx.Err() == nil && fault.Is(err, fault.PluginError) {
		r.addGap("plugin", "%s", r.source.Redactor.Text(err.Error()))
		return nil
	}
	return cmp.Or(ctx.Err(), err)
}

// run gives the user's modules their deadline and their cap on output.
func (s Source) run(ctx context.Context, module plugins.Module, message []byte, write func(string, []byte) error) error {
	if module.Path == "" {
		return s.Runner.Run(ctx, module, message, write)
	}
	ctx, cancel := context.WithTimeout(ctx, pluginTimeout)
	defer cancel()
	written := 0
	return s.Runner.Run(ctx, module, message, func(name string, data []byte) error {
		if written += len(data); written > maxPluginOutput {
			return module.Failure("wrote more than %d MB", maxPluginOutput>>20)
		}
		return write(name, data)
	})
}

func (r *Reading) runRanker(ctx context.Context, module plugins.Module) (*record.Ranking, error) {
	var output []byte
	err := r.source.run(ctx, module, r.Encode(), func(name string, data []byte) error {
		if name != sdk.RankingStream {
			return module.Failure("wrote to %q, but a rank module writes only to %q", name, sdk.RankingStream)
		}
		output = append(output, data...)
		return nil
	})
	if err != nil {
		return nil, err
	}
	ranking, err := decodeRanking(output, r.Tree)
	if err != nil {
		return nil, module.Failure("returned no valid ranking: %v", err)
	}
	return ranking, nil
}

func decodeRanking(message []byte, tree *record.Tree) (*record.Ranking, error) {
	sections, err := record.Split(message)
	if err != nil {
		return nil, err
	}
	ranking, err := sections.Ranking(tree)
	if ranking == nil && err == nil {
		err = errors.New(`section "RANK" is missing`)
	}
	return ranking, err
}

// addProposals merges a user's candidates into the ranking. Their scores are taken on trust, their counts never.
func (r *Reading) addProposals(ctx context.Context, module plugins.Module) error {
	theirs, err := r.runRanker(ctx, module)
	if err != nil {
		return err
	}
	var probes []Probe
	var proposals []record.Candidate
	for node := range int32(len(r.Tree.Nodes)) {
		if !r.Tree.Nodes[node].Is(record.Wanted) {
			continue
		}
		for _, candidate := range theirs.Of(node) {
			if len(probes) == maxProposals {
				return module.Failure("proposed more than %d selectors", maxProposals)
			}
			probes, proposals = append(probes, Probe{node, theirs.Get(candidate.Selector)}), append(proposals, candidate)
		}
	}
	outcomes, err := r.Confirm(ctx, probes)
	if err != nil {
		return err
	}
	ours, missed := r.Ranking, 0
	for i, proposal := range proposals {
		if outcomes[i] < 1 {
			missed++
			continue
		}
		proposal.Selector, proposal.Matches = ours.Add(probes[i].Selector), uint32(outcomes[i])
		proposal.Evidence, proposal.Reason = ours.Add(theirs.Get(proposal.Evidence)), ours.Add(theirs.Get(proposal.Reason))
		insertCandidate(ours, probes[i].Node, proposal)
	}
	if missed > 0 {
		r.addGap("plugin", "%d selectors from module %q do not match their elements, and are left out.", missed, module.Name)
	}
	return nil
}

// insertCandidate adds or rescores a candidate. Unique ones come first, then the higher score, then the newer.
func insertCandidate(ranking *record.Ranking, node int32, added record.Candidate) {
	candidates := []record.Candidate{added}
	for _, candidate := range ranking.Of(node) {
		if ranking.Get(candidate.Selector) != ranking.Get(added.Selector) {
			candidates = append(candidates, candidate)
		}
	}
	slices.SortStableFunc(candidates, func(a, b record.Candidate) int {
		return cmp.Or(cmp.Compare(min(a.Matches, 2), min(b.Matches, 2)), cmp.Compare(b.Score, a.Score))
	})
	candidates = candidates[:min(len(candidates), record.MaxCandidates)]
	ranking.Nodes[node].Candidates = record.Span{Start: uint32(len(ranking.Candidates)), Count: uint32(len(candidates))}
	ranking.Candidates = append(ranking.Candidates, candidates...)
}
