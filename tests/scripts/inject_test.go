package scripts_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/sitetest"
)

type injected struct {
	World                   string
	Value                   json.RawMessage
	Ran                     bool
	Logs, Errors, Persisted []string
	Requests                []struct {
		Method, URL string
		Status      int
	}
}

func (p tab) inject(given args) (result injected) {
	p.T.Helper()
	p.Do("site_inject", given).Decode(&result)
	return result
}

// shows checks an expression of the page's, after going to a path if one is given.
func (p tab) shows(path, expression, want string) {
	p.T.Helper()
	if path != "" {
		p.Do("browser_navigate", args{"url": p.Origin + path})
	}
	if got := string(p.inject(args{"js": "return " + expression, "world": "page"}).Value); got != want {
		p.T.Errorf("at %q, %s is %s, not %s", path, expression, got, want)
	}
}

const headingColor = `getComputedStyle(document.querySelector("h1")).color`

func userscript(header, body string) string {
	return "// ==UserScript==\n// @name Sample\n// " + strings.ReplaceAll(header, "\n", "\n// ") + "\n// ==/UserScript==\n" + body
}

func TestWorldIsDecidedFromTheSource(t *testing.T) {
	p := open(t, "/strict")
	for js, want := range map[string]string{
		`return 1 + 1`: `sandbox 2`,
		`const document = "mine"; return document`: `sandbox "mine"`,
		`return {window: 1}.window // document`:    `sandbox 1`,
		`return (await fetch("/echo")).status`:     `sandbox 200`,
		`return page.evaluate(() => app.version)`:  `sandbox 7`,
		`const f = () => app.version; function g() { return document.title } return [await page.evaluate(f), await page.evaluate(g)]`: `sandbox [7,"Home"]`,
		`async (tab) => tab.title()`:                                `sandbox "Home"`,
		`return app.version`:                                        `page 7`,
		`const page = 2; return document.title`:                     `page "Home"`,
		`[1].map((page) => page); return {document}.document.title`: `page "Home"`,
		`return globalThis.app.version`:                             `page 7`,
		`return this.app.version`:                                   `page 7`,
		`const own = fetch; fetch = own`:                            `page null`,
		`Array.prototype.last = null; return 1`:                     `page 1`,
		`return /a/d.flags`:                                         `page "d"`,
		`() => document.title`:                                      `page "Home"`,
		`return [navigator.userActivation.isActive, document.querySelectorAll("h1"), 1n]`: `page [true,["<h1></h1>"],"1"]`,
	} {
		if result := p.inject(args{"js": js}); result.World+" "+string(result.Value) != want {
			t.Errorf("%s\n got %s %s\nwant %s", js, result.World, result.Value, want)
		}
	}
	if result := p.inject(args{"js": `return [typeof app, document.title]`, "world": "isolated"}); string(result.Value) != `["undefined","Home"]` {
		t.Errorf("isolated: %s", result.Value)
	}
	p.Refuse("site_inject", args{"js": `await page.goto("about:blank"); return document.title`}, fault.InvalidArgument, "`document`", "world")
	p.shows("", "document.title", `"Home"`)
}

func TestFailuresInThePage(t *testing.T) {
	p := open(t, "/")
	p.Refuse("site_inject", args{"js": "console.log('so far');\n  document.body.none.x"}, fault.ScriptError, "TypeError", "line 2, column 22", "[log] so far")
	p.Refuse("site_inject", args{"js": "1;\nlet = = 2", "world": "page"}, fault.ScriptError, "SyntaxError", "line 2")
	p.Refuse("site_inject", args{"js": "window.ran = 1", "waitForSelector": "#none", "timeoutMs": 300}, fault.Timeout, "#none")
	p.Refuse("site_inject", args{}, fault.InvalidArgument, "nothing")
	p.shows("", "window.ran", "null")
}

