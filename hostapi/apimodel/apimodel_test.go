package apimodel

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sitehand/sitehand/hostapi/redact"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/scripts/plugins/netlog"
	"github.com/sitehand/sitehand/scripts/plugins/record"
	"github.com/sitehand/sitehand/scripts/plugins/sdk"
	"github.com/sitehand/sitehand/scripts/plugins/serialize/api"
)

const pageURL = "https://shop.test/"

func entry(method, url string, status int, request, response string) netlog.Entry {
	if strings.HasPrefix(url, "/") {
		url = "https://shop.test" + url
	}
	side := func(body string) netlog.Side { return netlog.Side{Body: body, HasBody: body != "", Chars: len(body)} }
	return netlog.Entry{Type: netlog.Fetch, Method: method, URL: url, Status: status, Request: side(request), Response: side(response)}
}

func get(url, response string) netlog.Entry { return entry("GET", url, 200, "", response) }

func render(t testing.TB, entries ...netlog.Entry) map[string]string {
	t.Helper()
	tracer := NewTracer(pageURL, entries, entries, nil, redact.New())
	log := netlog.Log{Entries: entries, Endpoints: Endpoints(pageURL, entries, tracer), Credentials: tracer.Credentials}
	files := map[string]string{}
	bundle := sdk.NewBundle(func(name string, data []byte) error {
		files[name] += string(data)
		return nil
	})
	if err := api.Write(bundle, &record.Record{Sections: record.Sections{netlog.Tag: record.Encode(log.Code)}}); err != nil || bundle.Close() != nil {
		t.Fatal(err)
	}
	return files
}

func contains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in\n%s", want, text)
		}
	}
}

func TestCallsAreGroupedByHostMethodTemplateAndOperation(t *testing.T) {
	var titles []string
	for _, e := range Endpoints(pageURL, []netlog.Entry{
		get("/api/orders/1", ""), get("/api/orders/ord_8f3k?x=1", ""), get("/api/orders/A-1001", ""), get("/api/orders/new", ""),
		get("/api/orders/0b0e7c9e-5f0a-4c1b-9d53-1f6a2b3c4d5e", ""), entry("DELETE", "/api/orders/2", 204, "", ""),
		get("https://maps.test/api/orders/3", ""), get("/v2/oauth2/i18n/sha256/1.1/7.json", ""), get("/users/7/posts/8", ""),
		get("/people/ann", `{"login":"ann"}`), get("/people/bob", `{"login":"bob"}`), get("/people/bob/stars", ""),
		get("/rest/system/status", `{"a":1,"b":2}`), get("/rest/system/version", `{"a":1,"b":2}`), get("/rest/system/log", `{"a":1,"b":2}`),
		entry("POST", "/graphql", 200, `{"query":"fragment F on U { id }\nquery Me { me { ...F } }"}`, ""),
		entry("POST", "/graphql", 200, `[{"operationName":"Me","variables":{}},{"query":"{ cart { id } }"}]`, ""),
		entry("POST", "/rpc", 200, `[{"jsonrpc":"2.0","id":1,"method":"cart.add"}]`, ""), entry("POST", "/search", 200, `{"query":"tea"}`, ""),
	}, nil) {
		titles = append(titles, fmt.Sprint(e.Calls, " ", e.Title))
	}
	want := []string{
		"4 GET /api/orders/{id}", "2 GET /people/{id}", "2 POST /graphql Me", "1 GET /api/orders/new", "1 DELETE /api/orders/{id}",
		"1 GET /api/orders/{id} maps.test", "1 GET /v2/oauth2/i18n/sha256/1.1/{id}.json", "1 GET /users/{userId}/posts/{id}",
		"1 GET /people/{id}/stars", "1 GET /rest/system/status", "1 GET /rest/system/version", "1 GET /rest/system/log",
		"1 POST /graphql cart", "1 POST /rpc cart.add", "1 POST /search",
	}
	if !slices.Equal(titles, want) {
		t.Errorf("got\n%s", strings.Join(titles, "\n"))
	}
}

