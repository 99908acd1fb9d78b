package record

import (
	"errors"
	"iter"
	"strconv"
)

// Kind says what a node is.
type Kind uint32

// The kinds of node. The last three are roots: a CSS selector sees the elements of one root only.
const (
	Element    Kind = iota
	Text            // Node.Text is its data
	Comment         // Node.Text is its data
	Document        // the page, or a child of its frame element; Node.Text is its URL
	ShadowRoot      // the first child of its host
	Fragment        // the content of a <template>, which no selector reaches
)

// IsRoot reports whether nodes of this kind start a tree of their own.
func (k Kind) IsRoot() bool { return k >= Document }

// Flags are a node's yes-or-no facts.
type Flags uint32

// The flags of a node.
const (
	Visible     Flags = 1 << iota
	Interactive       // a user can act on the element
	Disabled
	Foreign     // an SVG or MathML element, whose tag and attribute names are case-sensitive
	Closed      // a closed shadow root
	CrossOrigin // a document that its parent's scripts cannot read
	Quirks      // a document in which ids and classes match in any case
	OnlyOfType  // no sibling has the element's tag
	Wanted      // a rank module must give this element selectors
)

// None stands where there is no node.
const None = -1

// Rect is a box in CSS pixels.
type Rect struct{ X, Y, W, H int32 }

// Pair is an attribute, or a computed style.
type Pair struct{ Name, Value Str }

// Node is one row of the tree. Nodes are in pre-order, so a subtree is the range from a node to its End.
type Node struct {
	Kind    Kind
	Flags   Flags
	Parent  int32 // None for node 0
	End     int32 // one past the last descendant
	Root    int32 // the root that holds the node; a root's own index
	Number  int32 // `i` in dom.json, or None for all but the elements in scope
	Nth     int32 // the element's place among the siblings with its tag, from 1
	Tag     Str   // the local name
	Role    Str   // the computed ARIA role
	Name    Str   // the accessible name
	Text    Str   // for an element without child elements, its text collapsed and cut to MaxLeafText
	OwnText Str   // for an element with child elements, the same of the text directly in it
	// Rect is relative to the viewport of the node's own document. A document's is its viewport within its parent's.
	Rect    Rect
	Attrs   Span // of Pairs
	Styles  Span // of Pairs; only some elements have any
	Classes Span // of ClassNames, each once
}

// Is reports whether the node has all the flags.
func (n *Node) Is(flags Flags) bool { return n.Flags&flags == flags }

// Tree is the real DOM of a page, across frames and shadow roots. Node 0 is the top document.
// Its strings are distinct, so two are equal exactly when their numbers are.
type Tree struct {
	Strings
	Nodes      []Node
	Pairs      []Pair
	ClassNames []Str
}

// Attrs returns the attributes of node i, in source order.
func (t *Tree) Attrs(i int32) []Pair { return slice(t.Pairs, t.Nodes[i].Attrs) }

// Styles returns the computed styles recorded for node i.
func (t *Tree) Styles(i int32) []Pair { return slice(t.Pairs, t.Nodes[i].Styles) }

// Classes returns the class names of node i.
func (t *Tree) Classes(i int32) []Str { return slice(t.ClassNames, t.Nodes[i].Classes) }

// Attr returns the value of node i's attribute, and whether it has it.
func (t *Tree) Attr(i int32, name string) (string, bool) {
	for _, attr := range t.Attrs(i) {
		if t.Get(attr.Name) == name {
			return t.Get(attr.Value), true
		}
	}
	return "", false
}

// Tag returns the local name of node i.
func (t *Tree) Tag(i int32) string { return t.Get(t.Nodes[i].Tag) }

// Host returns the shadow host or frame element whose root holds node i, or None in the top document.
func (t *Tree) Host(i int32) int32 { return t.Nodes[t.Nodes[i].Root].Parent }

// Children yields the children of node i, of every kind.
func (t *Tree) Children(i int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for child := i + 1; child < t.Nodes[i].End && yield(child); {
			child = t.Nodes[child].End
		}
	}
}

// AppendTo adds the tree's sections to a message.
func (t *Tree) AppendTo(message []byte) []byte {
	message = t.appendTo(message, "STRD", "STRE")
	message = appendRows(message, "NODE", t.Nodes)
	message = appendRows(message, "PAIR", t.Pairs)
	return appendRows(message, "CLSN", t.ClassNames)
}

// Tree checks and returns the message's tree. No method of it can then go out of bounds or loop.
func (s Sections) Tree() (*Tree, error) {
	t := &Tree{}
	err := errors.Join(t.read(s, "STRD", "STRE"), readRows(s, "NODE", &t.Nodes),
		readRows(s, "PAIR", &t.Pairs), readRows(s, "CLSN", &t.ClassNames))
	if err != nil {
		return nil, err
	}
	if len(t.Nodes) == 0 {
		return nil, malformed("NODE", "has no document")
	}
	for _, pair := range t.Pairs {
		if !t.has(pair.Name, pair.Value) {
			return nil, malformed("PAIR", "names a missing string")
		}
	}
	if !t.has(t.ClassNames...) {
		return nil, malformed("CLSN", "names a missing string")
	}
	for i := range t.Nodes {
		if !t.validNode(int32(i)) {
			return nil, malformed("NODE", "has a bad row "+strconv.Itoa(i))
		}
	}
	return t, nil
}

// validNode checks row i, given that the rows before it are valid.
func (t *Tree) validNode(i int32) bool {
	n := &t.Nodes[i]
	if n.Kind > Fragment || !t.has(n.Tag, n.Role, n.Name, n.Text, n.OwnText) || n.Number < None || n.Number > i ||
		!n.Attrs.within(len(t.Pairs)) || !n.Styles.within(len(t.Pairs)) || !n.Classes.within(len(t.ClassNames)) {
		return false
	}
	if i == 0 {
		return n.Kind == Document && n.Parent == None && n.Root == 0 && int(n.End) == len(t.Nodes)
	}
	parent := i - 1
	for t.Nodes[parent].End <= i {
		parent = t.Nodes[parent].Parent
	}
	root := t.Nodes[parent].Root
	if n.Kind.IsRoot() {
		root = i
	}
	return n.Parent == parent && n.Root == root && n.End > i && n.End <= t.Nodes[parent].End
}