func TestReplyHasOnlyTheScriptsOwnDoings(t *testing.T) {
	p := open(t, "/")
	p.run(`await page.evaluate(() => addEventListener("ping", () => setTimeout(() => { console.log("page"); fetch("/other"); throw new Error("page") })))`)
	var result injected
	// The reply waits only a moment for a request that is not awaited, which a busy machine may miss.
	sitetest.Eventually(t, "a reply has the error that follows the request", func() bool {
		result = p.inject(args{"js": `dispatchEvent(new Event("ping"));
			fetch("/echo", {method: "POST"}).then((r) => r.json()).then((sent) => { console.warn(sent.method); throw new Error("mine") })`})
		return len(result.Errors) > 0
	})
	if len(result.Logs) != 1 || result.Logs[0] != "[warn] POST" || len(result.Errors) != 1 || len(result.Requests) != 1 {
		t.Fatalf("%+v", result)
	}
	sitetest.Has(t, result.Errors[0], "Error: mine", "line 2")
	if request := result.Requests[0]; request.Method != http.MethodPost || request.URL != p.Origin+"/echo" || request.Status != 200 {
		t.Errorf("%+v", request)
	}
}

func TestCSSReplacesItself(t *testing.T) {
	p := open(t, "/")
	for _, path := range []string{"/", "/strict"} {
		p.Do("browser_navigate", args{"url": p.Origin + path})
		first := p.inject(args{"css": "h1 { color: red } /* </style> ` */", "js": "return " + headingColor, "waitForSelector": "text=Hello"})
		if string(first.Value) != `"rgb(255, 0, 0)"` {
			t.Errorf("%s: %s", path, first.Value)
		}
		p.inject(args{"css": "p { color: blue }"})
		p.shows("", "["+headingColor+`, document.querySelectorAll("#dsh-injected-style").length]`, `["rgb(0, 0, 0)",1]`)
	}
}

func TestPersist(t *testing.T) {
	p := open(t, "/")
	p.inject(args{"js": `document.title += " one"`, "css": "h1 { color: red }", "persist": "mod"})
	p.shows("/strict", "[document.title, "+headingColor+"]", `["Home one","rgb(255, 0, 0)"]`)
	p.inject(args{"js": `document.title += " two"`, "persist": "mod"})
	if kept := p.inject(args{"css": "h1 { color: blue }", "persist": true}).Persisted; strings.Join(kept, " ") != "default mod" {
		t.Errorf("kept %q", kept)
	}
	p.Refuse("site_inject", args{"js": "document.none.x", "persist": "mod"}, fault.ScriptError)
	p.shows("/other", "[document.title, "+headingColor+"]", `["Home two","rgb(0, 0, 255)"]`)

	elsewhere := p
	elsewhere.Origin = strings.Replace(p.Origin, "127.0.0.1", "other.test", 1)
	elsewhere.shows("/", "[document.title, "+headingColor+"]", `["Home","rgb(0, 0, 0)"]`)

	p.inject(args{"persist": "mod"})
	p.shows("/", "[document.title, "+headingColor+"]", `["Home","rgb(0, 0, 255)"]`)
	p.inject(args{"persist": false})
	p.shows("", headingColor, `"rgb(0, 0, 0)"`)
	p.Refuse("site_inject", args{"persist": "mod"}, fault.InvalidArgument, "mod")
	p.Refuse("site_inject", args{"js": "await page.title()", "persist": "x"}, fault.InvalidArgument, "cannot persist")
}

func TestAKeptScriptWaitsForItsSelector(t *testing.T) {
	p := open(t, "/")
	const addLate = `document.body.appendChild(document.createElement("aside")).append("late")`
	p.inject(args{"js": addLate})
	p.inject(args{"js": `document.querySelector("aside").id = "seen"`, "waitForSelector": "aside, nav", "persist": "late"})
	p.shows("/other", addLate, "null")
	p.shows("", `document.querySelector("aside").id`, `"seen"`)
	p.Refuse("site_inject", args{"js": "document", "waitForSelector": "text=Hello", "persist": "x"}, fault.InvalidArgument, "plain CSS")
}

func TestUserscriptUnderAStrictPolicy(t *testing.T) {
	p := open(t, "/strict")
	script := userscript("@version 2\n@match http://127.0.0.1/*\n@exclude */other\n@run-at document-start\n@grant GM_addStyle", `
		window.early = !document.body;
		GM_addStyle("h1 { color: red }");
		GM_setValue("runs", GM_getValue("runs", 0) + 1);
		console.log("signed in:", (await new Promise((onload) => GM_xmlhttpRequest({url: "/echo", responseType: "json", onload}))).response.signedIn);
		const posted = await GM.xmlHttpRequest({method: "POST", url: "/echo", data: "x"});
		return [GM_info.script.version, await GM.getValue("runs"), GM_listValues(), JSON.parse(posted.responseText).body, unsafeWindow.early];`)
	result := p.inject(args{"js": script, "persist": true, "reload": true})
	if string(result.Value) != `["2",1,["runs"],"x",true]` || result.World != "page" || len(result.Requests) != 2 || result.Persisted[0] != "Sample" {
		t.Errorf("%+v %s", result, result.Value)
	}
	if logs := strings.Join(result.Logs, "\n"); logs != "[log] signed in: true" {
		t.Error(logs)
	}
	p.shows("/strict", "[app.sawEarly, "+headingColor+", Object.values(localStorage)]", `[true,"rgb(255, 0, 0)",["2"]]`)
	p.shows("/other", "app.sawEarly", "null")
	p.Refuse("site_inject", args{"js": script}, fault.InvalidArgument, "@match", "/other")
	if p.inject(args{"js": script, "persist": true}).Ran {
		t.Error("it ran on a page that it excludes")
	}
}

