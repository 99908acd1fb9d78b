package sdk

import (
	"strconv"
	"strings"

	"github.com/sitehand/sitehand/scripts/plugins/record"
)

// Proposal is a selector for an element. If the element has that selector already, it is rescored.
type Proposal struct {
	// Selector is plain CSS for the element's own root.
	Selector string
	// Score says how likely it is to outlive a redeploy, from 0 to 100.
	Score uint32
	// Evidence is one word for what it rests on, and Reason says why in a few.
	Evidence, Reason string
}

// Propose makes this a rank module that is asked about each element that needs selectors.
// The host counts the matches of each proposal on the live page, and drops one that misses its element.
func Propose(propose func(r *record.Record, element int32) []Proposal) {
	Rank(func(r *record.Record) (*record.Ranking, error) {
		ranking := &record.Ranking{Nodes: make([]record.Ranked, len(r.Tree.Nodes))}
		for element := range int32(len(r.Tree.Nodes)) {
			if !r.Tree.Nodes[element].Is(record.Wanted) {
				continue
			}
			proposals := propose(r, element)
			ranking.Nodes[element].Candidates = record.Span{Start: uint32(len(ranking.Candidates)), Count: uint32(len(proposals))}
			for _, p := range proposals {
				ranking.Candidates = append(ranking.Candidates, record.Candidate{
					Selector: ranking.Add(p.Selector), Score: p.Score, Evidence: ranking.Add(p.Evidence), Reason: ranking.Add(p.Reason),
				})
			}
		}
		return ranking, nil
	})
}

// AttributeSelector returns [name="value"], with the value escaped. The name must be a plain one, such as data-qa.
func AttributeSelector(name, value string) string {
	var css strings.Builder
	css.WriteString("[" + name + `="`)
	for _, c := range []byte(value) {
		switch {
		case c < ' ':
			css.WriteString(`\` + strconv.FormatUint(uint64(c), 16) + " ")
		case c == '"' || c == '\\':
			css.Write([]byte{'\\', c})
		default:
			css.WriteByte(c)
		}
	}
	return css.String() + `"]`
}