func TestSchemasMergeAndEveryStatusIsListed(t *testing.T) {
	files := render(t,
		get("/orders?page=1", `{"items":[{"id":1,"note":null},{"id":2.5,"note":"x","gift":true}],"byId":{"17":{"n":1}}}`),
		get("/orders?page=2&q=tea", `{"items":[],"byId":{}}`),
		entry("GET", "/orders?page=3", 400, "", "bad page"), entry("GET", "/orders?page=4", 204, "", ""))
	contains(t, files["api.md"], "## GET /orders\n", "- status: 200, 204, 400", "`items[].note: string | null`", "`items[].gift: boolean` (optional)",
		"| `q` | query | string, optional | `tea` |", "```text\nbad page\n```", `await fetch("/orders?page=4")`)
	contains(t, files["api.d.ts"], "id: number;", "gift?: boolean;", "byId: Record<string, {", "export type GetOrdersResponse400 = string;",
		"responses: { 200: GetOrdersResponse; 204: null; 400: GetOrdersResponse400; };")
}

func TestARenewedCSRFCookieIsReadDecoded(t *testing.T) {
	sending := func(token string) []netlog.Entry {
		e := entry("POST", "/cart", 200, "", "")
		e.Request.Headers = []netlog.Header{{Name: "X-XSRF-TOKEN", Value: token}}
		return []netlog.Entry{e}
	}
	renewed := []Place{{Kind: "cookie", Name: "XSRF-TOKEN", Value: "bGF0ZXIgdG9rZW4%3D"}}
	tracer := NewTracer(pageURL, sending("Zmlyc3QgdG9rZW4="), sending(redact.Marker), renewed, redact.New())
	contains(t, Endpoints(pageURL, sending(redact.Marker), tracer)[0].Call, `"X-XSRF-TOKEN": decodeURIComponent(document.cookie`)
}

func TestPageTextStaysTextInMarkdown(t *testing.T) {
	e := get("/a_b/_c_", "{\"x`\\n## forged\":\"```\\n## forged\"}")
	e.Trigger = &netlog.Trigger{Action: "click", Name: "<img src=x>\n## forged", Selector: "a`b"}
	text := render(t, e)["api.md"]
	contains(t, text, `## GET /a_b/\_c\_`, `\<img src=x\>`)
	if strings.Contains(text, "\n## forged") {
		t.Errorf("a heading was forged:\n%s", text)
	}
}

func TestEntriesAreReadBackFromABundle(t *testing.T) {
	inline, apart := entry("POST", "/a", 201, "x=1", `{"a":1}`), get("/b", "")
	inline.Request.Headers, apart.Response.BodyRef = []netlog.Header{{Name: "Accept", Value: "*/*"}}, "bodies/b.json"
	lines := "\ufeff" + strings.ReplaceAll(render(t, inline, apart)["network.jsonl"], "\n", "\r\n") + "\r\n"
	got, err := ParseEntries([]byte(lines), fstest.MapFS{"bodies/b.json": {Data: []byte("[1]")}})
	inline.Request.Chars, apart.Response.Body, apart.Response.HasBody = 0, "[1]", true
	if want := []netlog.Entry{inline, apart}; err != nil || fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
	if got, err := ParseEntries([]byte(lines), fstest.MapFS{"bodies/b.json": {Mode: fs.ModeNamedPipe}}); err != nil || got[1].Response.HasBody {
		t.Errorf("a pipe was read as a body: %+v, %v", got, err)
	}
	if _, err := ParseEntries([]byte("{}\n{"), nil); !fault.Is(err, fault.InvalidArgument) || !strings.Contains(err.Error(), "line 2") {
		t.Errorf("got %v", err)
	}
}

func FuzzAnyTrafficRendersAsValidJSON(f *testing.F) {
	f.Add("/a/1?x=%zz&&=", "application/json", `{"a":[{"b":"cut`)
	f.Add("//{x}/%", "multipart/form-data; boundary=b", "--b\r\nContent-Disposition: form-data; name=a\r\n\r\n1")
	f.Add("/graphql?query={a}", "text/event-stream", "data: {\"a\":1,\"a\":nul}\n\ndata:\xff")
	f.Add("/«redacted»?a=«redacted»«redacted»", formType, "a=b «redacted»&a=«redacted»")
	f.Add("/v", formType, strings.Repeat("[", 100_000))
	f.Add("/{id}/1", "application/x-ndjson", "[1,\n{\"\":{}}")
	f.Fuzz(func(t *testing.T, url, contentType, body string) {
		e := entry("POST", "/"+url, 200, body, body)
		e.Request.Headers = []netlog.Header{{Name: "Content-Type", Value: contentType}}
		e.Response.Headers = e.Request.Headers
		files := render(t, e)
		for _, name := range []string{"network.jsonl", "openapi.json", "network.har"} {
			if !json.Valid([]byte(files[name])) {
				t.Errorf("%s does not parse:\n%s", name, files[name])
			}
		}
	})
}
