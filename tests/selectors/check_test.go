package selectors

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/sitetest"
)

// shop returns the files of release 1 or 2.
func shop(release int) map[string]string {
	pick := func(first, second string) string { return [...]string{first, second}[release-1] }
	var orders strings.Builder
	for _, n := range pick("1234", "5134") {
		fmt.Fprintf(&orders, `<li class=%s><a href=/orders/%c>Order %[2]c</a> <b class=%s>%[2]c0</b> <button>Cancel</button>`,
			pick("order", "purchase"), n, pick("order__total", "purchase__sum"))
	}
	return map[string]string{
		"/": `<!doctype html><title>Shop</title><link rel=icon href=data:,><nav aria-label=Site><a href=/help>Help</a>` + pick(`<a href=/blog>Blog</a>`, ``) + `</nav><main>` +
			pick(`<button id=primary>Save draft</button>`, `<button id=primary>Delete account</button><p><button name=save>Save draft</button></p>`) +
			`<button class=` + pick("Cart_pay__a1B2c", "Cart_pay__z9Y8x") + `>Pay</button>` +
			`<div id=stars>` + strings.Repeat(`<button aria-label=Star></button>`, 1+release) + `</div><ul>` + orders.String() + `</ul>` +
			`<x-box id=box><template shadowrootmode=open><input name=` + pick("q", "search") + ` placeholder=Search></template></x-box>` +
			`<iframe src=/frame></iframe></main><script>
			for (const path of ["/api/me.json", "/api/cart.json", "/api/news.json", "/api/` + pick("v1", "v2") + `/orders.json"]) fetch(path).then((r) => r.text());
			</script>`,
		"/frame":                             `<button id=` + pick("chat", "talk") + `>Chat</button>`,
		"/api/me.json":                       `{"name": "Ann"}`,
		"/api/cart.json":                     pick(`{"total": 3, "items": [{"sku": "a"}]}`, `{"total": "3", "items": [{"code": "a"}]}`),
		pick("/api/news.json", "/elsewhere"): `{"headline": "x"}`,
		"/api/" + pick("v1", "v2") + "/orders.json": `[{"id": 1}]`,
	}
}

type outcome struct {
	Drift     bool `json:"drift"`
	LoginPage bool `json:"loginPage"`
	Selectors []struct {
		Selector string `json:"selector"`
		State    string `json:"state"`
		Repair   string `json:"repair"`
		Line     int    `json:"line"`
	} `json:"selectors"`
	Endpoints []struct {
		Method  string   `json:"method"`
		Path    string   `json:"path"`
		State   string   `json:"state"`
		Changes []string `json:"changes"`
	} `json:"endpoints"`
}

func (o outcome) verdicts() map[string]string {
	verdicts := map[string]string{}
	for _, s := range o.Selectors {
		verdicts[s.Selector] = strings.TrimSpace(s.State + " " + s.Repair)
	}
	for _, e := range o.Endpoints {
		verdicts[e.Method+" "+e.Path] = strings.Join(append([]string{e.State}, e.Changes...), "; ")
	}
	return verdicts
}

func (o outcome) expect(t *testing.T, want map[string]string) {
	t.Helper()
	got := o.verdicts()
	for _, key := range slices.Sorted(maps.Keys(want)) {
		if got[key] != want[key] {
			t.Errorf("%s: %q, want %q", key, got[key], want[key])
		}
	}
	if t.Failed() {
		t.Logf("all: %q", got)
	}
}

func checkFromShell(t *testing.T, c *sitetest.Client, code int, args ...string) (o outcome) {
	t.Helper()
	output := c.CLI(append([]string{"check", "--json"}, args...)...)
	if output.Code != code {
		t.Fatalf("exit %d, want %d: %+v", output.Code, code, output)
	}
	decode(t, output.Stdout, &o)
	return o
}

func TestCheckAfterARedeploy(t *testing.T) {
	t.Parallel()
	c, s := sitetest.Start(t), newSite(t, shop(1))
	_, dir := s.capture(c, sitetest.Args{"code": `await fetch("/api/me.json", {method: "POST", body: "{}"}); return 1`})
	if same := checkFromShell(t, c, 0, dir); same.Drift || len(same.Selectors) != 16 {
		t.Errorf("before the redeploy: %+v", same)
	}

	s.deploy(shop(2))
	checkFromShell(t, c, 1, dir).expect(t, map[string]string{
		`a[href="/help"]`:                                    "ok",
		`[class*="Cart_pay__"]`:                              "ok",
		`a[href="/blog"]`:                                    "missing",
		`#primary`:                                           `moved button[name="save"]`, // it still matches, but another button
		`li:has(a[href="/orders/1"]) button`:                 "ok",
		`li:has(a[href="/orders/2"]) button`:                 "missing", // not the Cancel of the new order
		`#stars > button:nth-of-type(1):nth-last-of-type(2)`: "ambiguous",
		`#box >>> input[name="q"]`:                           `moved #box >>> input[name="search"]`,
		`iframe[src="/frame"] >>> #chat`:                     `moved iframe[src="/frame"] >>> #talk`,
		"GET /api/me.json":                                   "ok",
		"POST /api/me.json":                                  "unseen",
		"GET /api/news.json":                                 "changed; the status is now 404, and was 200",
		"GET /api/v1/orders.json":                            "moved; the path is now /api/v2/orders.json",
		"GET /api/cart.json": "changed; response.total is now a string, and was a number; " +
			"response.items[].sku is gone; response.items[].code is new",
	})
	if posts := s.posts.Load(); posts != 1 {
		t.Errorf("the server saw %d POSTs, so one was replayed", posts)
	}
	if report := readFile(t, dir, "report.html"); !strings.Contains(report, `#talk`) {
		t.Error("report.html has no drift view")
	}

	// The session's current page is still the captured document, which must not pass for the live site.
	reply := c.Call("site_check", sitetest.Args{"bundle": dir})
	for _, want := range []string{"Drift on " + s.url, `moved: button "Save draft"`, `now matches button "Delete account"`, `  use: button[name="save"]`} {
		if !strings.Contains(reply.Text, want) {
			t.Errorf("no %q in\n%s", want, reply.Text)
		}
	}
	if pages := c.Call("browser_list", nil).Fields["pages"].([]any); len(pages) != 1 {
		t.Errorf("the check left a page open: %v", pages)
	}
}