func TestUserscriptCalls(t *testing.T) {
	result := open(t, "/").inject(args{"js": userscript("@grant GM_addElement", `
		const seen = [], listener = GM_addValueChangeListener("k", (...change) => seen.push(change));
		GM_setValue("k", {a: 1}); await GM.deleteValue("k"); GM_removeValueChangeListener(listener); GM_setValue("k", 2);
		GM_addStyle("h1 { color: red }").remove();
		GM_log("said"); GM_notification({text: "told"}); GM_registerMenuCommand("Do it", () => {});
		const failed = await new Promise((done) => GM_xmlhttpRequest({url: "/never", timeout: 20, ontimeout: () => done("late")}));
		return [seen, GM_addElement(document.body, "p", {id: "x", textContent: "<b>"}).outerHTML, `+headingColor+`, failed]`)})
	const want = `[[["k",null,{"a":1},false],["k",{"a":1},null,false]],"<p id=\"x\">&lt;b&gt;</p>","rgb(0, 0, 0)","late"]`
	if string(result.Value) != want || len(result.Logs) != 3 || len(result.Errors) != 0 {
		t.Errorf("%s %q %q", result.Value, result.Logs, result.Errors)
	}
}

func TestUserscriptMomentsAndFrames(t *testing.T) {
	p := open(t, "/")
	for moment, want := range map[string]string{
		"start": `[false,"loading"]`, "body": `[true,"loading"]`, "end": `[true,"interactive"]`, "idle": `[true,"interactive"]`,
	} {
		script := userscript("@run-at document-"+moment, "return [!!document.body, document.readyState]")
		if got := p.inject(args{"js": script, "reload": true}).Value; string(got) != want {
			t.Errorf("%s: %s", moment, got)
		}
	}
	p.inject(args{"js": userscript("@include /frame\\.test/", `document.title += " framed"`), "persist": "a"})
	p.inject(args{"js": userscript("@noframes", `document.title += " top"`), "persist": "b"})
	p.expect(`await page.goto("`+p.Origin+`/framed"); return Promise.all(page.frames().map((frame) => frame.title()))`, `["top","Home framed"]`)
}

func TestAUserscriptThatListensForLoadIsNotLeftSilent(t *testing.T) {
	p := open(t, "/")
	script := userscript("@match *://*/*", `window.addEventListener("load", () => { document.title = "Heard" })`)
	sitetest.Has(t, p.Do("site_inject", args{"js": script}).Text, "Set reload")
	sitetest.Lacks(t, p.Do("site_inject", args{"js": script, "reload": true}).Text, "Set reload")
	p.run(`await page.waitForFunction(() => document.title === "Heard")`)
}

func TestFilesAsUsersSaveThem(t *testing.T) {
	p := open(t, "/")
	script := userscript("@match *://*/*", "return GM_info.script.name + `\né`")
	windows := strings.ReplaceAll(script, "\n", "\r\n")
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	for _, text := range []string{script, "\ufeff" + windows, utf16, strings.ReplaceAll("#!sitehand\n"+script, "\n", "\r")} {
		p.WriteFile("my mod.user.js", text)
		if got := p.inject(args{"file": "my mod.user.js"}).Value; string(got) != `"Sample\né"` {
			t.Errorf("%q gave %s", text, got)
		}
	}
	p.inject(args{"file": p.WriteFile("Look.CSS", "\ufeffh1 { color: red }")})
	p.shows("", headingColor, `"rgb(255, 0, 0)"`)
	p.Refuse("site_inject", args{"file": "none.js"}, fault.InvalidArgument, "none.js")
}
