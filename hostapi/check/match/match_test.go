package match

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	seeded "github.com/sitehand/sitehand/internal/property"
	"github.com/sitehand/sitehand/internal/treetest"
	"github.com/sitehand/sitehand/scripts/plugins/record"
)

// list fills in the format for each item. The item that ends in "!" gets the attribute "it".
func list(format string, items ...string) string {
	var page strings.Builder
	for n, item := range items {
		name, mark := item, ""
		if plain, marked := strings.CutSuffix(item, "!"); marked {
			name, mark = plain, "it"
		}
		page.WriteString(strings.NewReplacer("{name}", name, "{place}", fmt.Sprint(n), "{it}", mark).Replace(format))
	}
	return "<ul>" + page.String() + "</ul>"
}

// The attribute "it" marks the element in question and its twin, if it has one. The matcher does not read it.
func TestTwins(t *testing.T) {
	const row = `<li><b>{name}</b><button {it}>Delete</button>`
	const numberedRow = `<li id=row-{place}><b>{name}</b><button {it} id=delete-{place}>Delete</button>`
	const item = `<li><button {it}>{name}</button>`
	for name, c := range map[string]struct {
		old, live string
		unsure    bool
	}{
		"row moved":                         {old: list(row, "Ann", "Bob!", "Cy"), live: list(row, "Dee", "Cy", "Ann", "Bob!")},
		"row replaced elsewhere":            {old: list(row, "Ann", "Bob!", "Cy"), live: list(row, "Ann", "Cy", "Dee")},
		"row replaced in its place":         {old: list(row, "Ann", "Bob!", "Cy"), live: list(row, "Ann", "Dee", "Cy"), unsure: true},
		"the only row replaced":             {old: list(row, "Bob!"), live: list(row, "Dee"), unsure: true},
		"next page of rows":                 {old: list(row, "Paid invoice number 1!", "Paid invoice number 2"), live: list(row, "Paid invoice number 3", "Paid invoice number 4"), unsure: true},
		"numbers shifted":                   {old: list(numberedRow, "Ann", "Bob!", "Cy"), live: list(numberedRow, "Dee", "Ann", "Bob!", "Cy")},
		"number passed to a new row":        {old: list(numberedRow, "Ann", "Bob!", "Cy"), live: list(numberedRow, "Ann", "Dee", "Cy"), unsure: true},
		"word added":                        {old: list(item, "Open", "Save!", "Quit"), live: list(item, "New", "Open", "Save changes!", "Quit")},
		"another label in its place":        {old: list(item, "Open", "Save!", "Quit"), live: list(item, "Open", "Delete", "Quit"), unsure: true},
		"copies keep their order":           {old: list(item, "Star", "Star!", "Star") + "a", live: "<p>b</p>" + list(item, "Star", "Star!", "Star")},
		"one copy more":                     {old: list(item, "Star", "Star!"), live: list(item, "Star", "Star", "Star"), unsure: true},
		"duplicated":                        {old: `<button it class=buy>Buy</button>`, live: `<button class=buy>Buy</button><button class=buy>Buy</button>`, unsure: true},
		"reworded, with the same hook":      {old: `<button it data-testid=pay>Pay</button><button>No</button>`, live: `<button>No</button><button it data-testid=pay>Check out</button>`},
		"relabelled, with the same tooltip": {old: `<button it title=Discard aria-label=cancel></button><button>No</button>`, live: `<button>No</button><button it title=Discard aria-label=Undo></button>`},
		"icon gained a label":               {old: `<p><a it class=tool><i class=ico-help></i></a><a class=tool><i class=ico-cog></i></a>`, live: `<div><button aria-label=Settings><i class=ico-cog></i></button><button it class=tool aria-label=Help><i class=ico-help></i></button>`},
		"id passed to another button":       {old: `<button it id=main>Save</button>`, live: `<button id=main>Delete</button><div><button it>Save</button></div>`},
		"id passed to another kind":         {old: `<button it id=main class=save>Save</button>`, live: `<a id=main href=/help>Help</a>`},
		"link became a button":              {old: `<p><a it class=go href=#>Deploy</a><a href=/x>x</a>`, live: `<div><button it class="go big">Deploy</button></div><a href=/x>x</a>`},
		"rehashed and wrapped":              {old: `<div><button class=A_up__a1B2c></button><button it class=A_down__q7W2e></button>`, live: `<div><p><button it class=A_down__z9Y8x></button></p><button class=A_up__k3J5h></button>`},
		"its copy stayed":                   {old: `<nav><a it href=/a>A</a><a href=/b>B</a></nav><footer><a href=/a>A</a></footer>`, live: `<nav><a href=/b>B</a></nav><footer><a href=/a>A</a></footer>`},
		"field known by its label":          {old: `<p><label>City</label><input></p><p><label>Zip</label><input it></p>`, live: `<div><label>Zip</label><span><input it></span></div><div><label>City</label><span><input></span></div>`},
		"its figure changed":                {old: `<table><tr><td>Open tasks<td><button it><b>18</b></button><tr><td>Notes<td><button><b>7</b></button>`, live: `<table><tr><td>Notes<td><button><b>9</b></button><tr><td>Open tasks<td><button it><p><b>19</b></button>`},
		"reworded, with the same key":       {old: `<ul><li><button it data-command=undo>Back</button><li><button data-command=redo>Again</button>`, live: `<p><button data-command=redo>Redo</button><button it data-command=undo>Undo</button>`},
		"icon link became a button":         {old: `<p><a it id=tab-info class=tab href=#info><i class=ico-i></i></a></p><i class=ico-i></i>`, live: `<i class=ico-i></i><div><button it data-tab=info aria-label=About><i class=ico-i></i></button>`},
		"icon font became a picture":        {old: `<p><button class="tool fa-cut"></button><button it class="tool fa-copy"></button>`, live: `<p><button class=tool><svg></svg></button><button it class=tool><svg></svg></button>`},
		"another icon in its place":         {old: `<p><button it class=tool><i class="fa fa-copy"></i></button>`, live: `<p><button class="tool big"><i class="fa fa-trash"></i></button>`, unsure: true},
		"a hidden spare is more alike":      {old: `<p><input it class=text aria-label=Price>`, live: `<p><input it class=number type=number aria-label=Price><input hidden class=text aria-label=Price>`},
		"only its word is in a closed menu": {old: `<p><button it class=item data-do=pre>Code</button>`, live: `<p><button hidden class=item data-do=span>Code</button>`, unsure: true},
		"its menu is closed":                {old: `<p><button it class=item data-do=pre>Code</button>`, live: `<p><button it hidden class=item data-do=pre>Code</button>`},
		"went into a shadow root":           {old: `<input it name=q><input name=r>`, live: `<input name=r><x-y><template shadowrootmode=open><input it name=q></template></x-y>`},
	} {
		old, live := treetest.Parse(c.old), treetest.Parse(c.live)
		if hidden := treetest.Marked(live, "hidden"); hidden != record.None {
			live.Nodes[hidden].Flags &^= record.Visible
		}
		result, it := Trees(old, live, record.None), treetest.Marked(old, "it")
		if want := treetest.Marked(live, "it"); result.Twins[it] != want || result.Unsure[it] != c.unsure {
			t.Errorf("%s: twin %d, unsure %t; want %d, %t", name, result.Twins[it], result.Unsure[it], want, c.unsure)
		}
	}
}

