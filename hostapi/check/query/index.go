package query

import (
	"index/suffixarray"
	"slices"
	"strconv"
	"strings"

	"github.com/sitehand/sitehand/scripts/plugins/record"
)

// key names a list of elements, in the order of the tree, that holds all which pass some test.
type key struct {
	kind        testKind
	operator    byte
	name, value string
}

// seat is where an element stands among its siblings.
type seat struct{ previous, next, place, placeFromEnd, nthFromEnd int32 }

// Page answers selectors for one tree. It remembers what it has worked out, and is not safe for concurrent use.
type Page struct {
	tree     *record.Tree
	seats    []seat
	elements []int32
	roots    []int32
	lists    map[key][]int32
	values   map[string]*values // by attribute, once asked for
	answers  map[question][]int32
}

type question struct {
	root     int32
	selector string
}

// New indexes a tree.
func New(tree *record.Tree) *Page {
	p := &Page{
		tree: tree, seats: make([]seat, len(tree.Nodes)),
		lists: map[key][]int32{}, values: map[string]*values{}, answers: map[question][]int32{},
	}
	peers := make([]int32, tree.Len())
	for i := range int32(len(tree.Nodes)) {
		p.seatChildren(i, peers)
		switch tree.Nodes[i].Kind {
		case record.Element:
			p.add(i)
		case record.Document, record.ShadowRoot:
			p.roots = append(p.roots, i)
		}
	}
	return p
}

func (p *Page) seatChildren(parent int32, peers []int32) {
	last, count := int32(record.None), int32(0)
	for i := range p.tree.Children(parent) {
		if node := &p.tree.Nodes[i]; node.Kind == record.Element {
			count++
			p.seats[i], peers[node.Tag] = seat{previous: last, next: record.None, place: count}, node.Nth
			if last != record.None {
				p.seats[last].next = i
			}
			last = i
		}
	}
	for i := last; i != record.None; i = p.seats[i].previous {
		node, seat := &p.tree.Nodes[i], &p.seats[i]
		seat.placeFromEnd, seat.nthFromEnd = count-seat.place+1, peers[node.Tag]-node.Nth+1
	}
}

func (p *Page) add(i int32) {
	list := func(k key) {
		if known := p.lists[k]; len(known) == 0 || known[len(known)-1] != i {
			p.lists[k] = append(known, i)
		}
	}
	p.elements = append(p.elements, i)
	list(key{kind: isTag, value: lower(p.tree.Tag(i))})
	list(placeKey(true, int(p.tree.Nodes[i].Nth)))
	list(placeKey(false, int(p.seats[i].place)))
	for _, class := range p.tree.Classes(i) {
		list(key{kind: hasClass, value: lower(p.tree.Get(class))})
	}
	for _, attr := range p.tree.Attrs(i) {
		name := lower(p.tree.Get(attr.Name))
		list(key{kind: hasAttribute, name: name})
		list(key{hasAttribute, '=', name, lower(p.tree.Get(attr.Value))})
	}
}

func placeKey(ofType bool, place int) key {
	return key{kind: atPlace, name: strconv.FormatBool(ofType), value: strconv.Itoa(place)}
}

// shortlist returns elements among which are all that pass a test.
func (p *Page) shortlist(t *test) []int32 {
	switch t.kind {
	case isTag, hasClass:
		return p.lists[key{kind: t.kind, value: lower(t.value)}]
	case isID:
		return p.lists[key{hasAttribute, '=', "id", lower(t.value)}]
	case hasAttribute:
		return p.withAttribute(t)
	case atPlace:
		if t.every == 0 && !t.fromEnd {
			return p.lists[placeKey(t.ofType, t.from)]
		}
	case isOneOf:
		return p.withOneOf(t)
	case holds:
		if len(t.inner) == 1 && len(t.inner[0]) == 1 && t.inner[0][0].combinator != '~' {
			return p.holders(&t.inner[0][0])
		}
	}
	return p.elements
}

func (p *Page) withOneOf(t *test) []int32 {
	k := key{kind: isOneOf, value: t.value}
	found, known := p.lists[k]
	if !known {
		for _, steps := range t.inner {
			found = append(found, p.narrowest(steps[len(steps)-1].tests, 0, int32(len(p.tree.Nodes)))...)
		}
		found = inOrder(found)
		p.lists[k] = found
	}
	return found
}

func (p *Page) withAttribute(t *test) []int32 {
	if t.operator == 0 || t.value == "" {
		return p.lists[key{kind: hasAttribute, name: t.name}]
	}
	k := key{hasAttribute, t.operator, t.name, lower(t.value)}
	if _, known := p.lists[k]; !known && t.operator != '=' {
		p.lists[k] = p.valuesOf(t.name).holding(k.value)
	}
	return p.lists[k]
}

// values finds the elements whose attribute holds a text, without a pass over them all for each text.
type values struct {
	index    *suffixarray.Index // of the values, end to end
	ends     []int
	elements []int32
}

func (p *Page) valuesOf(attribute string) *values {
	if p.values[attribute] == nil {
		v, text := &values{elements: p.lists[key{kind: hasAttribute, name: attribute}]}, []byte(nil)
		for _, i := range v.elements {
			value, _ := p.attribute(i, attribute)
			text = append(append(text, lower(value)...), 0)
			v.ends = append(v.ends, len(text))
		}
		v.index, p.values[attribute] = suffixarray.New(text), v
	}
	return p.values[attribute]
}

func (v *values) holding(text string) (found []int32) {
	for _, offset := range v.index.Lookup([]byte(text), -1) {
		at, _ := slices.BinarySearch(v.ends, offset+1)
		found = append(found, v.elements[at])
	}
	return inOrder(found)
}

// holders returns the elements from which a step could lead anywhere, if that step is rare enough to start from.
func (p *Page) holders(inner *step) []int32 {
	const rare = 256
	landmarks := p.narrowest(inner.tests, 0, int32(len(p.tree.Nodes)))
	if len(landmarks) > rare {
		return p.elements
	}
	var found []int32
	for _, i := range landmarks {
		if inner.combinator == '+' {
			found = append(found, p.seats[i].previous)
			continue
		}
		for i = p.tree.Nodes[i].Parent; p.tree.Nodes[i].Kind == record.Element; i = p.tree.Nodes[i].Parent {
			found = append(found, i)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// narrowest returns the shortest of the tests' shortlists, within [from, to).
func (p *Page) narrowest(tests []test, from, to int32) []int32 {
	best := between(p.elements, from, to)
	for i := 0; i < len(tests) && len(best) > 4; i++ {
		if list := between(p.shortlist(&tests[i]), from, to); len(list) < len(best) {
			best = list
		}
	}
	return best
}

func between(sorted []int32, from, to int32) []int32 {
	start, _ := slices.BinarySearch(sorted, from)
	end, _ := slices.BinarySearch(sorted, to)
	return sorted[start:end]
}

// lower folds case for the index. Folding more than CSS does is harmless there, as each element is then tested.
func lower(text string) string { return strings.ToLower(text) }
