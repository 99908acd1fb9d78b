package pageapi

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sitehand/sitehand/hostapi/apirequest"
	"github.com/sitehand/sitehand/hostapi/evaluate"
	"github.com/sitehand/sitehand/hostapi/redact"
	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/sitetest"
)

// tab is an open page of a site that also echoes requests.
type tab struct {
	*sitetest.Client
	id, origin string
}

const sessionValue = "s3ss10n-4f9a7c21be"

func open(t *testing.T, html string) tab {
	t.Helper()
	mux := http.NewServeMux()
	mux.Handle("/", browsertest.Files(map[string]string{"/": html}))
	mux.HandleFunc("/login", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "sid", Value: sessionValue, HttpOnly: true})
		http.SetCookie(w, &http.Cookie{Name: "planted", Value: "1", Domain: "other.test"})
		fmt.Fprint(w, r.Header.Get("Cookie")+r.Header.Get("X-Extra"))
	})
	mux.HandleFunc("/away", func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, r.FormValue("to"), http.StatusFound) })
	origin := browsertest.ServeHandler(t, mux)
	client := sitetest.Start(t)
	return tab{client, client.Open(origin), origin}
}

func (p tab) args(code string) sitetest.Args { return sitetest.Args{"pageId": p.id, "code": code} }

func (p tab) run(code string) string {
	return p.Call("browser_run_code", p.args(code)).String("output")
}

func (p tab) expect(t *testing.T, code, want string) {
	t.Helper()
	if got := p.run(code); got != want {
		t.Errorf("%s\n got %s\nwant %s", code, got, want)
	}
}

func (p tab) refuse(t *testing.T, code string, kind fault.Code, words ...string) {
	t.Helper()
	sitetest.Has(t, p.Fail("browser_run_code", p.args(code), kind).Text, words...)
}

func TestWhatIsUnsupportedIsNamed(t *testing.T) {
	p := open(t, "<p>Text</p>")
	p.refuse(t, `await page.pdf()`, fault.ScriptError, "page.pdf is not supported", "screenshot")
	p.refuse(t, `await page.clock.install()`, fault.ScriptError, "page.clock is not supported")
	p.refuse(t, `return page.locator("p").length`, fault.ScriptError, "locator.length", "count()")
	p.refuse(t, `page.on("websocket", () => {})`, fault.InvalidArgument, `"websocket" is not supported`)
	p.refuse(t, `await page.close({ runBeforeUnload: true })`, fault.InvalidArgument, `"runBeforeUnload" is not supported`)
	p.refuse(t, `await page.evaluate((p) => p, page.locator("p"))`, fault.InvalidArgument, "elementHandle()")
	p.refuse(t, `await page.fill("p", 5)`, fault.InvalidArgument, "page.fill", "number")
}

func TestAWaitSaysWhatItLastSaw(t *testing.T) {
	p := open(t, `<button disabled>Pay</button><p hidden>Done</p>`)
	// A wait that ends before its first look has seen nothing, so a slow machine gets longer ones.
	lastSaw := func(seen string, ms int, args func(ms int) sitetest.Args) (text string) {
		t.Helper()
		for ; ms < 40_000 && !strings.Contains(text, seen); ms *= 2 {
			text = p.Fail("browser_run_code", args(ms), fault.Timeout).Text
		}
		sitetest.Has(t, text, seen)
		return text
	}
	for code, seen := range map[string]string{
		`await page.getByText("Pay").click({ timeout })`:                              `button "Pay" is`,
		`await page.locator("p").waitFor({ timeout })`:                                "is not visible",
		`await page.textContent("#none", { timeout })`:                                "no element matches",
		`await page.waitForFunction(() => 0, null, { timeout })`:                      "last returned 0",
		`await page.waitForURL("**/done", { timeout })`:                               "the URL is " + p.origin,
		`await Promise.all([page.waitForResponse("**/y", { timeout }), fetch("/x")])`: "404 " + p.origin + "/x",
	} {
		text := lastSaw(seen, 200, func(ms int) sitetest.Args { return p.args(fmt.Sprintf("const timeout = %d;\n%s", ms, code)) })
		sitetest.Has(t, text, "ms exceeded", "line 2")
	}
	lastSaw(`button "Pay" is`, 2000, func(ms int) sitetest.Args {
		args := p.args(`await page.click("button", { timeout: 0 })`)
		args["timeoutMs"] = ms
		return args
	})
}

