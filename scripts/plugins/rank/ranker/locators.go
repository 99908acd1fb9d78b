package ranker

import (
	"github.com/sitehand/sitehand/scripts/plugins/rank/evidence"
	"github.com/sitehand/sitehand/scripts/plugins/record"
)

// addLocators gives a Playwright role locator to each control that one can single out.
// Such a locator sees through shadow roots, so its rivals are found in the order of the tree, document by document.
func (r *ranker) addLocators() {
	type identity struct {
		document   int32
		role, name record.Str
	}
	nodes := r.tree.Nodes
	gaps, last := make([]gap, len(nodes)), make(map[identity]int32, len(r.elements)/4)
	for i := range int32(len(nodes)) {
		if node := &nodes[i]; node.Name != 0 && node.Role != 0 && node.Is(record.Visible) {
			key := identity{r.documentOf(i), node.Role, node.Name}
			previous := last[key]
			gaps[i], gaps[previous].after, last[key] = gap{previous, int32(len(nodes))}, i, i
		}
	}
	frames := map[int32]string{0: ""} // what goes before a locator, by root node
	for e := range int32(len(r.elements)) {
		i := r.elements[e].node
		switch node := &nodes[i]; {
		case node.Is(record.Interactive|record.Visible|record.Wanted) && gaps[i].after != 0:
			if prefix, reachable := frames[node.Root]; reachable {
				r.out.Nodes[i].Locator = r.locator(e, prefix, gaps[i])
			}
		case node.Kind == record.ShadowRoot && !node.Is(record.Closed):
			if prefix, reachable := frames[nodes[node.Parent].Root]; reachable {
				frames[i] = prefix
			}
		case node.Kind == record.Document && i != 0:
			host := r.out.Get(r.out.Best(node.Parent).Selector)
			if prefix, reachable := frames[nodes[node.Parent].Root]; reachable && host != "" && host[0] != ':' {
				frames[i] = string(append(appendJS([]byte(prefix+"frameLocator("), host), ")."...))
			}
		}
	}
}

// locator spells the locator of e, whose nearest rivals in the tree are g. With rivals it needs a stable ancestor.
func (r *ranker) locator(e int32, prefix string, g gap) record.Str {
	node := r.node(e)
	role, name := r.tree.Get(node.Role), r.tree.Get(node.Name)
	if role == "generic" || role == "none" || role == "presentation" || !evidence.IsQuotable(name) {
		return 0
	}
	scope := ""
	if g.before != 0 || int(g.after) != len(r.tree.Nodes) {
		best := int32(none)
		for a := r.elements[e].parent; !r.isRoot(a) && r.elements[a].node >= g.before && r.node(a).End <= g.after; a = r.choices[a].cheaper {
			if !r.leansOn(a, e) {
				best = a
			}
		}
		if best == none || r.choices[best].fragile || r.tree.Nodes[node.Root].Kind != record.Document {
			return 0
		}
		scope = r.out.Get(r.bestText(best))
	}
	r.out.Data = append(r.out.Data, prefix...)
	js := r.out.Data
	if scope != "" {
		js = append(appendJS(append(js, "locator("...), scope), ")."...)
	}
	js = appendJS(append(js, "getByRole("...), role)
	r.out.Data = append(appendJS(append(js, ", { name: "...), name), ", exact: true })"...)
	return r.out.Seal()
}

// appendJS quotes text for JavaScript.
func appendJS(js []byte, text string) []byte {
	const digits = "0123456789abcdef"
	js = append(js, '"')
	for i := range len(text) {
		switch c := text[i]; {
		case c < ' ':
			js = append(js, '\\', 'x', digits[c>>4], digits[c&15])
		case c == '"', c == '\\':
			js = append(js, '\\', c)
		default:
			js = append(js, c)
		}
	}
	return append(js, '"')
}
