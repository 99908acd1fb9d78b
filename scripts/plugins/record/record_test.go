package record_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/sitehand/sitehand/scripts/plugins/record"
)

// Nodes of sample.
const (
	body = iota + 1
	firstItem
	_
	secondItem
	shadowRoot
	button
	template
	_
	inert
)

func sample() *record.Record {
	b := record.NewBuilder(0)
	element := func(tag string, attrs ...string) {
		var pairs []record.Pair
		for i := 0; i < len(attrs); i += 2 {
			pairs = append(pairs, record.Pair{Name: b.Intern(attrs[i]), Value: b.Intern(attrs[i+1])})
		}
		b.Open(record.Node{Tag: b.Intern(tag)}, pairs, nil)
	}
	b.Open(record.Node{Kind: record.Document}, nil, nil)
	element("body")
	element("li", "class", " a\tb a\u00a0c a ")
	b.Open(record.Node{Kind: record.Text, Text: b.Intern("\n  two \n words " + strings.Repeat("é", 200))}, nil, nil)
	b.Close()
	b.Close()
	element("li", "id", "host")
	b.Open(record.Node{Kind: record.ShadowRoot}, nil, nil)
	element("button")
	b.Close()
	b.Close()
	b.Close()
	element("template")
	b.Open(record.Node{Kind: record.Fragment}, nil, nil)
	element("p")
	tree := b.Finish()

	ranking := &record.Ranking{Nodes: make([]record.Ranked, len(tree.Nodes))}
	ranking.Candidates = []record.Candidate{{Selector: ranking.Add("#host"), Matches: 1}, {Selector: ranking.Add("button"), Matches: 1}}
	ranking.Nodes[secondItem].Candidates = record.Span{Start: 0, Count: 1}
	ranking.Nodes[button].Candidates = record.Span{Start: 1, Count: 1}
	meta := record.Meta{URL: "http://shop.test/", PixelRatio: 1.5, ScrollX: -3, Scope: body, Gaps: []record.Gap{{Area: "dom", Detail: "cut"}}}
	return &record.Record{Tree: tree, Meta: meta, Ranking: ranking}
}

func TestBuilderDerivesStructure(t *testing.T) {
	tree := sample().Tree
	var classes []string
	for _, class := range tree.Classes(firstItem) {
		classes = append(classes, tree.Get(class))
	}
	for name, pair := range map[string][2]any{
		"classes":         {classes, []string{"a", "b", "a\u00a0c"}},
		"leaf text":       {tree.Get(tree.Nodes[firstItem].Text), "two words " + strings.Repeat("é", 110)},
		"nth":             {tree.Nodes[secondItem].Nth, int32(2)},
		"one of two":      {tree.Nodes[firstItem].Is(record.OnlyOfType), false},
		"only of type":    {tree.Nodes[template].Is(record.OnlyOfType), true},
		"root":            {tree.Nodes[button].Root, int32(shadowRoot)},
		"host":            {tree.Host(button), int32(secondItem)},
		"elements":        {tree.Select(body, 4), 5},
		"last numbered":   {tree.Nodes[button].Number, int32(3)},
		"past the limit":  {tree.Nodes[template].Number, int32(record.None)},
		"template's part": {tree.Nodes[inert].Is(record.Wanted), false},
	} {
		if !reflect.DeepEqual(pair[0], pair[1]) {
			t.Errorf("%s: got %v, want %v", name, pair[0], pair[1])
		}
	}
}

func TestScopeInAShadowRootWantsItsHost(t *testing.T) {
	tree := sample().Tree
	tree.Select(button, 10)
	if host := tree.Nodes[secondItem]; !host.Is(record.Wanted) || host.Number != record.None {
		t.Errorf("the host is %+v", host)
	}
}

func TestRoundTrip(t *testing.T) {
	want := sample()
	got, err := record.Decode(want.Encode())
	if err != nil {
		t.Fatal(err)
	}
	if got.Sections = nil; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if selector := got.Ranking.Selector(got.Tree, button); selector != "#host >>> button" {
		t.Errorf("the selector is %q", selector)
	}
}

func TestDecodeNamesWhatIsWrong(t *testing.T) {
	for want, damage := range map[string]func(*record.Record){
		`"NODE" has a bad row 4`:     func(r *record.Record) { r.Tree.Nodes[secondItem].Parent = firstItem },
		`"NODE" has a bad row 2`:     func(r *record.Record) { r.Tree.Nodes[firstItem].End = firstItem },
		`"PAIR" names a missing`:     func(r *record.Record) { r.Tree.Pairs[0].Value = 999 },
		`"RANK" has 1 rows for 10`:   func(r *record.Record) { r.Ranking.Nodes = r.Ranking.Nodes[:1] },
		`"RANK" has a bad row 0`:     func(r *record.Record) { r.Ranking.Nodes[0].Candidates = record.Span{Start: 1<<32 - 1, Count: 2} },
		`"META" has a scope outside`: func(r *record.Record) { r.Meta.Scope = 10 },
	} {
		r := sample()
		damage(r)
		if _, err := record.Decode(r.Encode()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// FuzzDecode follows every index of whatever Decode accepts.
func FuzzDecode(f *testing.F) {
	message := sample().Encode()
	f.Add(message)
	f.Add(message[:len(message)/2])
	f.Fuzz(func(t *testing.T, message []byte) {
		r, err := record.Decode(message)
		if err != nil {
			return
		}
		tree, children := r.Tree, 0
		for i := range int32(len(tree.Nodes)) {
			node := tree.Nodes[i]
			for _, id := range append([]record.Str{node.Tag, node.Role, node.Name, node.Text, node.OwnText}, tree.Classes(i)...) {
				tree.Get(id)
			}
			tree.Attr(i, "id")
			tree.Styles(i)
			for range tree.Children(i) {
				children++
			}
			if r.Ranking != nil {
				r.Ranking.Selector(tree, i)
			}
		}
		if children != len(tree.Nodes)-1 {
			t.Errorf("%d nodes are children, of %d", children, len(tree.Nodes))
		}
	})
}
