package capture

import (
	"context"
	"strings"

	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/scripts/plugins/record"
)

// Selection is how a bundle would name an element. It is zero for one whose frame could not be read.
type Selection struct {
	Best string // from the top document, with `>>>` at each boundary
	// Alternatives also match the element alone, and rest on other evidence.
	Alternatives []string
	Frame        string // the chain to its frame or shadow host, if it has one
	XPath        string // within its own root
	Locator      string
	Reason       string
	Score        int
	Unique       bool
	Fragile      bool
}

// Select ranks only the given elements, and returns a selection for each.
func (s Source) Select(ctx context.Context, elements []page.Element) ([]Selection, error) {
	if len(elements) == 0 {
		return nil, nil
	}
	r, err := s.Read(ctx, ReadOptions{only: elements})
	if err != nil {
		return nil, err
	}
	defer r.Close(ctx)
	selections := make([]Selection, len(elements))
	for i, element := range elements {
		if node := r.markedNode(element); node != record.None {
			selections[i] = r.selection(node)
		}
	}
	return selections, nil
}

func (r *Reading) selection(node int32) Selection {
	ranking := r.Ranking
	best, prefix := ranking.Best(node), ranking.Prefix(r.Tree, node)
	selection := Selection{
		Best: prefix + ranking.Get(best.Selector), Locator: ranking.Get(ranking.Nodes[node].Locator),
		Frame: strings.TrimSuffix(prefix, record.Boundary), XPath: r.Tree.XPath(node),
		Reason: ranking.Get(best.Reason), Score: int(best.Score), Unique: best.Matches == 1, Fragile: best.Fragile != 0,
	}
	for i, candidate := range ranking.Of(node) {
		if i > 0 && candidate.Matches == 1 {
			selection.Alternatives = append(selection.Alternatives, prefix+ranking.Get(candidate.Selector))
		}
	}
	return selection
}