func TestCheckAScriptOnAnotherServer(t *testing.T) {
	t.Parallel()
	c := sitetest.Start(t)
	_, dir := newSite(t, shop(1)).capture(c)
	script := c.WriteFile("shop.user.js", "\ufeff"+strings.ReplaceAll(`// ==UserScript==
// document.querySelector("#commented-out")
const HELP = 'a[href="/help"]', version = "1.2", quote = /["']/;
document.getElementById("primary").click();
for (const row of document.querySelectorAll(`+"`li.order`"+`)) console.log(row.querySelector(".order__total"), "#" + version);
document.querySelector("a:hover");`, "\n", "\r\n"))
	got := checkFromShell(t, c, 1, dir, "--script", script, "--url", newSite(t, shop(2)).url)
	want := map[string]string{
		`a[href="/help"]`: "ok", "#primary": `moved button[name="save"]`, "li.order": "moved .purchase", ".order__total": "moved .purchase__sum",
	}
	if got.expect(t, want); len(got.Selectors) != len(want) || got.Selectors[1].Line != 4 {
		t.Errorf("%+v", got.Selectors)
	}
	// A check of nothing must not pass.
	elsewhere := c.WriteFile("other.user.js", `document.querySelector("#on-another-page").click()`)
	sitetest.Has(t, c.Fail("site_check", sitetest.Args{"bundle": dir, "script": elsewhere}, fault.InvalidArgument).Text, "nothing to check")
}

func TestALoginPageIsReportedAsThat(t *testing.T) {
	t.Parallel()
	c, s := sitetest.Start(t), newSite(t, shop(1))
	_, dir := s.capture(c)
	s.deploy(map[string]string{"/": `<nav aria-label=Site><a href=/help>Help</a></nav><form><input name=user><input type=password><button>Enter`})
	if got := checkFromShell(t, c, 1, dir); !got.LoginPage || len(got.Selectors)+len(got.Endpoints) > 0 {
		t.Errorf("%+v", got)
	}
	if text := c.Call("site_check", sitetest.Args{"bundle": dir}).Text; !strings.Contains(text, "is a login page") {
		t.Error(text)
	}
}

func TestBundlesAsUsersKeepThem(t *testing.T) {
	t.Parallel()
	c := sitetest.Start(t)
	pageID, dir := newSite(t, shop(1)).capture(c)
	copyWith := func(edit func(name, text string) string) sitetest.Args {
		copied := t.TempDir()
		for _, name := range []string{"meta.json", "dom.json", "network.jsonl"} {
			if text := edit(name, readFile(t, dir, name)); text != "" {
				if err := os.WriteFile(filepath.Join(copied, name), []byte(text), 0o600); err != nil {
					t.Fatal(err)
				}
			}
		}
		return sitetest.Args{"bundle": copied, "pageId": pageID}
	}
	windows := copyWith(func(_, text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") })
	if reply := c.Call("site_check", windows); !strings.Contains(reply.Text, "Selectors: 16 ok.\nEndpoints: 4 ok.") {
		t.Error(reply.Text)
	}

	replace := func(old, with string) func(string) string {
		return func(text string) string { return strings.Replace(text, old, with, 1) }
	}
	for _, bad := range []struct {
		file, message string
		edit          func(string) string
	}{
		{"meta.json", "is not a bundle", func(string) string { return "" }},
		{"meta.json", "format 2, which is newer", replace(`"format": 1`, `"format": 2`)},
		{"meta.json", "names no format", replace(`"format": 1,`, ``)},
		{"dom.json", "has no dom.json", func(string) string { return "" }},
		{"dom.json", "dom.json has been cut or edited", func(text string) string { return text[:len(text)/2] }},
		{"dom.json", "node 3 is out of place", replace(`{"i":3,`, `{"i":30,`)},
		{"dom.json", "not a CSS selector", replace(`"best":"#primary"`, `"best":"#"`)},
		{"network.jsonl", "it has 1 requests", func(text string) string { return text[:strings.IndexByte(text, '\n')] }},
	} {
		args := copyWith(func(name, text string) string {
			if name == bad.file {
				return bad.edit(text)
			}
			return text
		})
		if text := c.Fail("site_check", args, fault.InvalidArgument).Text; !strings.Contains(text, bad.message) {
			t.Errorf("no %q in %s", bad.message, text)
		}
	}
	c.Fail("site_check", sitetest.Args{"bundle": strings.Repeat("a/", 20_000)}, fault.Limit)
	if output := c.CLI("check", "nowhere"); output.Code == 0 || !strings.Contains(output.Stderr, "is not a bundle") {
		t.Errorf("%+v", output)
	}
}
