package selectors

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/sitehand/sitehand/internal/jsonx"
	"github.com/sitehand/sitehand/internal/sitetest"
)

var awkward = []string{
	`<div>`, `</div>`, `<div class="Box box">`, `<span class=BOX>`, `</span>`, `<section id=Main>`, `<section id=main>`, `</section>`,
	`<a href=/x>x</a>`, `<a href="/x?utm_source=1">y</a>`, `<b class=Card_main__a1B2c></b>`, `<i class=MyCard_main__z9Y8x></i>`,
	`<button id="1st" class="md:flex w-1/2 -1 -">go</button>`, `<button id="a b" aria-label='say "hi" \ >>> there'></button>`,
	`<button id="名前" class="😀 a>b" title="two&#10;lines"></button>`, `<button class="end&#127;" data-testid="a]'"></button>`,
	`<input name="user[email]" type=TEXT>`, `<input type=text name=children>`, `<input type=radio name=r value=a>`,
	`<label for=x>l</label>`, `<form action=/f><input name=id></form>`, `<o:p>o</o:p>`, `<ul><li><a href=/1>1</a><li><li><b>3</b></ul>`,
	`<svg><a href=/x><text>t</text></a><linearGradient id=g /><linearGradient /><foreignObject><a>in</a></foreignObject></svg>`,
	`<button title='"Cut", (it)'></button>`, `<b id=cart class=CART-box><a href=# aria-label=Undo class="undo:1 x,undo">u</a></b>`,
	`<math><mi>x</mi><mi>y</mi></math>`, `<template><button id=main></button></template>`, `<p data-mixed><a>html</a></p>`,
	`<x-card><template shadowrootmode=open><div><div><button>s</button></div></div><div><slot></slot></div></template><button>l</button></x-card>`,
	`<iframe srcdoc="<p><button id=main>f</button><button>g</button>"></iframe>`,
}

// What no parser makes: a tag with capitals, a nested html, and siblings that share a name but not a namespace.
const scripted = `<script>for (const p of document.querySelectorAll("[data-mixed]")) {
	p.prepend(document.createElementNS("http://www.w3.org/2000/svg", "a"), document.createElement("html"),
		document.createElementNS("http://www.w3.org/1999/xhtml", "DIV"), document.createElement("div"));
	p.children[2].className = "Box";
}</script>`

// The page finds each node by walking as a capture does, and runs each of its candidates.
const crossCheck = `
const all = [], wrong = [];
const inner = (e) => e.shadowRoot ?? e.contentDocument;
const visit = (e) => { all.push(e); for (const parent of [inner(e), e]) for (const child of parent?.childNodes ?? []) if (child.nodeType === 1) visit(child); };
visit(document.body);
const find = (selector) => selector.split(">>>").reduce(
	(found, part, n) => (n ? found.map(inner) : found).flatMap((root) => [...root.querySelectorAll(part)]), [document]);
for (const { i, sel } of nodes) for (const { selector, matches } of [{ selector: sel.best, matches: 1 }, ...sel.candidates]) {
	const found = find(selector);
	if (found.length !== matches || !found.includes(all[i])) wrong.push(selector + " finds " + found.length + ", not " + matches);
}
return { elements: all.length, wrong };`

