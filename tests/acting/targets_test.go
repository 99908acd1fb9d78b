package acting

import (
	"strings"
	"testing"

	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/sitetest"
)

func TestClickReachesUnusualElements(t *testing.T) {
	const picture = `<div style="height:1500px"></div><img usemap=#m width=300 height=200
		src="data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg'/%3E"><map name=m>`
	const hit = ` id=b onclick="note('hit'); return false"`
	for name, html := range map[string]string{
		"a round area":     picture + `<area href=#a shape=circle coords="250,150,9"` + hit + `></map>`,
		"a polygon area":   picture + `<area href=#a shape=poly coords="10,10 40,10 10,40"` + hit + `></map>`,
		"a level SVG line": `<svg><path d="M10 50H200" stroke=red stroke-width=6` + hit + ` /></svg>`,
		"an SVG ring":      `<svg><circle cx=70 cy=70 r=50 fill=none stroke=red stroke-width=2` + hit + ` /></svg>`,
		"a summary":        `<details><summary` + hit + `>More</summary></details>`,
		"far left in RTL":  `<html dir=rtl><div style="padding-right:3000px"><button` + hit + `>Go</button></div>`,
	} {
		t.Run(name, func(t *testing.T) {
			p := open(t, html)
			p.click("#b")
			p.expect("log.join()", `"hit"`)
		})
	}
}

func TestAFrameItselfTakesThePointer(t *testing.T) {
	p := open(t, `<iframe id=f src="/inner"></iframe>`, "/inner", `<div style="height:2000px" onclick="note('hit')"></div>`)
	p.click("#f")
	p.await("log.join()", `"hit"`)
	p.says(p.steps(args{"op": "scroll", "selector": "#f", "dy": 100}), `"dy":100`)
}

func TestScrollKnowsTheEndOfAReversedPane(t *testing.T) {
	p := open(t, `<div id=chat style="height:200px;overflow:auto;display:flex;flex-direction:column-reverse"><div style="flex:0 0 700px"></div></div>
	<div id=rtl dir=rtl style="width:200px;overflow:auto"><div style="width:700px;height:99px"></div></div>`)
	p.says(p.steps(args{"op": "scroll", "selector": "#chat", "dy": -100}), `"dy":-100`, "atEnd=false")
	p.says(p.steps(args{"op": "scroll", "selector": "#chat", "dy": 300}), `"dy":100`, "atEnd=true")
	p.says(p.steps(args{"op": "scroll", "selector": "#rtl", "dx": -100}), `"dx":-100`, "atEnd=false")
}

func TestEnterInACrossSiteFrameReportsItsNavigation(t *testing.T) {
	p := open(t, `<iframe src="http://a.test:{{port}}/inner"></iframe>`, "/inner", `<form action=/found><input id=q name=q></form>`,
		"/found", `<form action=/last target=_top><input id=r name=r></form>`, "/last", `<title>Last</title>`)
	p.says(p.Do("browser_fill", args{"ref": "#q", "text": "tea", "submit": true}), "A frame went to", "/found?q=tea")
	p.says(p.Do("browser_fill", args{"ref": "#r", "text": "pot", "submit": true}), "/last?r=pot — Last")
}

func TestADialogFromAFrameLeavesNoGuardBehind(t *testing.T) {
	p := open(t, `<body style="margin:0"><iframe style="border:0" width=600 height=400 src="/middle"></iframe>`,
		"/middle", `<body style="margin:0"><div style="height:50px" onclick="note('middle')"></div><iframe src="/inner"></iframe>`,
		"/inner", `<button id=b onclick="confirm('Sure?')">Go</button>`)
	p.says(p.click("#b"), `confirm dialog "Sure?"`)
	p.Do("browser_dialog", args{"accept": true})
	p.steps(args{"op": "click", "x": 20, "y": 20})
	p.await("log.join()", `"middle"`)
}

func TestAPopupsDialogDoesNotHangItsOpener(t *testing.T) {
	p := open(t, `<button onclick="window.open().alert('Welcome')">Go</button>`)
	result := p.click("button")
	if sitetest.ThroughExtension() && !strings.Contains(result.Text, "Welcome") {
		// An extension may reach the popup only after its dialog has opened.
		p.says(result, "The page is lost", "only the user answer")
		sitetest.Lacks(t, result.Text, "has closed")
		p.Refuse("browser_snapshot", nil, fault.PageNotFound, "only the user answer")
		return
	}
	p.says(result, "A new page opened", `alert dialog "Welcome"`)
	popup := p.popupIn(result)
	p.Refuse("browser_click", args{"ref": "button"}, fault.DialogOpen, popup.ID)
	popup.Do("browser_dialog", args{"accept": true})
	p.expect("log.length", "0")
}

func TestALinkOpenedInANewTabJoinsTheSession(t *testing.T) {
	for name, press := range map[string]args{
		"middle button": {"ref": "#top", "button": "middle"},
		"Shift":         {"ref": "#top", "modifiers": []string{"Shift"}},
		"from a frame":  {"ref": "#framed", "button": "middle"},
	} {
		t.Run(name, func(t *testing.T) {
			p := open(t, `<a id=top href=/other>Other</a><iframe src="http://a.test:{{port}}/inner"></iframe>`,
				"/inner", `<a id=framed href=/other>Other</a>`, "/other", `<title>Other</title>`)
			p.popupIn(p.Do("browser_click", press)).await("document.title", `"Other"`)
		})
	}
}

func TestATallFrameIsScrolledToTheElement(t *testing.T) {
	const inner = `<button id=b style="position:fixed;top:500px" onclick="note('hit')">Go</button><p id=low style="margin-top:3800px">Low</p>`
	t.Run("in a short pane", func(t *testing.T) {
		p := open(t, `<div style="height:200px;overflow:auto"><iframe height=4000 src="/inner"></iframe></div>`, "/inner", inner)
		p.click("#b")
		p.await("log.join()", `"hit"`)
	})
	t.Run("in the window", func(t *testing.T) {
		p := open(t, `<iframe height=4000 src="/inner"></iframe>`, "/inner", inner)
		p.steps(args{"op": "scroll", "selector": "#low"})
		p.expect("scrollY < 3800 && scrollY + innerHeight > 3820", "true")
	})
}

func TestAPopupThatNavigatesLateOrIsReused(t *testing.T) {
	p := open(t, `<button id=late onclick="const w = window.open('', 'side'); fetch('/one').then(() => w.location = '/one')">Late</button>
	<button id=again onclick="window.open('/two', 'side')">Again</button>`, "/one", `<title>One</title>`, "/two", `<title>Two</title>`)
	popup := p.popupIn(p.click("#late"))
	popup.await("document.title", `"One"`)
	if text := p.click("#again").Text; text != "Clicked: ok" {
		t.Errorf("no page opened, but the reply is %q", text)
	}
	popup.await("document.title", `"Two"`)
}

func TestAnElementThatChangesUnderThePointer(t *testing.T) {
	p := open(t, `<button id=gone onclick="note('gone'); this.remove()">Gone</button>
	<button id=redrawn onmousedown="this.replaceWith(this.cloneNode(true))" onclick="note('redrawn')">Redrawn</button>`)
	p.steps(args{"op": "hover", "selector": "#gone"}, args{"op": "hover", "selector": "#gone"}, args{"op": "click", "selector": "#gone"})
	p.says(p.click("#redrawn"), "but no click")
	p.expect("log.join()", `"gone"`)
}
