package scripts_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sitehand/sitehand/internal/fault"
)

func TestValues(t *testing.T) {
	p := open(t, "/")
	for code, want := range map[string]string{
		`return await page.title()`:         `Home`,
		`return {a: [1, null], s: "<é😀>"}`:  `{"a":[1,null],"s":"<é😀>"}`,
		`return JSON.stringify({a: 1})`:     `{"a":1}`,
		`await page.title()`:                ``,
		`return null // and a last comment`: `null`,
		`const a = {n: 1n}; a.a = a; const b = {}; return [a, b, b, new Map([["k", new Set([1])]]), new Error("e")]`: `[{"n":"1","a":"[Circular]"},{},{},{"k":[1]},"Error: e"]`,

		`async (page) => { return page.title() }`:                `Home`,
		"// why\nasync p => p.title(); // done":                  `Home`,
		`async function (page) { return page.title() }`:          `Home`,
		`async function main(page) { return page.title() }`:      `Home`,
		`(async () => { return await page.title() })();`:         `Home`,
		`function f() { return 1 } return f() + 1`:               `2`,
		`const page = 1, site = 2, URL = 3; return page + site;`: `3`,

		`return page.evaluate(async () => { async function* g() { yield /[)]/d.exec(")").indices[0] } for await (const x of g()) return x })`: `[0,1]`,
		`return page.$eval("h1", async (h, n) => (await import("data:text/javascript,export default 4")).default / n + h.id, 2)`:              `2`,
	} {
		p.expect(code, want)
	}
}

func TestEachCallIsFresh(t *testing.T) {
	p := open(t, "/")
	p.run(`globalThis.kept = 1; Array.prototype.map = null; setInterval(() => page.goto("about:blank"), 1e5)`)
	p.expect(`return [typeof kept, [1].map(String)]`, `["undefined",["1"]]`)
	p.expect(`console = 1; undeclared = 2; return [console, undeclared]`, `[1,2]`)
}