func TestEverySelectorMatchesWhatItSaysInTheBrowser(t *testing.T) {
	t.Parallel()
	c := sitetest.Start(t)
	for seed, doctype := range []string{"<!doctype html>", "" /* quirks mode */} {
		random, page := rand.New(rand.NewPCG(uint64(seed), 0)), doctype+"<body>"+strings.Join(awkward, "")
		for range 150 {
			page += awkward[random.IntN(len(awkward)-1)]
		}
		pageID, dir := newSite(t, map[string]string{"/": page + scripted}).capture(c)
		var dom struct {
			Nodes []struct {
				I   int            `json:"i"`
				Sel map[string]any `json:"sel"`
			} `json:"nodes"`
		}
		decode(t, readFile(t, dir, "dom.json"), &dom)
		nodes, _ := jsonx.Marshal(dom.Nodes)
		var outcome struct {
			Value struct {
				Elements int      `json:"elements"`
				Wrong    []string `json:"wrong"`
			} `json:"value"`
		}
		file := c.WriteFile("check.js", fmt.Sprintf("const nodes = %s;%s", nodes, crossCheck))
		c.Call("site_inject", sitetest.Args{"pageId": pageID, "world": "isolated", "file": file}).Decode(&outcome)
		if outcome.Value.Elements != len(dom.Nodes) || len(outcome.Value.Wrong) > 0 {
			t.Errorf("seed %d: %d elements for %d nodes; %q", seed, outcome.Value.Elements, len(dom.Nodes), outcome.Value.Wrong)
		}
		// The live confirmation of a capture would hide a wrong count, by putting an alternative first.
		if meta := readFile(t, dir, "meta.json"); strings.Contains(meta, `"selectors"`) {
			t.Errorf("seed %d: %s", seed, meta)
		}
		// A check runs the same selectors on its own engine.
		if reply := c.Call("site_check", sitetest.Args{"bundle": dir, "pageId": pageID}); reply.Fields["drift"] != false {
			t.Errorf("seed %d: %s", seed, reply.Text)
		}
	}
}

func TestSelectorsMarkdownIsGroupedByRegion(t *testing.T) {
	t.Parallel()
	_, dir := newSite(t, shop(1)).capture(sitetest.Start(t))
	rest := readFile(t, dir, "selectors.md")
	for _, want := range []string{
		"# Selectors — Shop", "## Navigation: Site", "| link | Help | `a[href=\"/help\"]` | unique | link target |",
		"## Main content", "**fragile**: position", "A list of 4: `li.order`", "| total | `.order__total` | 20 |",
		"## Frame `iframe[src=\"/frame\"]`", "## Notes for the extension author",
	} {
		var found bool
		if _, rest, found = strings.Cut(rest, want); !found {
			t.Fatalf("no %q in its place in\n%s", want, readFile(t, dir, "selectors.md"))
		}
	}
}

func TestABackupOutlivesItsClueAndPassesToNoOtherControl(t *testing.T) {
	t.Parallel()
	const clicks = `<script>onclick = (event) => { document.title += event.target.dataset.n }</script>`
	c, s := sitetest.Start(t), newSite(t, map[string]string{"/": `<!doctype html><button title=Cut></button>` +
		`<button aria-label=Previous class=pager-previous></button><p id=row-tax class=row--tax><input></p><p><input></p>` +
		`<button aria-label="Save draft" class=main-action></button>`})
	pageID, dir := s.capture(c)
	s.deploy(map[string]string{"/": `<!doctype html><button data-n=1 aria-label=Cut></button>` +
		`<button data-n=2 aria-label="Previous page" class=pager-previous></button><p class=row--tax><input data-n=3></p><p><input></p>` +
		`<button aria-label="Delete account" class=main-action></button>` + clicks})
	var checked outcome
	c.Call("site_check", sitetest.Args{"bundle": dir, "pageId": pageID, "url": s.url}).Decode(&checked)
	for _, selector := range []string{`:is([title="Cut"], [aria-label="Cut"])`, `:is([aria-label="Previous"], .pager-previous)`, `:is(#row-tax, .row--tax) input`} {
		checked.expect(t, map[string]string{selector: "ok"})
		c.Call("browser_click", sitetest.Args{"pageId": pageID, "ref": selector})
		c.Call("browser_run_code", sitetest.Args{"pageId": pageID, "code": fmt.Sprintf("await page.locator(%q).click()", selector)})
	}
	if title := c.Call("site_inject", sitetest.Args{"pageId": pageID, "js": "return document.title"}).Fields["value"]; title != "112233" {
		t.Errorf("the clicks reached %v", title)
	}
	if state := checked.verdicts()[`[aria-label="Save draft"]`]; state != "missing" && state != "ambiguous" {
		t.Errorf("the control that was replaced is %q", state)
	}
}
