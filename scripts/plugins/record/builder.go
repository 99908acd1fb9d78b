package record

import "strings"

// MaxLeafText is the most characters in an element's Text.
const MaxLeafText = 120

// Builder makes a Tree from nodes given in pre-order, and derives all that follows from their structure.
type Builder struct {
	tree Tree
	ids  map[string]Str
	open int32
}

// NewBuilder returns a builder with room for about that many nodes. Its first node must be a Document.
func NewBuilder(nodes int) *Builder {
	return &Builder{
		tree: Tree{Nodes: make([]Node, 0, nodes), Pairs: make([]Pair, 0, nodes)},
		ids:  make(map[string]Str, nodes),
		open: None,
	}
}

// Intern returns the one number of text.
func (b *Builder) Intern(text string) Str {
	id, known := b.ids[text]
	if !known {
		id = b.tree.Add(text)
		b.ids[text] = id
	}
	return id
}

// Open adds a node under the one that is open, and returns its index.
// Of node it takes Kind, Flags, Tag, Role, Name, Text and Rect.
func (b *Builder) Open(node Node, attrs, styles []Pair) int32 {
	i := int32(len(b.tree.Nodes))
	node.Parent, node.Root, node.Number = b.open, i, None
	if !node.Kind.IsRoot() {
		node.Root = b.tree.Nodes[b.open].Root
	}
	node.Attrs, node.Styles = b.addPairs(attrs), b.addPairs(styles)
	b.tree.Nodes = append(b.tree.Nodes, node)
	b.open = i
	return i
}

// Close ends the node that is open.
func (b *Builder) Close() {
	node := &b.tree.Nodes[b.open]
	node.End, b.open = int32(len(b.tree.Nodes)), node.Parent
}

// Finish closes what is still open and returns the tree, in which no element is yet numbered or wanted.
func (b *Builder) Finish() *Tree {
	for b.open != None {
		b.Close()
	}
	b.splitClasses()
	counts := make([]int32, b.tree.Len())
	for i := range int32(len(b.tree.Nodes)) {
		switch node, elements := &b.tree.Nodes[i], b.placeChildren(i, counts); {
		case node.Kind != Element:
		case elements == 0:
			node.Text = b.Intern(b.ownText(i))
		default:
			node.OwnText = b.Intern(b.ownText(i))
		}
	}
	return &b.tree
}

func (b *Builder) addPairs(pairs []Pair) Span {
	span := Span{uint32(len(b.tree.Pairs)), uint32(len(pairs))}
	b.tree.Pairs = append(b.tree.Pairs, pairs...)
	return span
}

// splitClasses lets elements with the same class attribute share one span.
func (b *Builder) splitClasses() {
	t, class := &b.tree, b.Intern("class")
	spans, lastSeenIn := map[Str]Span{}, map[Str]Str{}
	for i := range int32(len(t.Nodes)) {
		for _, attr := range t.Attrs(i) {
			if attr.Name != class {
				continue
			}
			span, known := spans[attr.Value]
			if !known {
				span.Start = uint32(len(t.ClassNames))
				for name := range strings.FieldsFuncSeq(t.Get(attr.Value), isSpace) {
					if id := b.Intern(name); lastSeenIn[id] != attr.Value {
						lastSeenIn[id] = attr.Value
						t.ClassNames = append(t.ClassNames, id)
						span.Count++
					}
				}
				spans[attr.Value] = span
			}
			t.Nodes[i].Classes = span
		}
	}
}

// placeChildren sets Nth and OnlyOfType, and returns the number of child elements. It leaves counts all zero.
func (b *Builder) placeChildren(parent int32, counts []int32) (elements int) {
	for i := range b.tree.Children(parent) {
		if child := &b.tree.Nodes[i]; child.Kind == Element {
			counts[child.Tag]++
			child.Nth = counts[child.Tag]
			elements++
		}
	}
	for i := range b.tree.Children(parent) {
		if child := &b.tree.Nodes[i]; child.Kind == Element {
			if counts[child.Tag] == 1 {
				child.Flags |= OnlyOfType
			}
			counts[child.Tag] = 0
		}
	}
	return elements
}

func (b *Builder) ownText(element int32) string {
	switch b.tree.Tag(element) {
	case "script", "style", "noscript", "iframe":
		return ""
	}
	var text strings.Builder
	length, spaced := 0, false
	for i := range b.tree.Children(element) {
		if b.tree.Nodes[i].Kind != Text {
			continue
		}
		for _, r := range b.tree.Get(b.tree.Nodes[i].Text) {
			if isSpace(r) {
				spaced = length > 0
				continue
			}
			if spaced {
				length++
			}
			if length++; length > MaxLeafText {
				return text.String()
			}
			if spaced {
				text.WriteByte(' ')
			}
			text.WriteRune(r)
			spaced = false
		}
	}
	return text.String()
}

// isSpace is HTML's white space, which leaves out the no-break space.
func isSpace(r rune) bool { return r == ' ' || r == '\n' || r == '\t' || r == '\r' || r == '\f' }

// Select numbers and wants the first limit elements of the subtree at scope, and returns how many it has in all.
func (t *Tree) Select(scope int32, limit int) (elements int) {
	for i := scope; i < t.Nodes[scope].End; i++ {
		switch node := &t.Nodes[i]; node.Kind {
		case Fragment:
			i = node.End - 1
		case Element:
			if elements < limit {
				node.Number = int32(elements)
				t.Want(i)
			}
			elements++
		}
	}
	return elements
}

// Want asks for the selectors of an element, and of the hosts that its `>>>` chain passes through.
func (t *Tree) Want(element int32) {
	for ; element != None && !t.Nodes[element].Is(Wanted); element = t.Host(element) {
		t.Nodes[element].Flags |= Wanted
	}
}
