package record

import (
	"errors"
	"strconv"
)

// MaxCandidates is the most selectors that a bundle keeps for one element.
const MaxCandidates = 6

// Candidate is one selector for an element.
type Candidate struct {
	Selector Str    // plain CSS, to be run on the element's own root
	Matches  uint32 // how many elements of that root it matches
	Score    uint32 // 0 to 100: how likely it is to outlive a redeploy
	Evidence Str    // one word for what it rests on, such as "testid" or "position"
	Reason   Str    // why it ranks where it does, in words
	Fragile  uint32 // 1 if a small change to the page is likely to break it
}

// Ranked holds an element's selectors.
type Ranked struct {
	Candidates Span // of Ranking.Candidates, best first; empty for a node that was not ranked
	Locator    Str  // a role locator, such as getByRole("button", { name: "Save" })
}

// List is a run of repeated rows or cards.
type List struct {
	First    int32  // the node of its first item
	Selector Str    // matches every item, on their root
	Items    uint32 // how many it matches
	Fields   Span   // of Ranking.Fields
}

// Field is a part that the items of a list have.
type Field struct {
	Node     int32 // an example
	Name     Str
	Selector Str // relative to an item
}

// Ranking is what a rank module returns. Its strings are its own, not the tree's.
type Ranking struct {
	Strings
	Nodes      []Ranked // one for each node of the tree
	Candidates []Candidate
	Lists      []List
	Fields     []Field
}

// Of returns the candidates of node i, best first.
func (r *Ranking) Of(i int32) []Candidate { return slice(r.Candidates, r.Nodes[i].Candidates) }

// Best returns the first candidate of node i, or a zero one if it has none.
func (r *Ranking) Best(i int32) Candidate {
	if candidates := r.Of(i); len(candidates) > 0 {
		return candidates[0]
	}
	return Candidate{}
}

// FieldsOf returns the fields of a list.
func (r *Ranking) FieldsOf(list List) []Field { return slice(r.Fields, list.Fields) }

// Boundary joins the selectors on either side of a frame or shadow boundary.
const Boundary = " >>> "

// Prefix returns what goes before a selector of node i so that it works from the top document:
// nothing, or the best selector of each host on the way, each followed by Boundary.
func (r *Ranking) Prefix(tree *Tree, i int32) string {
	prefix := ""
	for host := tree.Host(i); host != None; host = tree.Host(host) {
		prefix = r.Get(r.Best(host).Selector) + Boundary + prefix
	}
	return prefix
}

// Selector returns the best selector of node i from the top document.
func (r *Ranking) Selector(tree *Tree, i int32) string {
	return r.Prefix(tree, i) + r.Get(r.Best(i).Selector)
}

// AppendTo adds the ranking's sections to a message.
func (r *Ranking) AppendTo(message []byte) []byte {
	message = r.appendTo(message, "RSTD", "RSTE")
	message = appendRows(message, "RANK", r.Nodes)
	message = appendRows(message, "CAND", r.Candidates)
	message = appendRows(message, "LIST", r.Lists)
	return appendRows(message, "FELD", r.Fields)
}

// Ranking checks and returns the message's ranking of tree, or nil if it has none.
func (s Sections) Ranking(tree *Tree) (*Ranking, error) {
	if _, ranked := s["RANK"]; !ranked {
		return nil, nil
	}
	r := &Ranking{}
	err := errors.Join(r.read(s, "RSTD", "RSTE"), readRows(s, "RANK", &r.Nodes), readRows(s, "CAND", &r.Candidates),
		readRows(s, "LIST", &r.Lists), readRows(s, "FELD", &r.Fields))
	if err == nil {
		err = r.check(len(tree.Nodes))
	}
	if err != nil {
		return nil, err
	}
	return r, nil
}

func (r *Ranking) check(nodes int) error {
	if len(r.Nodes) != nodes {
		return malformed("RANK", "has "+strconv.Itoa(len(r.Nodes))+" rows for "+strconv.Itoa(nodes)+" nodes")
	}
	isNode := func(i int32) bool { return i >= 0 && int(i) < nodes }
	return errors.Join(
		checkRows("RANK", r.Nodes, func(n *Ranked) bool { return r.has(n.Locator) && n.Candidates.within(len(r.Candidates)) }),
		checkRows("CAND", r.Candidates, func(c *Candidate) bool { return r.has(c.Selector, c.Evidence, c.Reason) && c.Score <= 100 }),
		checkRows("LIST", r.Lists, func(l *List) bool { return isNode(l.First) && r.has(l.Selector) && l.Fields.within(len(r.Fields)) }),
		checkRows("FELD", r.Fields, func(f *Field) bool { return isNode(f.Node) && r.has(f.Name, f.Selector) }),
	)
}

func checkRows[Row any](tag string, rows []Row, valid func(*Row) bool) error {
	for i := range rows {
		if !valid(&rows[i]) {
			return malformed(tag, "has a bad row "+strconv.Itoa(i))
		}
	}
	return nil
}
