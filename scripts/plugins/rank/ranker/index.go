package ranker

import (
	"slices"

	"github.com/sitehand/sitehand/scripts/plugins/record"
)

const none = -1

// element is an element or a root. They are numbered root by root, each in document order,
// so that both a root and a subtree are ranges that hold nothing a selector cannot reach.
type element struct {
	node              int32 // in the tree
	root, parent, end int32
	previous          int32 // sibling, or none
	children          int32
	place             int32 // among all siblings, from 1
	peers             int32 // siblings with its tag, itself included
	tag               mark
	marks             record.Span // of index.marks, cheapest first
	usable            uint32      // how many of them its own selectors may use
	doubt             doubt
	oddSiblings       bool // among SVG or MathML, where equal names may be different tags and unequal ones the same
}

// mark says that an element carries a clue, and where the element is in index.postings.
type mark struct{ clue, at int32 }

// index answers which elements carry a clue.
type index struct {
	tree     *record.Tree
	elements []element
	clues    []clue // the first stands for no clue
	marks    []mark
	postings []int32          // elements, clue by clue, in order
	labels   map[string]int32 // the clue of each whole aria-label
}

func newIndex(tree *record.Tree) *index {
	x := &index{tree: tree, labels: map[string]int32{}}
	x.number()
	newCatalogue(x).markElements()
	x.post()
	return x
}

func (x *index) node(e int32) *record.Node { return &x.tree.Nodes[x.elements[e].node] }

func (x *index) isRoot(e int32) bool { return x.elements[e].root == e }

func (x *index) marksOf(e int32) []mark {
	span := x.elements[e].marks
	return x.marks[span.Start : span.Start+span.Count]
}

func (x *index) usableMarks(e int32) []mark { return x.marksOf(e)[:x.elements[e].usable] }

// next returns the following sibling, or none.
func (x *index) next(e int32) int32 {
	if el := &x.elements[e]; el.end < x.elements[el.parent].end {
		return el.end
	}
	return none
}

// carriers returns the elements in [from, to) that carry a clue.
func (x *index) carriers(c, from, to int32) []int32 {
	all := x.postings[x.clues[c].first:x.clues[c].last]
	start, _ := slices.BinarySearch(all, from)
	count, _ := slices.BinarySearch(all[start:], to)
	return all[start : start+count]
}

func (x *index) carries(e, c int32) bool {
	for _, m := range x.marksOf(e) {
		if m.clue == c {
			return true
		}
	}
	return false
}

func (x *index) number() {
	nodes, count := x.tree.Nodes, 0
	for i := range nodes {
		if kind := nodes[i].Kind; kind != record.Text && kind != record.Comment {
			count++
		}
	}
	x.elements = make([]element, 0, count)
	for i := range int32(len(nodes)) {
		if kind := nodes[i].Kind; kind == record.Document || kind == record.ShadowRoot {
			x.numberRoot(i)
		}
	}
	peers := make([]int32, x.tree.Len())
	for e := range int32(len(x.elements)) {
		x.placeChildren(e, peers)
	}
}

func (x *index) numberRoot(rootNode int32) {
	nodes, root := x.tree.Nodes, int32(len(x.elements))
	x.elements = append(x.elements, element{node: rootNode, root: root, parent: none, previous: none})
	open := root
	for i := rootNode + 1; i < nodes[rootNode].End; i++ {
		if nodes[i].Kind != record.Element {
			i = nodes[i].End - 1
			continue
		}
		e, previous := int32(len(x.elements)), int32(none)
		for open != root && x.node(open).End <= i {
			x.elements[open].end = e
			previous, open = open, x.elements[open].parent
		}
		x.elements[open].children++
		x.elements = append(x.elements, element{node: i, root: root, parent: open, previous: previous, place: x.elements[open].children})
		open = e
	}
	for ; open != none; open = x.elements[open].parent {
		x.elements[open].end = int32(len(x.elements))
	}
}

// placeChildren counts the children of each tag. The record compares tags by name alone, and CSS by namespace too.
func (x *index) placeChildren(parent int32, peers []int32) {
	end, foreign := x.elements[parent].end, int32(0)
	for e := parent + 1; e < end; e = x.elements[e].end {
		node := x.node(e)
		peers[node.Tag] = node.Nth
		if node.Is(record.Foreign) {
			foreign++
		}
	}
	for e := parent + 1; e < end; e = x.elements[e].end {
		el := &x.elements[e]
		el.peers = peers[x.node(e).Tag]
		el.oddSiblings = foreign > 0 && x.elements[parent].children > 1
	}
}

// post fills the postings by counting sort.
func (x *index) post() {
	for e := range x.elements {
		x.clues[x.elements[e].tag.clue].last++
	}
	for _, m := range x.marks {
		x.clues[m.clue].last++
	}
	total := int32(0)
	for i := range x.clues {
		c := &x.clues[i]
		c.first, c.last, total = total, total, total+c.last
	}
	x.postings = make([]int32, total)
	for e := range int32(len(x.elements)) {
		x.postMark(e, &x.elements[e].tag)
		marks := x.marksOf(e)
		for i := range marks {
			x.postMark(e, &marks[i])
		}
	}
}

func (x *index) postMark(e int32, m *mark) {
	c := &x.clues[m.clue]
	m.at, x.postings[c.last] = c.last, e
	c.last++
}