// The browser is the reference for what the two have in common.
func TestGlobalsAgreeWithTheBrowser(t *testing.T) {
	p := open(t, "/")
	for _, expression := range []string{
		`["HTTP://Bücher.test:80/a/../b c?q=é#h", "https://u:p@[::1]:8443", "mailto:a@b.test", "blob:http://a.test:1/x"]
			.map((s) => new URL(s)).map((u) => [u.href, u.origin, u.host, u.port, u.pathname, u.search, u.hash, u.username])`,
		`[new URL("../x?%zz", "http://a.test/b/c/d"), URL.canParse("/x"), URL.parse("no"), new URL("", "http://a.test/p#h")]`,
		`{ const u = new URL("http://a.test/?a=1&a=2&b"); u.searchParams.set("a", "x y&é~"); u.port = 81; u.hash = "h";
		   const before = u.href; u.search = "z=%E2%82%AC+%"; return [before, [...u.searchParams]] }`,
		`{ const q = new URLSearchParams({b: 1, a: 2}); q.append("a", 0); q.sort(); q.delete("a", 2); return [String(q), q.size, q.has("b"), q.get("c")] }`,
		`[[...new TextEncoder().encode("é😀")], new TextDecoder().decode(Uint8Array.of(239, 187, 191, 65, 255)),
		  new TextDecoder("latin1").decode(Uint8Array.of(128)), new TextDecoder("shift_jis").decode(Uint8Array.of(130, 160).buffer)]`,
		`[btoa("é\0"), atob(" 6Q A= "), ...[() => btoa("€"), () => atob("*"), () => new URL("x")].map((f) => { try { f() } catch (e) { return e.name } })]`,
		`{ const a = {d: new Date(5), m: new Map([[1, [2]]]), u: Uint8Array.of(3)}; a.a = a; const b = structuredClone(a);
		   return [b !== a, b.a === b, b.d, b.m.get(1), b.m.get(1) !== a.m.get(1), [...b.u]] }`,
		`[(1234567.891).toLocaleString("de-DE"), (0.25).toLocaleString("en-US", {style: "percent"}), 12345n.toLocaleString("en-IN"), NaN.toLocaleString(),
		  new Intl.NumberFormat("ja-JP", {style: "currency", currency: "JPY"}).format(1234.5), [1000, 2000].map(Intl.NumberFormat("en").format)]`,
		`[new Date(0).toLocaleDateString("fr-FR", {timeZone: "Asia/Tokyo", dateStyle: "full"}), new Date(NaN).toLocaleString(),
		  new Intl.DateTimeFormat("en-GB", {timeZone: "UTC", timeStyle: "short"}).format(new Date(6e4)), Intl.DateTimeFormat().resolvedOptions().timeZone,
		  new Intl.RelativeTimeFormat("en").format(-2, "day"), new Intl.ListFormat("en").format(["a", "b"]), new Intl.PluralRules("en").select(1)]`,
		`[["a10", "B1", "a9", "ä1"].sort((a, b) => a.localeCompare(b, "en", {numeric: true})), ["z", "ä"].sort(new Intl.Collator("sv").compare),
		  "É".localeCompare("e", undefined, {sensitivity: "base"})]`,
		`{ const seen = []; setTimeout(() => seen.push("timer")); queueMicrotask(() => seen.push("micro"));
		   await new Promise((done) => setTimeout(done, 5)); return seen }`,
		`[await Array.fromAsync([Promise.resolve(1), 2], (n) => n * 2), new WeakRef(Math).deref() === Math, crypto.randomUUID().length, performance.now() >= 0]`,
		`{ const h = new Headers({A: "1"}); h.append("a", "2"); return [h.get("A"), h.has("b")] }`,
		`{ const h = new Headers([["Z", "1"], ["a", "2"], ["z", "3"], ["Set-Cookie", "x"], ["set-cookie", "y"]]); return [[...h], [...h.keys()], [...h.values()]] }`,
		`[new Intl.ListFormat("en").format(new Set(["a", "b"])), ["a", "A"].sort(new Intl.Collator("en", {caseFirst: "upper"}).compare),
		  "a-b".localeCompare("ab", "en", {ignorePunctuation: true})]`,
	} {
		code := fmt.Sprintf("const f = async () => %s; return JSON.stringify(await %%s)", strings.ReplaceAll(expression, "%", "%%"))
		p.expect(fmt.Sprintf(code, "f()"), p.run(fmt.Sprintf(code, "page.evaluate(async (f) => JSON.parse(JSON.stringify(await eval(f)())), String(f))")))
	}
}

func TestBuffer(t *testing.T) {
	open(t, "/").expect(`const b = Buffer.concat([Buffer.from("é"), Buffer.from("-_8", "base64url"), Buffer.from([0])]);
		return [b.toString("hex"), b.toString("base64"), b.subarray(0, 2).toString(), b.toString("latin1", 2, 3), b.readUInt16BE(2),
			Buffer.isBuffer(b.slice(1)), Buffer.byteLength("😀"), b.includes("é"), Buffer.alloc(3, "ab")]`,
		`["c3a9fbff00","w6n7/wA=","é","û",64511,true,4,true,{"type":"Buffer","data":[97,98,97]}]`)
}

func TestARouteCanKeepChangeOrEmptyABody(t *testing.T) {
	open(t, "/").expect(`const sent = [];
		for (const postData of [undefined, "other", ""]) {
			await page.route("**/echo", (route) => route.continue({ postData }));
			sent.push((await (await fetch("/echo", { method: "POST", body: "own" })).json()).body);
		}
		return sent`, `["own","other",""]`)
}