func TestRowsFollowTheirContent(t *testing.T) {
	page := func(rows []int) *record.Tree {
		var names []string
		for _, n := range rows {
			names = append(names, fmt.Sprint(n))
		}
		return treetest.Parse(list(`<li id=row-{place}><input type=checkbox><a href=/orders/{name}>Order {name}</a><button key={name}>Delete</button>`, names...))
	}
	seeded.Check(t, func(t *rapid.T) {
		rows := rapid.SliceOfNDistinct(rapid.IntRange(0, 20), 1, 15, rapid.ID)
		before, after := rows.Draw(t, "before"), rows.Draw(t, "after")
		old, live := page(before), page(after)
		result := Trees(old, live, record.None)
		for i, twin := range result.Twins {
			key, isButton := old.Attr(int32(i), "key")
			got := ""
			if twin != record.None {
				got, _ = live.Attr(twin, "key")
			}
			stayed := slices.ContainsFunc(after, func(n int) bool { return fmt.Sprint(n) == key })
			if isButton && (stayed && got != key || !stayed && got != "") {
				t.Fatalf("the button of order %s became that of %q", key, got)
			}
		}
	})
}

func TestOnlyAControlThatLostItsRoleHasAnHeir(t *testing.T) {
	const page = `<button it id=price><b inner>Price</b></button>`
	for _, keepsRole := range []bool{false, true} {
		old, live := treetest.Parse(page), treetest.Parse(page)
		twin, inner := &live.Nodes[treetest.Marked(live, "it")], treetest.Marked(live, "inner")
		twin.Flags &^= record.Interactive
		live.Nodes[inner].Flags |= record.Interactive
		if !keepsRole {
			twin.Role = 0
		}
		if heir, passed := Trees(old, live, record.None).Heirs[treetest.Marked(old, "it")]; passed == keepsRole || passed && heir != inner {
			t.Errorf("keeps its role: %t; heir %d, passed %t", keepsRole, heir, passed)
		}
	}
}
