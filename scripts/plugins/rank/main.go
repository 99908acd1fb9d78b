// Command rank is the WebAssembly module that gives each element of a record its selectors.
package main

import (
	"github.com/sitehand/sitehand/scripts/plugins/rank/ranker"
	"github.com/sitehand/sitehand/scripts/plugins/record"
	"github.com/sitehand/sitehand/scripts/plugins/sdk"
)

func init() {
	sdk.Rank(func(input *record.Record) (*record.Ranking, error) { return ranker.Rank(input.Tree), nil })
}

func main() {}
