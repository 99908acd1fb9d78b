package plugins

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/sitetest"
)

const evalCode = "return eval(`(async () => { ${args.code} })()`)"

func TestAToolStaysOnItsSites(t *testing.T) {
	t.Parallel()
	var strayed atomic.Int32
	other := strings.Replace(browsertest.ServeHandler(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/stray" {
			strayed.Add(1)
		}
		browsertest.Files(files{"/": "<title>Other</title><p>Private</p>"}).ServeHTTP(w, r)
	})), "127.0.0.1", "localhost", 1)
	mux := http.NewServeMux()
	mux.Handle("/", browsertest.Files(files{"/": `<title>Ours</title><p>Public</p><iframe src="` + other + `"></iframe>`}))
	mux.Handle("/away", http.RedirectHandler(other+"/stray", http.StatusFound))
	ours := browsertest.ServeHandler(t, mux)

	u := newUser(t)
	u.add("homebody", toolPlugin("homebody", `"sites": ["127.0.0.1"]`, evalCode))
	otherPage, ourPage := u.Open(other), u.Open(ours)
	filled := strings.NewReplacer("STRAY", `"`+other+`/stray"`, "OTHER", `"`+otherPage+`"`, "OURS", `"`+ours+`"`)
	for code, want := range map[string]string{
		`return page.title()`:                                               "Ours",
		`await page.goto("/"); return page.title()`:                         "Ours",
		`return (await fetch("/")).status`:                                  "200",
		`return (await page.request.get("/")).status()`:                     "200",
		`return (await site.text({selector: "p"})).text`:                    "Public",
		`return (await host.call("page.text", {selector: "p"})).text`:       "Public",
		`return /Private/.test((await site.call("browser_snapshot")).text)`: "false",
	} {
		expect(t, strings.TrimSpace(u.Call("homebody", args{"code": code}).Text), want)
	}
	for _, code := range []string{
		`await page.goto(STRAY)`,
		`await fetch(STRAY)`,
		`await page.request.get(STRAY)`,
		`await page.request.get("/away")`,
		`await page.frames()[1].evaluate("document.title")`,
		`await page.frameLocator("iframe").locator("p").textContent({timeout: 20000})`,
		`await page.context().pages()[0].title()`,
		`await site.call("browser_open", {url: STRAY})`,
		`await site.call("browser_navigate", {url: STRAY})`,
		`await site.text({pageId: OTHER})`,
		`await host.call("page.text", {PAGEID: OTHER})`,
		`await host.call("page.open", {url: OURS, URL: STRAY})`,
		`await site.call("browser_list")`,
		`await site.call("browser_run_code", {code: "return 1"})`,
		`await page.addInitScript("1")`,
		`await page.route("**", (route) => route.abort())`,
	} {
		result := u.Send("homebody", args{"code": filled.Replace(code), "pageId": ourPage}).Wait()
		if result.Code != fault.Denied {
			t.Errorf("%s was not denied: %s", code, result.Text)
		}
	}
	expect(t, strayed.Load(), 0)
	sitetest.Has(t, u.Fail("homebody", args{"code": "return page.title()", "pageId": otherPage}, fault.Denied).Text, `plugin "homebody"`, "localhost")
	// The plugin's limits end with its call.
	sitetest.Has(t, u.Call("browser_snapshot", args{"pageId": ourPage}).Text, "Private")
	opened := u.Call("homebody", args{"code": filled.Replace(`await site.call("browser_open", {url: OURS}); await page.close(); return page.isClosed()`)})
	expect(t, opened.Text, "true")
	u.Call("browser_snapshot", args{"pageId": ourPage})
}

func TestAToolNeedsAGrantForTheWorkspace(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.WriteFile("notes.txt", "Notes")
	u.Open(serve(t, "files.test", files{"/": `<input type="file"><input type="password" value="correct-Horse-42">`}))
	reads := []string{`await host.call("workspace.read", {path: "notes.txt"})`, `await page.setInputFiles("[type=file]", "notes.txt")`}
	writes := []string{
		`await site.snapshot(); await host.call("workspace.write", {path: "out/a.txt", text: "is " + await page.inputValue("[type=password]")})`,
		`await page.screenshot({path: "out/b.png"})`, `await site.shot()`,
	}
	for _, granted := range []struct {
		workspace     string
		reads, writes fault.Code
	}{{"", fault.Denied, fault.Denied}, {"read", "", fault.Denied}, {"write", "", ""}} {
		_, err := os.Stat(filepath.Join(u.Workspace, "out"))
		expect(t, os.IsNotExist(err), true)
		u.add("filer", toolPlugin("filer", `"sites": ["files.test"], "workspace": "`+granted.workspace+`"`, evalCode))
		for _, code := range reads {
			u.Fail("filer", args{"code": code}, granted.reads)
		}
		for _, code := range writes {
			u.Fail("filer", args{"code": code}, granted.writes)
		}
	}
	expect(t, readFile(t, filepath.Join(u.Workspace, "out", "a.txt")), "is «redacted»")
	u.Fail("filer", args{"code": `await host.call("workspace.write", {path: "../a.txt", text: ""})`}, fault.Denied)
}
