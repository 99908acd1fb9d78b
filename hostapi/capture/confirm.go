package capture

import (
	"context"
	"slices"
	"sync"

	"github.com/sitehand/sitehand/scripts/plugins/record"
)

// Each selector that is run on the live page costs a pass over its root, so a larger page gets a shorter list.
const (
	longestShortlist  = 400
	shortestShortlist = 20
	shortlistWork     = 3_000_000 // selectors times nodes
)

// MaxProbeBytes is the longest selector that is worth confirming. On a deep page, a browser takes time for each step of it
// at each element.
const MaxProbeBytes = 400

// Gone is the outcome of a Probe whose element has left the page.
const Gone = -1

// Probe is a selector to be run on the root of a recorded element.
type Probe struct {
	Node     int32
	Selector string
}

// Confirm runs each probe on the live page. An outcome is 1 if the selector matches that very element alone,
// the count if it matches others too, 0 if it misses the element, or Gone.
func (r *Reading) Confirm(ctx context.Context, probes []Probe) ([]int, error) {
	type check struct {
		Element  int    `json:"element"`
		Selector string `json:"selector"`
	}
	outcomes := slices.Repeat([]int{Gone}, len(probes))
	var frames sync.WaitGroup
	for _, d := range r.documents {
		var checks []check
		var places []int
		for place, probe := range probes {
			if element, found := slices.BinarySearch(d.nodes, probe.Node); found {
				checks, places = append(checks, check{element, probe.Selector}), append(places, place)
			}
		}
		if len(checks) == 0 {
			continue
		}
		frames.Go(func() {
			var counts []int
			if d.call(ctx, "confirmSelectors", &counts, d.Serial, checks) == nil { // or else the document is gone
				for i, count := range counts {
					outcomes[places[i]] = count
				}
			}
		})
	}
	frames.Wait()
	return outcomes, ctx.Err()
}

// confirmShortlist moves each best selector that fails on the live page behind its alternatives.
func (r *Reading) confirmShortlist(ctx context.Context) error {
	var gone, shared int
	for pending := r.shortlist(); len(pending) > 0; {
		probes := make([]Probe, len(pending))
		for i, node := range pending {
			probes[i] = Probe{node, r.Ranking.Get(r.Ranking.Best(node).Selector)}
		}
		outcomes, err := r.Confirm(ctx, probes)
		if err != nil {
			return err
		}
		pending = nil
		for i, outcome := range outcomes {
			switch node := probes[i].Node; {
			case outcome == 1:
			case outcome == Gone:
				gone++
			case demoteBest(r.Ranking.Of(node), outcome):
				pending = append(pending, node)
			default:
				shared++
			}
		}
	}
	if gone > 0 {
		r.addGap("selectors", "%d elements left the page during the capture or were in a frame that stopped answering, so "+
			"their selectors were not confirmed on it.", gone)
	}
	if shared > 0 {
		r.addGap("selectors", "%d elements have no selector that matches them alone, as the page changed during the capture. "+
			"They have `unique: false`.", shared)
	}
	return nil
}

// demoteBest notes what the best candidate really matches, and reports whether one that may be unique took its place.
func demoteBest(candidates []record.Candidate, matches int) bool {
	candidates[0].Matches = uint32(matches)
	next := slices.IndexFunc(candidates, func(c record.Candidate) bool { return c.Matches == 1 })
	if next > 0 {
		copy(candidates, slices.Concat(candidates[next:], candidates[:next]))
	}
	return next > 0
}

// shortlist returns the elements that an author is likeliest to use: the hosts that chains pass through,
// then visible controls, then hidden ones, then the rest.
func (r *Reading) shortlist() []int32 {
	var tiers [4][]int32
	nodes := r.Tree.Nodes
	size := min(max(shortlistWork/len(nodes), shortestShortlist), longestShortlist)
	for i := range int32(len(nodes)) {
		node, tier := &nodes[i], 3
		switch {
		case !node.Is(record.Wanted), len(r.Ranking.Get(r.Ranking.Best(i).Selector)) > MaxProbeBytes:
			continue
		case node.End > i+1 && nodes[i+1].Kind.IsRoot():
			tier = 0
		case node.Is(record.Interactive | record.Visible):
			tier = 1
		case node.Is(record.Interactive):
			tier = 2
		}
		if len(tiers[tier]) < size {
			tiers[tier] = append(tiers[tier], i)
		}
	}
	all := slices.Concat(tiers[0][:min(len(tiers[0]), size/4)], tiers[1], tiers[2], tiers[3])
	return all[:min(len(all), size)]
}