func TestFetchRunsInTheTab(t *testing.T) {
	p := open(t, "/")
	for code, want := range map[string]string{
		`return (await fetch("/echo")).json()`: `{"method":"GET","signedIn":true,"type":"","body":""}`,
		`return (await fetch("/echo", {method: "POST", body: new URLSearchParams({a: "b c"}), credentials: "omit"})).text()`:         `{"method":"POST","signedIn":false,"type":"application/x-www-form-urlencoded","body":"a=b+c"}`,
		`return (await fetch("/echo", {method: "PUT", body: Buffer.from("é"), headers: {"Content-Type": "a/b"}})).json()`:            `{"method":"PUT","signedIn":true,"type":"a/b","body":"é"}`,
		`const body = new FormData(); body.set("k", "v"); return (await (await fetch("/echo", {method: "POST", body})).json()).type`: `multipart/form-data`,
		`const r = await fetch("/missing"); return [r.ok, r.status, r.headers.get("set-cookie")]`:                                    `[false,404,null]`,
		`return fetch("/never", {signal: AbortSignal.timeout(20)}).catch((e) => e.name)`:                                             `TimeoutError`,
		`return fetch("file:///").catch((e) => e.code)`:                                                                              `DENIED`,
	} {
		p.expect(code, want)
	}
}

func TestConsoleComesWithTheResult(t *testing.T) {
	p := open(t, "/")
	result := p.Do("browser_run_code", args{"code": `console.log("%s has %d", "list", 2, {a: 1}); console.warn(undefined); return 1`})
	if want := "1\nConsole:\n[log] list has 2 {\"a\":1}\n[warn] undefined"; result.Text != want {
		t.Errorf("got %q", result.Text)
	}
}

func TestErrorsSayWhere(t *testing.T) {
	p := open(t, "/")
	for _, c := range []struct {
		code  string
		want  fault.Code
		words []string
	}{
		{" ", fault.InvalidArgument, []string{"blank"}},
		{"console.log('before');\r\nawait page.title();\r\n  throw new Error('boom')", fault.ScriptError, []string{"Error: boom", "line 3, column 9: throw new", "[log] before"}},
		{"const a = 1;\nconst b = ;", fault.ScriptError, []string{"SyntaxError", "line 2, column 11"}},
		{"'é😀'; null.x", fault.ScriptError, []string{"line 1, column 12"}},
		{"```js\nreturn 1\n```", fault.InvalidArgument, []string{"Markdown"}},
		{"let a;\nlet a;", fault.ScriptError, []string{"SyntaxError", "line 2"}},
		{"if (1) {", fault.ScriptError, []string{"SyntaxError", "at the end"}},
		{"await page.evaluate(() =>\n/a/d.flags); null.x", fault.ScriptError, []string{"TypeError", "line 2, column 19"}},
		{"return document.title", fault.ScriptError, []string{"page.evaluate", "line 1"}},
		{"await import('fs')", fault.ScriptError, []string{"no modules"}},
		{"async (page) => {\n\n  await page.click('#none', {timeout: 30});\n}", fault.Timeout, []string{"#none", "line 3"}},
		{"\nawait page.evaluate(() => { throw new RangeError('in page') })", fault.ScriptError, []string{"in page", "line 2"}},
		{"setTimeout(() => { throw new Error('late') }); await page.waitForTimeout(60000)", fault.ScriptError, []string{"late"}},
	} {
		p.Refuse("browser_run_code", args{"code": c.code}, c.want, c.words...)
	}
	p.expect(`try { await page.click("#none", {timeout: 30}) } catch (e) { return [e.name, e instanceof TimeoutError] }`, `["TimeoutError",true]`)
}

func TestSiteRunsToolsInsideTheBodysTurn(t *testing.T) {
	p := open(t, "/", "SITEHAND_DISABLED_TOOLS=browser_close")
	p.Open(p.Origin + "/other") // now the current page, but not the body's
	p.expect(`await site.inject({js: "document.title = 'Mine'"}); return page.title()`, "Mine")
	p.expect(`return (await site.call("browser_list")).text.includes("Mine")`, "true")
	for code, want := range map[string]fault.Code{
		`await site.call("browser_close")`:                        fault.Denied,
		`await site.tabs({action: "close", confirmed: true})`:     fault.Denied,
		`await site.call("nothing")`:                              fault.InvalidArgument,
		`await site.inject({jss: "1"})`:                           fault.InvalidArgument,
		`await site.call("browser_run_code", {code: "return 1"})`: fault.Limit,
	} {
		p.Refuse("browser_run_code", args{"code": code}, want, "line 1")
	}
}
