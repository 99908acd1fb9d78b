package ranker

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sitehand/sitehand/hostapi/check/query"
	"github.com/sitehand/sitehand/internal/property"
	"github.com/sitehand/sitehand/internal/treetest"
	"github.com/sitehand/sitehand/scripts/plugins/record"
)

const other = `<button>x</button>`

// expectBest checks the best selector of each page's element with the attribute "it".
func expectBest(t *testing.T, pages map[string]string) {
	t.Helper()
	for page, want := range pages {
		tree := treetest.Parse(page)
		if got := Rank(tree).Selector(tree, treetest.Marked(tree, "it")); got != want {
			t.Errorf("%.200s\n got %s\nwant %s", page, got, want)
		}
	}
}

func TestBestSelector(t *testing.T) {
	expectBest(t, map[string]string{
		other + `<button it data-testid=save id=go name=n aria-label=Go class=main>`:                          `[data-testid="save"]`,
		other + `<button it id=go name=n aria-label=Go class=main>`:                                           `#go`,
		other + `<button it name=n aria-label=Go class=main>`:                                                 `button[name="n"]`,
		other + `<button it aria-label=Go class=main>`:                                                        `[aria-label="Go"]`,
		other + `<button it class="mt-4 active css-1q2w3e main">`:                                             `.main`,
		other + `<button it class="sc-bdVaJa hutltu submit">`:                                                 `.submit`,
		other + `<button it id=":r1:" name=n>`:                                                                `button[name="n"]`,
		other + `<button it id=ember412 class=Cart_pay__x7K2q>`:                                               `[class*="Cart_pay__"]`,
		other + `<button it aria-label="Signed in as ann@example.com">`:                                       `[aria-label^="Signed in as"]`,
		other + `<button it aria-label="Cart, 3 items">`:                                                      `[aria-label^="Cart"]`,
		`<a href=/a>a</a><a it href="/out?token=«redacted»">b</a>`:                                            `a[href^="/out?"]`,
		`<input value=ann><input it value=bob type=text>`:                                                     `input[type="text"]`,
		`<input type=radio name=size value=s><input it type=radio name=size value=m>`:                         `input[value="m"]`,
		`<form action=/a><input name=q></form><form action=/b><p><input it name=q>`:                           `form[action="/b"] input[name="q"]`,
		`<label for=a>A</label><input><label for=b>B</label><input it>`:                                       `label[for="b"] + input`,
		`<ul><li><a href=/o/1>1</a><button>x</button><li><a href=/o/2>2</a><i></i><button it>x</button></ul>`: `li:has(a[href="/o/2"]) button`,
		`<p id=bar><button>a</button><button it>b</button><button>c</button>`:                                 `#bar > button:nth-of-type(2):nth-last-of-type(2)`,
		`<x-a id=h><template shadowrootmode=open><p it><span><p></p></span></p><p></template></x-a>`:          `#h >>> :host > p:nth-of-type(1):nth-last-of-type(4)`,
		other + `<button it id="a.b c">`:                                                                      `#a\.b\20 c`,
		other + `<button it aria-label='a>>>"b'>`:                                                             `[aria-label="a>\3e \3e \"b"]`,
	})
}

func TestAlternativesRestOnDifferentEvidence(t *testing.T) {
	tree := treetest.Parse(`<form id=pay><button class=btn>Back</button><button it id=ember7 name=go class="btn primary open">Pay</button></form>`)
	ranking, it := Rank(tree), treetest.Marked(tree, "it")
	var got []string
	for _, c := range ranking.Of(it) {
		got = append(got, fmt.Sprintf("%s %s %d %d", ranking.Get(c.Evidence), ranking.Get(c.Selector), c.Matches, c.Fragile))
	}
	want := []string{`name button[name="go"] 1 0`, `class .primary 1 0`, `position #pay > button.btn:nth-of-type(2):nth-last-of-type(1) 1 1`}
	if !slices.Equal(got, want) {
		t.Errorf("candidates %q", got)
	}
	if reason := ranking.Get(ranking.Best(it).Reason); reason != "form name; a generated id was passed over" {
		t.Errorf("reason %q", reason)
	}
	if locator := ranking.Get(ranking.Nodes[it].Locator); locator != `getByRole("button", { name: "Pay", exact: true })` {
		t.Errorf("locator %q", locator)
	}
}

func TestAlternativesDoNotLeanOnTheBestOne(t *testing.T) {
	tree := treetest.Parse(`<ul><li><button class=buy id=fern>Add</button><li><button it class=buy id=cactus>Add</button></ul>`)
	ranking, it := Rank(tree), treetest.Marked(tree, "it")
	for _, c := range ranking.Of(it)[1:] {
		if selector := ranking.Get(c.Selector); strings.Contains(selector, "cactus") {
			t.Error(selector)
		}
	}
	if locator := ranking.Get(ranking.Nodes[it].Locator); locator != "" || len(ranking.Of(it)) < 3 {
		t.Errorf("locator %q, %d candidates", locator, len(ranking.Of(it)))
	}
}

