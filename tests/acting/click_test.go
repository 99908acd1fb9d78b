package acting

import (
	"testing"

	"github.com/sitehand/sitehand/internal/fault"
)

func TestClickSendsTrustedEventsInOrder(t *testing.T) {
	p := open(t, `<button id=b>Go</button><script>
	for (const type of ["mousemove", "mousedown", "mouseup", "click", "dblclick", "contextmenu"])
		b.addEventListener(type, (e) => { e.preventDefault(); note(e.isTrusted && type + (e.shiftKey ? "+shift" : "")) })</script>`)
	p.click("#b")
	p.expect("log.splice(0).join()", `"mousemove,mousedown,mouseup,click"`)
	p.Do("browser_click", args{"ref": "#b", "double": true, "modifiers": []string{"Shift", "Shift"}})
	p.expect("log.splice(0).slice(-2).join()", `"click+shift,dblclick+shift"`)
	p.Do("browser_click", args{"ref": "#b", "button": "right"})
	p.expect(`log.includes("contextmenu") && !log.includes("click")`, "true")
}

func TestClickReachesHardButOrdinaryTargets(t *testing.T) {
	const button = `<button id=b onclick="note('hit')">Go</button>`
	for name, html := range map[string]string{
		"below the fold, scrolling smoothly": `<style>html{scroll-behavior:smooth}</style><div style="height:3000px"></div>` + button,
		"in nested scrolling panes": `<div style="height:200px;overflow:auto"><div style="height:900px"></div>
			<div style="width:200px;overflow:auto"><div style="padding-left:900px">` + button + `</div></div></div>`,
		"under a sticky header": `<div style="position:fixed;inset:0 0 auto;height:500px;background:#eee"></div>
			<div style="height:1500px"></div>` + button + `<div style="height:1500px"></div><script>b.scrollIntoView()</script>`,
		"half covered":          button + `<style>#b{width:200px}</style><div style="position:fixed;inset:0 auto 0 0;width:150px"></div>`,
		"turned and zoomed":     `<div style="zoom:1.7;transform:rotate(40deg) scale(.8);margin:150px;width:100px">` + button + `</div>`,
		"sliding in":            `<style>@keyframes in{from{margin-left:900px}}#b{animation:in .6s}</style>` + button,
		"pulsing for ever":      `<style>@keyframes p{to{scale:1.1}}#b{animation:p 1s infinite}</style>` + button,
		"enabled a bit later":   button + `<script>b.disabled = true; setTimeout(() => b.disabled = false, 500)</script>`,
		"added a bit later":     `<script>setTimeout(() => document.body.innerHTML = ` + "`" + button + "`" + `, 500)</script><body>`,
		"a link over two lines": `<p style="width:120px;line-height:3">Some words <a id=b onclick="note('hit')">first second</a></p>`,
		"with its text slotted": `<div id=h>Go</div><script>h.attachShadow({mode:"closed"}).innerHTML =
			'<button id=b onclick="note(\'hit\')"><slot></slot></button>'</script>`,
		"a row around another button": `<div id=b style="width:300px;text-align:center" onclick="note(event.target === b ? 'hit' : 'wrong')">
			<button>Delete</button></div>`,
		"a checkbox under its label": `<input id=b type=checkbox style="position:absolute;opacity:0" onclick="note('hit')">
			<label for=b style="position:relative;padding:20px;margin-left:-8px">Agree</label>`,
		"a hidden checkbox": `<label><input id=b type=checkbox hidden onclick="note('hit')">Agree</label>`,
		"in a page that breaks built-ins": button + `<form><input name=parentNode><img name=elementFromPoint></form><script>
			Element.prototype.getBoundingClientRect = Element.prototype.scrollIntoView = window.setTimeout = JSON.parse = null</script>`,
		"under a strict policy": button + `<script>b.onclick = () => note("hit")</script>
			<script>document.head.insertAdjacentHTML("beforeend", '<meta http-equiv=Content-Security-Policy content="default-src \'none\'">')</script>`,
	} {
		t.Run(name, func(t *testing.T) {
			p := open(t, html)
			p.click("#b")
			p.expect("log.join()", `"hit"`)
		})
	}
}

