package traffic

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/sitetest"
)

// guardedPage keeps a credential in each place where sites do. @name@ is that credential.
const guardedPage = `<!doctype html><meta charset="utf-8"><meta name="csrf-token" content="@meta@">
<body hx-headers='{"x-csrf-token": "@attribute@"}'><input type="hidden" name="_csrf" value="@field@">
<script type="application/json" id="state">{"user": {"apiToken": "@state@"}}</script>
<script>window.config = {lang: "en", authToken: '@script@'};</script><script src="/app.js"></script>
<button id="all">Run all</button>
<script>
all.onclick = async () => {
  const call = (url, headers, init) => fetch(url, {headers, ...init}).then((r) => r.text());
  const post = (url, body, headers) => call(url, headers, {method: "POST", body});
  const json = {"Content-Type": "application/json"};
  const field = document.querySelector("[name=_csrf]").value;
  localStorage.auth = await post("/login", new URLSearchParams({user: "ann", password: "tea-4-two!"}));
  sessionStorage.key = JSON.parse(localStorage.auth).search_key;
  await post("/api/meta/orders/41", JSON.stringify({qty: 2}).replace("2", "12345678901234567890"), {...json, "X-CSRF-Token": document.querySelector("meta[name]").content});
  await call("/api/cookie", {"X-XSRF-Token": decodeURIComponent(document.cookie.split("XSRF-TOKEN=")[1].split(";")[0])});
  await call("/api/bearer", {Authorization: "Bearer " + JSON.parse(localStorage.auth).access_token});
  await call("/api/query?q=a%20b&api_key=" + encodeURIComponent(sessionStorage.key) + "&page=2");
  await post("/api/field/form", new URLSearchParams({_csrf: field, title: "a&b 你好"}));
  const form = new FormData(); form.append("_csrf", field); form.append("file", new File(["x"], "a.txt"));
  await post("/api/field/upload", form);
  await post("/api/field/graphql", JSON.stringify({query: "mutation Pay { pay }", variables: {_csrf: field}}), json);
  await call("/api/state", {"X-Api-Token": JSON.parse(state.text).user.apiToken});
  await call("/api/script", {"X-Auth-Token": config.authToken});
  await call("/api/attribute", {"X-Htmx-Csrf": Object.values(JSON.parse(document.body.getAttribute("hx-headers")))[0]});
  await call("/api/global", {"X-App-Secret": app.keys.main});
  await call("/api/issued", {"X-Issued-Token": JSON.parse(await call("/token")).data.token});
  await call("/api/script/scheme", {Authorization: "ApiKey " + config.authToken});
  await call("/api/script/query?api_key=" + encodeURIComponent(config.authToken));
  await call("/api/script/in/" + encodeURIComponent(config.authToken) + "/path");
  await post("/api/field/xml", "<order><csrf>" + field + "</csrf></order>");
  await post("/api/field/nested", new URLSearchParams({data: JSON.stringify({csrf: field, n: 1})}));
  all.textContent = "Done";
};
</script>`

func credential(name string) string { return name[:2] + "9Kq2Zx7+Lm4Vb8/" + name + "R5" }

// serveGuarded answers /api/NAME only with that credential and the session cookie, and counts those answers.
func serveGuarded(t *testing.T) (origin string, accepted *atomic.Int32) {
	accepted = &atomic.Int32{}
	fill := func(text string) string {
		return regexp.MustCompile(`@\w+@`).ReplaceAllStringFunc(text, func(name string) string { return credential(strings.Trim(name, "@")) })
	}
	mux := http.NewServeMux()
	answer := func(pattern, contentType, text string) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", contentType)
			http.SetCookie(w, &http.Cookie{Name: "sid", Value: credential("session"), HttpOnly: true, Path: "/"})
			http.SetCookie(w, &http.Cookie{Name: "XSRF-TOKEN", Value: url.QueryEscape(credential("cookie")), Path: "/"})
			_, _ = io.WriteString(w, fill(text))
		})
	}
	answer("/{$}", "text/html", guardedPage)
	answer("/app.js", "text/javascript", `const app = {keys: {main: "@global@"}};`)
	answer("/login", "application/json", `{"access_token":"@bearer@","search_key":"@query@"}`)
	answer("/token", "application/json", `{"data":{"token":"@issued@"}}`)
	mux.HandleFunc("/api/", func(w http.ResponseWriter, r *http.Request) {
		_ = r.ParseMultipartForm(1 << 20)
		body, _ := io.ReadAll(r.Body)
		cookies := r.Header.Get("Cookie")
		r.Header.Del("Cookie")
		sent := fmt.Sprint(r.URL.Path, r.Form, r.Header, string(body))
		name := strings.Split(r.URL.Path, "/")[2]
		if !strings.Contains(sent, credential(name)) || !strings.Contains(cookies, credential("session")) ||
			name == "meta" && string(body) != `{"qty":12345678901234567890}` {
			http.Error(w, "refused", http.StatusForbidden)
			return
		}
		accepted.Add(1)
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(args{"name": "found-" + name, "odd key": nil, "*/ \u2028": []int{1}})
	})
	return browsertest.ServeHandler(t, mux), accepted
}

