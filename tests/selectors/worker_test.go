package selectors

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/internal/sitetest"
)

// offlineShop is an app whose service worker keeps its build, and alone answers /api/me. Its button is in the file named changing.
func offlineShop(release, workerRelease, changing string) map[string]string {
	files := map[string]string{
		"/":       `<!doctype html><meta charset=utf-8><title>Café</title><link rel=icon href=data:,><main></main><script src=/app.js></script>`,
		"/app.js": `fetch("/api/me").then((r) => r.text());`,
		"/worker.js": `// ` + workerRelease + `
			oninstall = (e) => e.waitUntil(caches.open("build").then((cache) =>
				cache.addAll(["/", "/app.js"].map((url) => new Request(url, {cache: "reload"})))));
			onfetch = (e) => e.respondWith(e.request.url.endsWith("/api/me") ? Response.json({name: "Ann"}) :
				caches.match(e.request).then((copy) => copy ?? fetch(e.request)));`,
		"/api/" + release + ".json": `{"open": true}`,
	}
	code := `document.querySelector("main").innerHTML = "<button id=` + release + `>Save</button>"; fetch("/api/` + release + `.json").then((r) => r.text());`
	if changing == "/" {
		code = "<script>" + code + "</script>"
	}
	files[changing] += code
	return files
}

func TestAServiceWorkersOldBuildIsNotTakenForTheSite(t *testing.T) {
	for name, test := range map[string]struct {
		changing, fragment, release, workerRelease string
		selector, api                              string
		bypassed                                   bool
	}{
		"a worker that is up to date stays": {"/", "", "save", "1", "ok", "ok", false},
		"a new worker is installed":         {"/app.js", "", "store", "2", "moved #store", "ok", false},
		"an old document is bypassed":       {"/", "/#/cart", "store", "1", "moved #store", "changed", true},
		"an old script is bypassed":         {"/app.js", "", "store", "1", "moved #store", "changed", true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, c := newSite(t, offlineShop("save", "1", test.changing)), sitetest.Start(t)
			s.url += test.fragment
			c.Call("browser_run_code", sitetest.Args{"pageId": c.Open(s.url), "code": `await page.evaluate(async () => {
				await navigator.serviceWorker.register("/worker.js");
				await navigator.serviceWorker.ready;
			})`})
			_, dir := s.capture(c)
			if requests := readFile(t, dir, "network.jsonl"); strings.Count(requests, `"method"`) != 2 || !strings.Contains(requests, "Ann") {
				t.Errorf("the bundle should have the page's two requests, one with the worker's answer:\n%s", requests)
			}

			s.deploy(offlineShop(test.release, test.workerRelease, test.changing))
			result := c.Call("site_check", sitetest.Args{"bundle": dir, "url": s.url})
			var got outcome
			result.Decode(&got)
			if verdicts := got.verdicts(); verdicts["#save"] != test.selector || !strings.HasPrefix(verdicts["GET /api/me"], test.api) ||
				(verdicts["GET /api/save.json"] == "ok") != (test.release == "save") {
				t.Errorf("got %q\n%s", verdicts, result.Text)
			}
			if test.bypassed {
				sitetest.Has(t, result.Text, "Gap: The page was loaded without its service worker")
				sitetest.Lacks(t, result.Text, "may be out of date")
			} else {
				sitetest.Has(t, result.Text, "may be out of date: "+s.url+"/api/me\n")
			}

			pageID, dir := s.capture(c)
			sitetest.Has(t, readFile(t, dir, "selectors.md"), "#"+test.release)
			c.Call("site_network", sitetest.Args{"pageId": pageID, "action": "stop"})
			c.Call("browser_navigate", sitetest.Args{"pageId": pageID, "type": "reload"})
			sitetest.Has(t, c.Call("browser_run_code", sitetest.Args{"pageId": pageID, "code": `return page.evaluate(async () => (await fetch("/api/me")).text())`}).Text, "Ann")
		})
	}
}

func TestAServiceWorkersCopyIsComparedInItsOwnEncoding(t *testing.T) {
	t.Parallel()
	const shopInGBK, shopInShiftJIS = "\xc9\xcc\xb5\xea", "\x8f\xa4\x93\x58"
	files := map[string][2]string{
		"/": {"text/html", `<meta charset=gbk><link rel=icon href=data:,><link rel=stylesheet href=/rule.css><title>` + shopInGBK + `</title>
			<script src=/header.js></script><script src=/inherits.js></script><script src=/tag.js charset=shift_jis></script>
			<iframe src=/undeclared></iframe>`},
		"/undeclared":  {"text/html", "Caf\xe9"},
		"/header.js":   {"text/javascript; charset=windows-1252", "// Caf\xe9"},
		"/inherits.js": {"text/javascript", "// " + shopInGBK},
		"/tag.js":      {"text/javascript", "// " + shopInShiftJIS},
		"/rule.css":    {"text/css", "@charset \"koi8-r\"; /* \xc4\xc1 */"},
		"/worker.js": {"text/javascript", `
			oninstall = (e) => e.waitUntil(caches.open("build").then((cache) =>
				cache.addAll(["/", "/undeclared", "/header.js", "/inherits.js", "/tag.js", "/rule.css"])));
			onfetch = (e) => e.respondWith(caches.match(e.request));`},
	}
	p := sitetest.Start(t).OpenTab(browsertest.ServeHandler(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", files[r.URL.Path][0])
		_, _ = io.WriteString(w, files[r.URL.Path][1])
	})))
	p.Do("browser_run_code", sitetest.Args{"code": `await page.evaluate(async () => {
		await navigator.serviceWorker.register("/worker.js");
		await navigator.serviceWorker.ready;
	})`})
	p.Do("site_network", sitetest.Args{"action": "start"})
	sitetest.Lacks(t, p.Do("browser_navigate", sitetest.Args{"type": "reload"}).Text, "service worker")
	sitetest.Has(t, p.Do("browser_run_code", sitetest.Args{"code": `return page.evaluate(() => document.title + !!navigator.serviceWorker.controller)`}).Text, "商店true")
}