func TestClickLandsInFrames(t *testing.T) {
	const inner = `<div style="height:900px"></div><button id=b onclick="note('hit')">Go</button>`
	for name, html := range map[string]string{
		"cross-site and far down": `<div style="height:2000px"></div><iframe src="http://a.test:{{port}}/inner"></iframe>`,
		"scaled and turned": `<iframe style="margin:150px;padding:9px;border:7px solid;transform:rotate(25deg) scale(.6)"
			src="http://a.test:{{port}}/inner"></iframe>`,
		"zoomed":                 `<div style="zoom:1.5;padding:40px"><iframe src="/inner"></iframe></div>`,
		"nested across sites":    `<div style="height:900px"></div><iframe width=500 height=300 src="http://a.test:{{port}}/middle"></iframe>`,
		"taller than the window": `<iframe height=4000 src="http://a.test:{{port}}/inner"></iframe>`,
		"sandboxed":              `<iframe sandbox=allow-scripts src="/inner"></iframe>`,
	} {
		t.Run(name, func(t *testing.T) {
			p := open(t, html, "/inner", inner, "/middle", `<div style="height:700px"></div><iframe src="http://b.test:{{port}}/inner"></iframe>`)
			p.click("#b")
			p.await("log.join()", `"hit"`)
		})
	}
}

func TestActsInAFrameWithoutScripts(t *testing.T) {
	p := open(t, `<iframe sandbox src="/inner"></iframe>`, "/inner", `<input id=c type=checkbox><input id=i>`)
	p.says(p.steps(args{"op": "check", "selector": "#c"}, args{"op": "fill", "selector": "#i", "value": "tea"}), `value="tea"`)
	p.says(p.steps(args{"op": "exists", "selector": "#c:checked"}), "exists=true")
}

func TestClickRefusesAndTouchesNothing(t *testing.T) {
	const button = `<button id=b>Go</button><script>addEventListener("mousedown", () => note("touched"))</script>`
	for name, test := range map[string]struct {
		html, ref string
		code      fault.Code
		says      string
	}{
		"covered":        {`<div id=veil style="position:fixed;inset:0"></div><div style="height:2000px"></div>`, "#b", fault.NotActionable, "covered by <div#veil>"},
		"disabled":       {`<fieldset disabled>`, "#b", fault.NotActionable, "is disabled"},
		"hidden":         {`<div hidden>`, "#b", fault.NotActionable, "not visible"},
		"behind a modal": {`<dialog id=d>Wait</dialog><script>d.showModal()</script>`, "#b", fault.NotActionable, "modal"},
		"ambiguous":      {`<button>Stop</button>`, "button", fault.Ambiguous, "Stop"},
		"missing":        {``, "#nothing", fault.ElementNotFound, "#nothing"},
		"malformed":      {``, "button[", fault.InvalidArgument, "button["},
		"an unknown ref": {``, "e99", fault.ElementNotFound, "e99"},
		"covered as the mouse arrives": {`<div id=veil hidden style="position:fixed;inset:0"></div>
			<script>addEventListener("mousemove", () => veil.hidden = false)</script>`, "#b", fault.NotActionable, "veil"},
	} {
		t.Run(name, func(t *testing.T) {
			p := open(t, test.html+button)
			p.Refuse("browser_click", args{"ref": test.ref}, test.code, test.says)
			p.expect("[log.length, scrollY]", "[0,0]")
		})
	}
}

func TestClickThatSlipsOffIsNoSuccess(t *testing.T) {
	p := open(t, `<button id=b onmousedown="b.style.marginTop = '200px'" onclick="note('hit')">Go</button>`)
	p.Refuse("browser_click", args{"ref": "#b"}, fault.NotActionable, "moved between press and release")
	p.expect("log.length", "0")
}

func TestClickThatThePageSwallowsIsNoSuccess(t *testing.T) {
	p := open(t, `<button id=b onclick="note('hit')">Go</button><script>
	for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"])
		addEventListener(type, (e) => { e.stopImmediatePropagation(); if (type === "click") note("taken") }, true)</script>`)
	p.Refuse("browser_click", args{"ref": "#b"}, fault.NotActionable, "did not arrive")
	p.expect("log.join()", `"taken"`)
}

func TestHoverOpensAMenu(t *testing.T) {
	p := open(t, `<style>#item{display:none}#menu:hover #item{display:block}</style>
	<div id=menu>File<button id=item onclick="note('hit')">Save</button></div>`)
	p.steps(args{"op": "hover", "selector": "#menu"}, args{"op": "click", "selector": "#item"})
	p.expect("log.join()", `"hit"`)
}

func TestScrollMovesTheInnerPane(t *testing.T) {
	p := open(t, `<body style="margin:0;overflow:hidden"><main id=m style="overflow:auto;height:100vh"><div style="height:calc(100vh + 1000px)"></div></main>`)
	p.says(p.steps(args{"op": "scroll"}), `"dy":600`, "atEnd=false")
	p.says(p.steps(args{"op": "scroll", "selector": "#m", "dy": 900}), `"dy":400`, "atEnd=true")
	p.expect("[m.scrollTop, scrollY]", "[1000,0]")
}