const guardedCalls = 17

func recordGuarded(t *testing.T) (*sitetest.Client, *atomic.Int32) {
	t.Helper()
	origin, accepted := serveGuarded(t)
	c := sitetest.Start(t)
	c.Open(origin)
	c.Call("site_network", args{"action": "start"})
	c.Call("site_act", args{"steps": []args{{"op": "click", "selector": "#all"}, {"op": "wait", "selector": "text=Done", "timeoutMs": 60_000}}})
	if accepted.Load() != guardedCalls {
		t.Fatalf("the page made %d good calls", accepted.Load())
	}
	return c, accepted
}

func TestPastedCallsWorkInTheTab(t *testing.T) {
	c, accepted := recordGuarded(t)
	_, files := capture(t, c)
	guide := files["api.md"]
	contains(t, guide, "## POST /api/meta/orders/{id}\n", "## POST /api/field/graphql Pay\n", "- trigger: click on button 'Run all', `#all`",
		"comes from the meta tag `csrf-token`", "comes from the cookie `XSRF-TOKEN`", "scripts cannot read it (HttpOnly)",
		"comes from the field `access_token` of the response to `POST /login`, and is kept in the field `access_token` of the localStorage entry `auth`")
	for name, text := range files {
		if strings.Contains(text, "9Kq2Zx7") || strings.Contains(text, "tea-4-two") {
			t.Errorf("%s holds a credential", name)
		}
	}
	for _, call := range regexp.MustCompile("(?s)```js\n(await fetch\\(\"/api/.*?)\n```").FindAllStringSubmatch(guide, -1) {
		if status := inPage(c, "return ("+call[1]+").status").Fields["value"]; status != 200.0 {
			t.Errorf("got %v for\n%s", status, call[1])
		}
	}
	if accepted.Load() != 2*guardedCalls {
		t.Errorf("%d of %d pasted calls were accepted", accepted.Load()-guardedCalls, guardedCalls)
	}
}

func TestSiteNetworkSearchesFiltersAndStops(t *testing.T) {
	c, _ := recordGuarded(t)
	inPage(c, `await (await fetch("/api/bearer")).text()`)
	list := func(filter args) (paths []string, lastID string) {
		var listed struct{ Items []struct{ ID, URL string } }
		if err := json.Unmarshal(c.Call("site_network", filter).JSON, &listed); err != nil {
			t.Fatal(err)
		}
		for _, item := range listed.Items {
			paths, lastID = append(paths, item.URL[strings.LastIndexByte(item.URL, '/'):]), item.ID
		}
		return paths, lastID
	}
	for want, filter := range map[string]args{
		"[/state]":          {"query": "FOUND-STATE"},
		"[/bearer /bearer]": {"query": "/api/bearer"},
		"[/bearer]":         {"status": "4xx"},
		"[/xml /nested]":    {"method": "post", "status": 200, "limit": 2},
		"[]":                {"query": "9Kq2Zx7"},
	} {
		if got, _ := list(filter); fmt.Sprint(got) != want {
			t.Errorf("%v: got %v, want %s", filter, got, want)
		}
	}
	_, id := list(args{"query": "/login"})
	contains(t, c.Call("site_network", args{"action": "get", "id": id}).Text, "POST http://", "user=ann&password=«redacted»",
		"sid=«redacted»; Path=/; HttpOnly", `"access_token":"«redacted»"`, "Trigger: click on 'Run all' (#all)")
	c.Fail("site_network", args{"action": "get", "id": "nope"}, fault.InvalidArgument)
	c.Fail("site_network", args{"status": "teapot"}, fault.InvalidArgument)

	contains(t, c.Call("site_network", args{"action": "stop"}).Text, "20 requests")
	inPage(c, `await fetch("/token")`)
	contains(t, c.Call("site_network", nil).Text, "20 of 20 requests.")
	c.Call("site_network", args{"action": "clear"})
	contains(t, c.Call("site_network", nil).Text, "Nothing is recorded")
}
