// Command plugin is a user's module. It ranks by data-team, or serializes to the names in the page's title.
package main

import (
	"strings"

	"github.com/sitehand/sitehand/scripts/plugins/netlog"
	"github.com/sitehand/sitehand/scripts/plugins/record"
	"github.com/sitehand/sitehand/scripts/plugins/sdk"
)

func init() {
	sdk.Serialize(func(r *record.Record, bundle *sdk.Bundle) error {
		if _, serializing := r.Sections[netlog.Tag]; !serializing {
			bundle.Create(sdk.RankingStream).Raw(string(rank(r.Tree).AppendTo(record.AppendHeader(nil))))
			return nil
		}
		for name := range strings.FieldsSeq(r.Meta.Title) {
			bundle.Create(name).Raw(string(r.Tree.Data))
		}
		return nil
	})
}

func rank(tree *record.Tree) *record.Ranking {
	ranking := &record.Ranking{Nodes: make([]record.Ranked, len(tree.Nodes))}
	for i := range ranking.Nodes {
		if selector, ok := tree.Attr(int32(i), "data-team"); ok {
			ranking.Nodes[i].Candidates = record.Span{Start: uint32(len(ranking.Candidates)), Count: 1}
			ranking.Candidates = append(ranking.Candidates, record.Candidate{Selector: ranking.Add(selector), Matches: 1, Score: 100})
		}
	}
	return ranking
}

func main() {}
