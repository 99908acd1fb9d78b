package scripts_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sitehand/sitehand/internal/fault"
)

func TestABodyHasNoWayOut(t *testing.T) {
	p := open(t, "/")
	outside := filepath.Join(t.TempDir(), "marker.png")
	if err := os.WriteFile(outside, []byte("marker"), 0o600); err != nil {
		t.Fatal(err)
	}
	p.expect(`return ["process", "require", "host", "native", "createPage"].filter((name) => title.constructor("return typeof " + name)() !== "undefined")
		function title() {}`, `[]`)
	for _, code := range []string{
		`await page.goto("file://" + %q)`,
		`await page.screenshot({path: %q})`,
		`await page.addScriptTag({path: %q})`,
		`await site.inject({file: %q})`,
	} {
		p.Refuse("browser_run_code", args{"code": fmt.Sprintf(code, outside)}, fault.Denied)
	}
	// goja would otherwise read the file that such a comment names.
	p.expect(fmt.Sprintf("return eval(%q)", "1\n//# sourceMappingURL="+outside), "1")
}

func TestABodyGetsNoCookies(t *testing.T) {
	p := open(t, "/")
	p.expect(`await site.network({action: "start"});
		const [response] = await Promise.all([page.waitForResponse("**/echo"), fetch("/echo")]);
		const { items } = await site.network({action: "list"});
		const entry = await site.network({action: "get", id: items[0].id});
		const seen = [entry, entry.text, await response.allHeaders(), await response.request().allHeaders(), (await page.request.get(response.url())).headers()];
		try { seen.push(await page.context().cookies()) } catch {}
		return JSON.stringify(seen).includes("`+sessionCookie+`")`, "false")
}

func TestWhatABodySaysIsRedacted(t *testing.T) {
	const token = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJkZW1vIn0.c2lnbmF0dXJlLW9mLWEtdGVzdA"
	p := open(t, "/")
	p.run(`await page.evaluate(() => { window.token = "` + token + `" })`)
	p.expect(`return (await page.evaluate("token")).length`, fmt.Sprint(len(token)))
	for _, use := range []string{"return t", "console.log(t)", "throw new Error(t)"} {
		result := p.Send("browser_run_code", p.With(args{"code": `const t = await page.evaluate("token"); ` + use})).Wait()
		if said := result.Text + string(result.JSON); strings.Contains(said, token) || !strings.Contains(said, "«redacted»") {
			t.Errorf("%s: %s", use, said)
		}
	}
}

func TestASecretIsKnownByItsKeyInAResult(t *testing.T) {
	p := open(t, "/")
	for tool, argument := range map[string]string{"browser_run_code": "code", "site_inject": "js"} {
		result := p.Do(tool, args{argument: `const user = {name: "ada", password: "hun" + "ter2"}; console.log(user); return user`})
		if said := result.Text + string(result.JSON); strings.Contains(said, "hunter2") || !strings.Contains(said, "ada") {
			t.Errorf("%s: %s", tool, said)
		}
	}
}

func TestASlowPatternEndsBeforeTheDeadline(t *testing.T) {
	t.Parallel()
	open(t, "/").Refuse("browser_run_code", args{"code": `/^(?=a)(a+)+$/.test("a".repeat(50) + "!")`}, fault.ScriptError, "5s")
}