func TestWhatABodySetsUpEndsWithIt(t *testing.T) {
	p := open(t, `<button onclick="confirm('Sure?')">Ask</button>`)
	p.run(`
		await page.route("**/login", (route) => route.fulfill({ body: "routed" }));
		await page.route("**/held", () => {});
		await page.addInitScript(() => { window.early = true; });
		await page.exposeFunction("never", () => new Promise(() => {}));
		await page.setExtraHTTPHeaders({ "X-Extra": "extra" });
		page.on("dialog", (dialog) => dialog.accept());
		await page.keyboard.down("Shift");
		await page.setViewportSize({ width: 500, height: 400 });
		await page.emulateMedia({ colorScheme: "dark" });
		await Promise.all([page.waitForRequest("**/held"), page.evaluate(() => {
			window.left = Promise.all([fetch("/held").then((r) => r.status), never().catch(() => "rejected")]);
			addEventListener("keydown", (event) => { window.shifted = event.shiftKey; });
		})]);`)
	p.expect(t, `await page.keyboard.press("a"); return String(await page.evaluate(async () => [await left, typeof never, shifted]))`, "404,rejected,undefined,false")
	p.expect(t, `
		await page.reload();
		return String(await page.evaluate(async () => [typeof early, typeof never, await (await fetch("/login")).text(), innerWidth, matchMedia("(prefers-color-scheme: dark)").matches]))`,
		"undefined,undefined,,500,true")
	p.Call("browser_click", sitetest.Args{"pageId": p.id, "ref": "button"})
	p.refuse(t, `await page.title()`, fault.DialogOpen, "browser_dialog")
}

func TestADismissedDialogIsReported(t *testing.T) {
	p := open(t, "")
	if text := p.Call("browser_run_code", p.args(`return await page.evaluate(() => confirm("Delete all?"))`)).Text; !strings.Contains(text, `Dismissed the confirm dialog "Delete all?"`) {
		t.Error(text)
	}
}

func TestAHandlersErrorFailsTheBody(t *testing.T) {
	p := open(t, "")
	p.refuse(t, `page.on("console", () => { throw new Error("in the listener"); }); await page.evaluate(() => console.log(1)); await page.title()`, fault.ScriptError, "in the listener")
	p.refuse(t, `await page.route("**/*", async () => { throw new Error("in the route"); }); await page.reload()`, fault.ScriptError, "in the route")
}

func TestFilesAndURLsStayInsideTheWorkspace(t *testing.T) {
	p := open(t, `<input type=file><a href="data:text/plain,x" download>Get</a>`)
	outside := filepath.Join(t.TempDir(), "marker.js")
	if err := os.WriteFile(outside, []byte("1"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, code := range []string{
		`await page.goto("file://" + path)`,
		`await page.goto("chrome://version")`,
		`await page.setInputFiles("input", path)`,
		`await page.addScriptTag({ path })`,
		`await page.addScriptTag({ url: "file://" + path })`,
		`await page.addStyleTag({ path })`,
		`await page.addInitScript({ path })`,
		`await page.screenshot({ path: path + ".png" })`,
		`await page.request.get("file://" + path)`,
		`await page.request.get("/away?to=file://" + path)`,
		`await page.route("**/x", (route) => route.fulfill({ path })); await page.evaluate(() => fetch("/x").then(() => new Promise(() => {})))`,
		`await page.route("**/x", (route) => route.continue({ url: "file://" + path })); await page.evaluate(() => fetch("/x").then(() => new Promise(() => {})))`,
		`const [download] = await Promise.all([page.waitForEvent("download"), page.click("a")]); await download.saveAs(path)`,
	} {
		p.refuse(t, fmt.Sprintf("const path = %q; %s", outside, code), fault.Denied)
	}
	if left, _ := filepath.Glob(outside + "*"); len(left) != 1 || readFile(t, outside) != "1" {
		t.Errorf("files outside the workspace changed: %v", left)
	}
}

func TestScriptsHaveNoCookies(t *testing.T) {
	p := open(t, "")
	p.expect(t, `
		const seen = [(await page.request.get("/login")).headersArray()];
		await page.route("**/login", async (route, request) => { seen.push(await request.allHeaders()); await route.continue(); });
		const response = await page.goto("/login");
		seen.push(await response.allHeaders(), await response.request().headersArray());
		return [seen.length, /cookie/i.test(JSON.stringify(seen)), await response.text()].join();`,
		"4,false,sid="+redact.Marker)
	p.expect(t, `await page.goto(page.url().replace("127.0.0.1", "other.test")); return "[" + await page.textContent("body") + "]"`, "[]")
	p.refuse(t, `await page.context().cookies()`, fault.ScriptError, "no cookie jar")
	p.refuse(t, `await page.setExtraHTTPHeaders({ cookie: "a=1" })`, fault.Denied, "Cookie")
	p.refuse(t, `await page.request.get("`+p.origin+`/login", { headers: { Cookie: "a=1" } })`, fault.Denied, "Cookie")
	p.refuse(t, `await page.route("**/*", (route) => route.fulfill({ headers: { "Set-Cookie": "a=1" } })); await page.reload()`, fault.Denied, "Set-Cookie")
}

func TestRequestKeepsCookiesByteForByte(t *testing.T) {
	heard := make(chan string, 2)
	mux := http.NewServeMux()
	mux.Handle("/", browsertest.Files(map[string]string{"/": ""}))
	mux.HandleFunc("/cart/set", func(w http.ResponseWriter, r *http.Request) {
		w.Header()["Set-Cookie"] = []string{
			`a={"n": 1, "dir": "C:\x"}; Path=/`, `b="tea"; Path=/; Max-Age=9999999999`, "c=茶; Path=/", "c=near", "d[]=1; Path=/", "gone=1", "gone=; Max-Age=0",
		}
		http.Redirect(w, r, "/cart/echo", http.StatusFound)
	})
	mux.HandleFunc("/cart/echo", func(_ http.ResponseWriter, r *http.Request) { heard <- r.Header.Get("Cookie") })
	// Through the extension all tests share one jar, and the others use 127.0.0.1.
	p := sitetest.Start(t).OpenTab(strings.Replace(browsertest.ServeHandler(t, mux), "127.0.0.1", "localhost", 1))
	p.Do("browser_run_code", sitetest.Args{"code": `await page.request.get("/cart/set"); await fetch("/cart/echo")`})
	want := []string{`a={"n": 1, "dir": "C:\x"}`, `b="tea"`, "c=near", "c=茶", "d[]=1"}
	for _, sender := range []string{"page.request", "the tab"} {
		header := <-heard
		if !strings.HasPrefix(header, "c=near; ") || !slices.Equal(slices.Sorted(strings.SplitSeq(header, "; ")), want) {
			t.Errorf("%s sent %s", sender, header)
		}
	}
}

func TestRequestSendsAHostHeader(t *testing.T) {
	origin := browsertest.ServeHandler(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.Host) }))
	open(t, "").expect(t, `return (await page.request.get("`+origin+`", { headers: { host: "shop.test" } })).text()`, "shop.test")
}

