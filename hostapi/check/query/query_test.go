package query

import (
	"strings"
	"testing"

	"github.com/sitehand/sitehand/internal/treetest"
)

const page = `<ul n=u><li n=a class="x y" lang=en-GB><a n=b href="/a,b)">a</a><li n=c id=1st><li n=d class=x><p n=e><a n=f></a></p></ul>` +
	`<input n=g type=TEXT><x-y n=h><template shadowrootmode=open><p n=i><b n=j></b></p></template></x-y>`

var answers = map[string]string{
	"li": "acd", "LI.x.y": "a", `#\31 st`: "c", "ul a": "bf", "li > a": "b", "li + li": "cd", "li ~ .x": "d", "p, input": "eg",
	`[href="/a,b)"]`: "b", "[href^='/a']": "b", `[href$=")"]`: "b", "[class~=y]": "a", "[lang|=en]": "a", "[type=text]": "g",
	"[class=X i]": "d", "[class=X]": "", `[href*=""]`: "", "li:nth-child(odd)": "ad", "li:nth-child(-n + 2)": "ac",
	"li:nth-last-of-type(1)": "d", "ul :only-child": "bef", "li:has(a)": "ad", "li:has(> a)": "a", "li:has(+ .x)": "c",
	"li:has(p a)": "d", "li:not(.x)": "c", ":is(ul > .x) a": "bf", "x-y >>> b": "j", "x-y >>> :host > *": "i", "x-y b": "",
	":scope > a": "bf",
	"b":          "j", // no match in the document, so the shadow root is tried
}

func TestAnswers(t *testing.T) {
	tree := treetest.Parse(page)
	p := New(tree)
	for selector, want := range answers {
		found, err := p.Anywhere(selector)
		var names []string
		for _, i := range found {
			name, _ := tree.Attr(i, "n")
			names = append(names, name)
		}
		if got := strings.Join(names, ""); got != want || err != nil {
			t.Errorf("%s finds %q (%v), want %q", selector, got, err, want)
		}
	}
	for _, bad := range []string{"", "#", "1.2", "a >", "[a", "a:hover", "a::before", "li:has(a", "a,", "https://x", strings.Repeat(":not(", 100)} {
		if _, err := p.All(bad); err == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
}

// Only a longer list than the page above has is searched through the index of values.
func TestPartsOfValuesInALongList(t *testing.T) {
	p := New(treetest.Parse(strings.Repeat(`<a href="/a/1?x"></a><a href="/A/12?x"></a><a href=""></a><a></a>`, 5)))
	for selector, want := range map[string]int{
		`[href^="/a/1"]`: 5, `[href^="/a/1" i]`: 10, `[href*="2?"]`: 5, `[href$="?x"]`: 10, `[href*="x/"]`: 0, `[href=""]`: 5, `[href]`: 15,
		`:is([href=""], [href^="/A"])`: 10, `:is([href=""], a)`: 20, `:is(b, body > [href=""])`: 5, `:is(b, i)`: 0,
	} {
		if found, err := p.All(selector); len(found) != want || err != nil {
			t.Errorf("%s finds %d (%v), want %d", selector, len(found), err, want)
		}
	}
}

func FuzzSelector(f *testing.F) {
	for selector := range answers {
		f.Add(selector)
	}
	tree := treetest.Parse(page)
	warm := New(tree)
	f.Fuzz(func(t *testing.T, selector string) {
		fresh, _ := New(tree).All(selector)
		if remembered, _ := warm.All(selector); len(fresh) != len(remembered) {
			t.Errorf("%q finds %v, but %v after other selectors", selector, fresh, remembered)
		}
	})
}