func TestRunawaysEndAndThePageGoesOn(t *testing.T) {
	t.Parallel()
	p := open(t, "/")
	for _, c := range []struct {
		code      string
		timeoutMs int
		want      fault.Code
		words     string
	}{
		{"for (;;) try { for (;;); } catch {}", 200, fault.Timeout, "200 ms"},
		{"for (;;) await null", 200, fault.Timeout, "200 ms"},
		{`/^(a+)+$/.test("a".repeat(50) + "!")`, 200, fault.Timeout, "200 ms"},
		{"7n ** 100000000n", 200, fault.Timeout, "200 ms"},
		{"await page.evaluate(() => { for (;;); })", 500, fault.Timeout, "500 ms"},
		{"await page.evaluate(() => new Promise(() => {}))", 200, fault.Timeout, "200 ms"},
		{`return "x".repeat(2 ** 30).length`, 60_000, fault.Limit, "512 MB"},
		{`for (const kept = []; ; ) kept.push(new ArrayBuffer(1e7))`, 60_000, fault.Limit, "512 MB"},
		{"const b = new ArrayBuffer(2 ** 33); for (;;);", 60_000, fault.Limit, "512 MB"},
		{"(function f() { [1].map(f) })()", 60_000, fault.Limit, "2,000 deep"},
		{"const a = []; a.push(a); a.flat(Infinity)", 60_000, fault.Limit, "stack"},
		{"let a; for (let i = 0; i < 1e4; i++) a = {a}; return a", 60_000, fault.Limit, "1000 deep"},
		{`return "x".repeat(1e7 + 1)`, 60_000, fault.Limit, "10000000 characters"},
		{`throw new Error("x".repeat(2e6))`, 60_000, fault.ScriptError, "which are left out"},
		{`await fetch("/huge")`, 60_000, fault.Limit, "32 MB"},
		{`for (let i = 0; i <= 50; i++) await site.inject({css: "a {}", persist: "n" + i})`, 60_000, fault.Limit, "50 scripts"},
		{`await site.inject({css: "a {}", persist: "n".repeat(301)})`, 60_000, fault.Limit, "300 bytes"},
		{"1", 3_600_001, fault.InvalidArgument, "3600000"},
		{"//" + strings.Repeat("x", 4<<20), 60_000, fault.Limit, "4 MB"},
	} {
		p.Refuse("browser_run_code", args{"code": c.code, "timeoutMs": c.timeoutMs}, c.want, c.words)
		p.expect(`return page.evaluate(() => app.version)`, "7")
	}
	p.Refuse("site_inject", args{"js": "for (;;) document.title", "timeoutMs": 500}, fault.Timeout, "500 ms")
	p.Refuse("site_inject", args{"js": `return document.title.repeat(3e6)`}, fault.Limit, "10000000 characters")
	p.run(`page.evaluate(() => { for (;;); }); await page.waitForTimeout(50)`)
	p.expect(`return page.evaluate(() => app.version)`, "7")
}

func TestALoopThatAScriptLeavesIsStopped(t *testing.T) {
	t.Parallel()
	p := open(t, "/")
	p.Send("site_inject", p.With(args{"js": `window.setTimeout(() => { for (;;); })`, "timeoutMs": 500})).Wait()
	p.expect(`return page.evaluate(() => app.version)`, "7")
	p.run(`await page.waitForFunction(() => { for (;;); }, null, {timeout: 300}).catch(() => {})`)
	p.expect(`return page.evaluate(() => app.version)`, "7")
}

// The browser opens six connections to a site.
func TestRequestsThatABodyLeavesEndWithIt(t *testing.T) {
	p := open(t, "/")
	p.run(`for (let i = 0; i < 6; i++) fetch("/never?" + i); await page.title()`)
	p.expect(`return (await fetch("/echo")).status`, "200")
}

func TestANoticeIsToldOnce(t *testing.T) {
	code := fmt.Sprintf(`for (let i = 0; i < 3; i++) await site.inject({js: %q})`, userscript("@run-at document-start", ""))
	if text := open(t, "/").Do("browser_run_code", args{"code": code}).Text; strings.Count(text, "Set reload") != 1 {
		t.Error(text)
	}
}

func TestALongLogIsCut(t *testing.T) {
	p := open(t, "/")
	logs := p.Do("browser_run_code", args{"code": `for (let i = 0; i < 5000; i++) console.log(i)`}).Fields["logs"].([]any)
	if len(logs) != 1001 || !strings.Contains(logs[1000].(string), "left out") {
		t.Errorf("%d lines, ending %v", len(logs), logs[len(logs)-1])
	}
}

func TestALongListOfRequestsIsCut(t *testing.T) {
	js := `await Promise.all(Array.from({length: 110}, (_, i) => window.fetch("/echo?" + i)))`
	if requests := open(t, "/").inject(args{"js": js}).Requests; len(requests) != 100 {
		t.Errorf("%d requests", len(requests))
	}
}

func TestASpinningBodyHoldsUpNobodyAndCanBeCancelled(t *testing.T) {
	spinner, other := open(t, "/"), open(t, "/")
	spinning := spinner.Send("browser_run_code", spinner.With(args{"code": `for (;;);`}))
	other.expect(`return page.title()`, "Home")
	spinning.Cancel()
	spinner.expect(`return page.title()`, "Home")
}