func TestPasswordsAreLearnedHoweverTheyAreEntered(t *testing.T) {
	p := open(t, `<input type=password>`)
	for i, enter := range []string{
		`await field.fill(word)`,
		`await field.pressSequentially(word)`,
		`for (const key of word) await field.press(key)`,
		`await field.focus(); await page.keyboard.type(word)`,
		`await field.focus(); await page.keyboard.insertText(word)`,
		`await field.evaluate((input, word) => { input.value = word; }, word); await field.inputValue()`,
	} {
		p.expect(t, fmt.Sprintf(`const field = page.locator("input"), word = "Tr0ub4dor-%d"; await field.clear(); %s; return "it is " + word`, i, enter), "it is "+redact.Marker)
	}
}

func TestPagesAreTheSessionsOwn(t *testing.T) {
	other, p := open(t, ""), open(t, "")
	p.Open(p.origin + "/second")
	p.expect(t, `return page.context().pages().map((each) => each.url()).join(" ")`, p.origin+"/ "+p.origin+"/second")
	other.expect(t, `return page.context().pages().length`, "1")
}

func TestAriaSnapshotHasRefsThatLocatorsTake(t *testing.T) {
	p := open(t, `<h1>Shop</h1><nav><button onclick="this.textContent = 'Paid'">Pay</button></nav>`)
	p.expect(t, `
		const [whole, part] = [await page.ariaSnapshot(), await page.locator("nav").ariaSnapshot()];
		await page.locator("aria-ref=" + /button "Pay" \[ref=(e\d+)/.exec(part)[1]).click();
		return [whole.includes("Shop"), part.includes("Shop"), await page.textContent("button")].join()`, "true,false,Paid")
}

func TestRequestChecksCertificatesUnlessToldNotTo(t *testing.T) {
	server := httptest.NewTLSServer(http.NotFoundHandler())
	defer server.Close()
	p := open(t, "")
	p.refuse(t, `await page.request.get("`+server.URL+`")`, fault.NavigationFailed, "certificate")
	p.expect(t, `return (await page.request.get("`+server.URL+`", { ignoreHTTPSErrors: true })).status()`, "404")
}

func TestLimits(t *testing.T) {
	p := open(t, "")
	huge := browsertest.Serve(t, map[string]string{"/": strings.Repeat("x", apirequest.MaxBodyBytes+1)})
	p.refuse(t, `await page.request.get("`+huge+`")`, fault.Limit, "MiB")
	p.refuse(t, `await page.evaluate(() => { let deep = []; for (let i = 0; i < 1500; i++) deep = [deep]; return deep; })`, fault.Limit, "nests too deeply")
	p.refuse(t, `await page.evaluate(() => "x".repeat(2e8))`, fault.Limit, "too large")
	p.refuse(t, `await page.evaluate(() => Array(1000).fill("x".repeat(1e5)))`, fault.Limit, "too large")
	p.refuse(t, fmt.Sprintf(`await page.setContent("<div hidden>" + "<i></i>".repeat(%d)); await page.$$("i")`, evaluate.MaxElements+1), fault.Limit, "Narrow the selector")
}
