package pagefiles

import (
	"strconv"

	"github.com/sitehand/sitehand/scripts/plugins/record"
	"github.com/sitehand/sitehand/scripts/plugins/sdk"
)

const (
	maxStyledNodes = 250
	maxStyleChars  = 200
)

// WriteStyles writes styles.json.
func WriteStyles(f *sdk.File, r *record.Record) {
	doc := f.Object()
	doc.Key("cssVars")
	doc.Object()
	for _, variable := range r.Meta.Variables {
		doc.Key(variable.Name).Quote(sdk.Cut(variable.Value, maxStyleChars))
	}
	doc.End()

	doc.Key("nodes")
	doc.Object()
	tree, styled := r.Tree, 0
	for i := int32(0); int(i) < len(tree.Nodes) && styled < maxStyledNodes; i++ {
		node := &tree.Nodes[i]
		if node.Number == record.None || node.Styles.Count == 0 {
			continue
		}
		styled++
		doc.Key(strconv.Itoa(int(node.Number)))
		doc.Object()
		for _, style := range tree.Styles(i) {
			doc.Key(tree.Get(style.Name)).Quote(sdk.Cut(tree.Get(style.Value), maxStyleChars))
		}
		doc.End()
	}
	doc.End()
	doc.End()
}