func rows(count int) string {
	var page strings.Builder
	page.WriteString(`<table id=orders><tr><th>Order<th>Total<th>`)
	for n := range count {
		fmt.Fprintf(&page, `<tr class=order><td><a href=/orders/%d>Order</a><td class=order__total>%d<td>paid<td><button>Delete</button>`, n, n)
	}
	return page.String()
}

func TestListsHaveRelativeFields(t *testing.T) {
	ranking := Rank(treetest.Parse(rows(5)))
	if len(ranking.Lists) != 1 {
		t.Fatalf("%d lists", len(ranking.Lists))
	}
	got := []string{fmt.Sprint(ranking.Get(ranking.Lists[0].Selector), " ", ranking.Lists[0].Items)}
	for _, field := range ranking.FieldsOf(ranking.Lists[0]) {
		got = append(got, ranking.Get(field.Name)+": "+ranking.Get(field.Selector))
	}
	if want := "tr.order 5; link: a; total: .order__total; td: :scope > td:nth-of-type(3); button: button"; strings.Join(got, "; ") != want {
		t.Errorf("got %s", got)
	}
}

// verify holds every count of a ranking against a selector engine, which tests/selectors holds against a browser.
func verify(t interface{ Fatalf(string, ...any) }, tree *record.Tree) {
	ranking, page := Rank(tree), query.New(tree)
	for i := range int32(len(tree.Nodes)) {
		if tree.Nodes[i].Is(record.Wanted) && ranking.Best(i).Matches != 1 {
			t.Fatalf("node %d has no selector of its own", i)
		}
		for _, c := range ranking.Of(i) {
			selector := ranking.Prefix(tree, i) + ranking.Get(c.Selector)
			if found, err := page.All(selector); err != nil || len(found) != int(c.Matches) || !slices.Contains(found, i) {
				t.Fatalf("%s finds %v (%v), not %d that include %d", selector, found, err, c.Matches, i)
			}
		}
	}
	for _, list := range ranking.Lists {
		selector := ranking.Prefix(tree, list.First) + ranking.Get(list.Selector)
		if found, _ := page.All(selector); len(found) != int(list.Items) || found[0] != list.First {
			t.Fatalf("the list %s finds %v, not %d from %d", selector, found, list.Items, list.First)
		}
	}
}

func anyPage(t *rapid.T) *record.Tree {
	pieces := []string{
		"<div>", "</div>", "<div class=a>", "<div class='a b'>", "<span class=b>", "</span>", "<section id=x>", "</section>",
		"<a href=/x>x</a>", "<a href='/x?t=1'>y</a>", "<a class=Card_main__a1B2c>", "</a>", "<i class=MyCard_main__z9Y8x></i>",
		"<button name=n>", "</button>", "<input name=n type=TEXT>", "<input type=text id=x>", "<label for=x></label>",
		"<p aria-label='Cart 2'>", "<p aria-label='Cart and more'>", "<x-y><template shadowrootmode=open>", "</template></x-y>",
		"<button title=Cut>", "<button title='Cut (Ctrl+X)' class=cut>", "<i title='Cut (all)' id=xy-1-icon></i>",
		"<a href=#c title=Cut>Cut</a>", "<button aria-label=Cut>", "<b class=cut></b>", "<button class=cut title=Cut>",
		"<div id=cart class=cart-box>", "<div class=cart-box>", "<input title=Cut data-do=cut class=a>",
		strings.Repeat("<div class=a>t</div>", 30),
	}
	return treetest.Parse(strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 10, 120).Draw(t, "page"), ""))
}

func TestCountsAreRightOnAnyPage(t *testing.T) {
	property.Check(t, func(t *rapid.T) { verify(t, anyPage(t)) })
}

func TestAnElementRanksTheSameAlone(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		tree := anyPage(t)
		var wanted []int32
		for i := range int32(len(tree.Nodes)) {
			if tree.Nodes[i].Is(record.Wanted) {
				wanted = append(wanted, i)
			}
		}
		node := rapid.SampledFrom(wanted).Draw(t, "node")
		answers := func() []string {
			ranking := Rank(tree)
			all := []string{ranking.Prefix(tree, node), ranking.Get(ranking.Nodes[node].Locator)}
			for _, c := range ranking.Of(node) {
				all = append(all, fmt.Sprint(ranking.Get(c.Selector), c.Score, c.Fragile, ranking.Get(c.Reason)))
			}
			return all
		}
		amongAll := answers()
		for _, i := range wanted {
			tree.Nodes[i].Flags &^= record.Wanted
		}
		tree.Want(node)
		if alone := answers(); !slices.Equal(alone, amongAll) {
			t.Fatalf("alone it has %q, and among all %q", alone, amongAll)
		}
	})
}

func TestLookAlikesInALargePage(t *testing.T) {
	nest := strings.Repeat(`<div class="a b c d e f g h i j">`, 40) + "<button>x</button>" + strings.Repeat("</div>", 40)
	verify(t, treetest.Parse(strings.Repeat(nest, 20)+rows(1000)))
}

func BenchmarkRows(b *testing.B) {
	for _, count := range []int{1000, 10_000} {
		tree := treetest.Parse(rows(count))
		b.Run(fmt.Sprint(7*count, " elements"), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				Rank(tree)
			}
		})
	}
}
