// Package query runs CSS selectors and ">>>" chains on a recorded page.
//
// A browser walks the page for each selector, so checking all of a large page's selectors there is quadratic.
// Here each step starts from an index, and selectors that begin alike share the work.
package query

import (
	"slices"
	"strings"

	"github.com/sitehand/sitehand/scripts/plugins/record"
)

// All returns the nodes that a selector matches from the top document, in the order of the tree.
func (p *Page) All(selector string) ([]int32, error) {
	chain, err := parseChain(selector)
	if err != nil {
		return nil, err
	}
	return p.follow(0, chain), nil
}

// Anywhere is All, but starts from every frame and shadow root if nothing matches from the top.
func (p *Page) Anywhere(selector string) ([]int32, error) {
	chain, err := parseChain(selector)
	if err != nil {
		return nil, err
	}
	found := p.follow(0, chain)
	if len(found) == 0 {
		for _, root := range p.roots {
			found = append(found, p.follow(root, chain)...)
		}
	}
	return inOrder(found), nil
}

func (p *Page) follow(root int32, chain [][]sequence) []int32 {
	found := p.anyOf(root, chain[0])
	for _, list := range chain[1:] {
		hosts := found
		found = nil
		for _, host := range hosts {
			for child := range p.tree.Children(host) {
				if kind := p.tree.Nodes[child].Kind; kind == record.Document || kind == record.ShadowRoot {
					found = append(found, p.anyOf(child, list)...)
				}
			}
		}
	}
	return inOrder(found)
}

func inOrder(nodes []int32) []int32 {
	slices.Sort(nodes)
	return slices.Compact(nodes)
}

func (p *Page) anyOf(root int32, list []sequence) []int32 {
	var found []int32
	for _, steps := range list {
		found = append(found, p.run(root, steps)...)
	}
	return found
}

// run answers a sequence from the longest beginning of it that is already known.
func (p *Page) run(root int32, steps sequence) []int32 {
	found, next := []int32{root}, len(steps)
	for ; next > 0; next-- {
		if known, ok := p.answers[question{root, steps[next-1].prefix}]; ok {
			found = known
			break
		}
	}
	for ; next < len(steps); next++ {
		if tests := steps[next].tests; next > 0 || len(tests) != 1 || tests[0].kind != isHost {
			found = p.advance(found, &steps[next])
		}
		p.answers[question{root, steps[next].prefix}] = found
	}
	return found
}

// advance takes one step from each of the nodes, which are in order.
func (p *Page) advance(from []int32, s *step) []int32 {
	var found []int32
	keep := func(i int32) {
		if p.passes(i, s.tests) {
			found = append(found, i)
		}
	}
	covered := int32(0)
	for n, start := range from {
		node := &p.tree.Nodes[start]
		switch {
		case s.combinator == '+' || s.combinator == '~':
			for i := p.seats[start].next; i != record.None && node.Kind == record.Element; i = p.seats[i].next {
				keep(i)
				if _, takesOver := slices.BinarySearch(from[n:], i); takesOver || s.combinator == '+' {
					break
				}
			}
		case s.combinator == '>' || start >= covered:
			covered = node.End
			for _, i := range p.narrowest(s.tests, start+1, node.End) {
				if other := &p.tree.Nodes[i]; other.Root == node.Root && (s.combinator == ' ' || other.Parent == start) {
					keep(i)
				}
			}
		}
	}
	slices.Sort(found)
	return found
}

func (p *Page) passes(i int32, tests []test) bool {
	for n := range tests {
		if !p.pass(i, &tests[n]) {
			return false
		}
	}
	return true
}

func (p *Page) pass(i int32, t *test) bool {
	node := &p.tree.Nodes[i]
	switch t.kind {
	case isTag:
		return p.tree.Tag(i) == t.value || node.Is(record.Foreign) && lower(p.tree.Tag(i)) == t.value
	case isID:
		id, _ := p.tree.Attr(i, "id")
		return p.sameName(i, id, t.value)
	case hasClass:
		return slices.ContainsFunc(p.tree.Classes(i), func(class record.Str) bool { return p.sameName(i, p.tree.Get(class), t.value) })
	case hasAttribute:
		return p.hasAttribute(i, t)
	case atPlace:
		offset := int(p.place(i, t)) - t.from
		return offset == 0 || t.every != 0 && offset%t.every == 0 && offset/t.every > 0
	case isRoot:
		return p.tree.Nodes[node.Parent].Kind == record.Document
	case holds:
		return slices.ContainsFunc(t.inner, func(steps sequence) bool {
			found := []int32{i}
			for n := range steps {
				found = p.advance(found, &steps[n])
			}
			return len(found) > 0
		})
	case isOneOf, isNoneOf:
		return (t.kind == isOneOf) == slices.ContainsFunc(t.inner, func(steps sequence) bool {
			_, found := slices.BinarySearch(p.run(node.Root, steps), i)
			return found
		})
	}
	return false
}

// sameName compares ids or classes, which match in any case in a quirks-mode document.
func (p *Page) sameName(i int32, have, want string) bool {
	if have == want || !strings.EqualFold(have, want) {
		return have == want
	}
	for p.tree.Nodes[i].Kind != record.Document {
		i = p.tree.Nodes[i].Parent
	}
	return p.tree.Nodes[i].Is(record.Quirks)
}

func (p *Page) place(i int32, t *test) int32 {
	switch seat := &p.seats[i]; {
	case t.ofType && t.fromEnd:
		return seat.nthFromEnd
	case t.ofType:
		return p.tree.Nodes[i].Nth
	case t.fromEnd:
		return seat.placeFromEnd
	default:
		return seat.place
	}
}

// attribute finds a name in any case.
func (p *Page) attribute(i int32, name string) (value string, has bool) {
	for _, attr := range p.tree.Attrs(i) {
		if strings.EqualFold(p.tree.Get(attr.Name), name) {
			return p.tree.Get(attr.Value), true
		}
	}
	return "", false
}

func (p *Page) hasAttribute(i int32, t *test) bool {
	have, has := p.attribute(i, t.name)
	if !has {
		return false
	}
	want := t.value
	if t.anyCase {
		have, want = lower(have), lower(want)
	}
	switch t.operator {
	case '=':
		return have == want
	case '~':
		return slices.Contains(strings.Fields(have), want)
	case '|':
		return have == want || strings.HasPrefix(have, want+"-")
	case '^':
		return want != "" && strings.HasPrefix(have, want)
	case '$':
		return want != "" && strings.HasSuffix(have, want)
	case '*':
		return want != "" && strings.Contains(have, want)
	}
	return true
}
