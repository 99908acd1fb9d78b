package selectorsmd

import (
	"slices"

	"github.com/sitehand/sitehand/scripts/plugins/record"
)

// maxRows keeps the file short enough to read. dom.json has the rest.
const maxRows = 400

// region is a landmark, a dialog or a frame, with what lies in it and in no smaller one.
type region struct {
	node     int32
	controls []int32
	hooks    []int32 // other elements with an id or a test hook
	lists    []record.List
}

// findRegions returns the regions that have anything to show, in the order of the page.
func findRegions(r *record.Record) []region {
	tree := r.Tree
	regions, regionOf := []region{{}}, make([]int32, len(tree.Nodes))
	id, testID := tree.Find("id"), tree.Find("data-testid")
	isHook := func(attr record.Pair) bool { return attr.Value != 0 && (attr.Name == id || attr.Name == testID) }
	for i := int32(1); int(i) < len(tree.Nodes); i++ {
		node := &tree.Nodes[i]
		if regionOf[i] = regionOf[node.Parent]; regionTitle(tree, i) != "" {
			regionOf[i] = int32(len(regions))
			regions = append(regions, region{node: i})
		}
		switch in := &regions[regionOf[i]]; {
		case node.Number == record.None || !node.Is(record.Visible):
		case node.Is(record.Interactive):
			in.controls = append(in.controls, i)
		case slices.ContainsFunc(tree.Attrs(i), isHook):
			in.hooks = append(in.hooks, i)
		}
	}
	for _, list := range r.Ranking.Lists {
		in := &regions[regionOf[max(0, tree.Nodes[list.First].Parent)]]
		in.lists = append(in.lists, list)
	}
	return slices.DeleteFunc(regions, func(in region) bool { return len(in.controls)+len(in.hooks)+len(in.lists) == 0 })
}

// regionTitle returns what to call a node that starts a region, and "" for any other.
func regionTitle(tree *record.Tree, i int32) string {
	node := &tree.Nodes[i]
	if i == 0 {
		return "Page"
	}
	if node.Kind == record.Document {
		return "Frame"
	}
	switch tree.Get(node.Role) {
	case "banner":
		return "Header"
	case "navigation":
		return "Navigation"
	case "search":
		return "Search"
	case "main":
		return "Main content"
	case "complementary":
		return "Sidebar"
	case "contentinfo":
		return "Footer"
	case "dialog", "alertdialog":
		return "Dialog"
	case "form":
		return "Form"
	case "region":
		return "Section"
	case "menu", "menubar":
		return "Menu"
	case "toolbar":
		return "Toolbar"
	}
	return ""
}

// quota returns how many rows each region may show, so that a long one cannot crowd out the others.
func quota(regions []region) int {
	low, high := 1, maxRows
	for low < high {
		middle, rows := (low+high+1)/2, 0
		for _, in := range regions {
			rows += min(middle, len(in.controls)+len(in.hooks))
		}
		if rows <= maxRows {
			low = middle
		} else {
			high = middle - 1
		}
	}
	return low
}

// rows returns up to limit elements in the order of the page, preferring controls.
func (in *region) rows(limit int) []int32 {
	controls := in.controls[:min(limit, len(in.controls))]
	rows := slices.Concat(controls, in.hooks[:min(limit-len(controls), len(in.hooks))])
	slices.Sort(rows)
	return rows
}
