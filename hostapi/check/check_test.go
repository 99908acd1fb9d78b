package check

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/treetest"
	"github.com/sitehand/sitehand/scripts/plugins/netlog"
	"github.com/sitehand/sitehand/scripts/plugins/rank/ranker"
	"github.com/sitehand/sitehand/scripts/plugins/record"
	"github.com/sitehand/sitehand/scripts/plugins/sdk"
	"github.com/sitehand/sitehand/scripts/plugins/serialize/pagefiles"
)

func ranked(url, page string) *record.Record {
	tree := treetest.Parse(page)
	tree.Nodes[0].Text = tree.Add(url)
	return &record.Record{Tree: tree, Ranking: ranker.Rank(tree), Meta: record.Meta{URL: url}}
}

func filesOf(t testing.TB, r *record.Record) fstest.MapFS {
	files := fstest.MapFS{"network.jsonl": {}, "dom.json": {}, "meta.json": {}}
	out := sdk.NewBundle(func(name string, data []byte) error {
		files[name].Data = append(files[name].Data, data...)
		return nil
	})
	pagefiles.WriteDOMJSON(out.Create("dom.json"), r)
	pagefiles.WriteMeta(out.Create("meta.json"), r)
	if err := out.Close(); err != nil {
		t.Fatal(err)
	}
	return files
}

func bundleOf(t testing.TB, r *record.Record) *Bundle {
	bundle, err := folder{filesOf(t, r), "bundle"}.bundle()
	if err != nil {
		t.Fatal(err)
	}
	return bundle
}

// table repeats a row, in which {n} stands for its number.
func table(row string, first, count int, id string) *record.Record {
	var page strings.Builder
	fmt.Fprintf(&page, "<table id=%s>", id)
	for n := first; n < first+count; n++ {
		page.WriteString(strings.ReplaceAll(row, "{n}", fmt.Sprint(n)))
	}
	return ranked("http://shop.test/", page.String())
}

const orderRow = `<tr class=row><td>Order {n}<td><input type=checkbox><td><button><i></i></button>`

func TestShiftedRowsAreEachRepaired(t *testing.T) {
	const rows = 500
	selectors, err := Compare(bundleOf(t, table(orderRow, 1, rows, "a")), table(orderRow, 0, rows, "b")).Selectors(t.Context())
	if err != nil || len(selectors) != 2*rows {
		t.Fatal(len(selectors), err)
	}
	for n, s := range selectors {
		// The count of rows is the same, so each selector now matches the row before.
		if row := n/2 + 1; row < rows && (s.State != Moved || !strings.Contains(*s.Repair, fmt.Sprintf(":nth-of-type(%d)", row+1))) ||
			row == rows && s.State != Missing {
			t.Fatalf("row %d: %+v", row, s)
		}
	}
}

func TestAControlIsFollowed(t *testing.T) {
	for _, c := range []struct{ old, live, url, want string }{
		{`<button class=plant><b>Fern</b></button>`, `<a href=/fern><p class=plant><b>Fern</b></p></a>`, "http://shop.test/", `moved a[href="/fern"]`},
		{`<button class=fold><h2>Body</h2><a href=/x>x</a></button>`, `<div class="fold wide"><h2>Body</h2><a href=/x>x</a></div>`, "http://shop.test/", "ok"},
		{`<button id=f class=fold><h2>Body</h2><i>x</i></button>`, `<div class=fold><h2>Body</h2><i>x</i></div>`, "http://shop.test/", "missing"},
		{`<button class=bar><b>delete</b> /orders/{id}</button>`, `<a class=bar href=/c>Cancel an order <b>delete</b></a>`, "http://shop.test/", "ambiguous"},
		{`<button title=Add>Add</button>`, `<a title=Add><button>Add</button></a>`, "http://shop.test/", "ok"},
		{
			`<a href=http://shop.test/a>http://shop.test/a</a><a href=http://shop.test/b>http://shop.test/b</a>`,
			`<a href=http://next.test:81/b>http://next.test:81/b</a><a href=http://next.test:81/a>http://next.test:81/a</a>`,
			"http://next.test:81/", `moved a[href="http://next.test:81/a"]`,
		},
	} {
		selectors, err := Compare(bundleOf(t, ranked("http://shop.test/", c.old)), ranked(c.url, c.live)).Selectors(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		got := selectors[0].State
		if selectors[0].Repair != nil {
			got += " " + *selectors[0].Repair
		}
		if got != c.want {
			t.Errorf("%s to %s: %s, want %s", c.old, c.live, got, c.want)
		}
	}
}

// BenchmarkLookAlikes ranks and checks rows of seven elements, after one has come in at the top.
func BenchmarkLookAlikes(b *testing.B) {
	for _, row := range []struct{ name, format string }{
		{"texts", orderRow},
		{"copies", `<tr class=row><td>Order<td><input type=checkbox><td><button><i></i></button>`},
		{"tracked links", `<tr><td><a href="/orders/{n}?utm_source=list">Order</a><td><input type=checkbox><td><button>Cancel</button>`},
		{"numbered ids", `<tr id=row-{n}><td><a href=/orders/{n}>{n}</a><td><input name=pick-{n}><td><button data-id={n}>Cancel</button>`},
		{"backups", `<tr><td><a href=/orders/{n}>{n}</a><td><button title=Edit></button><td><button title=Cancel class=cancel></button>`},
		{"bare", `<tr><td><div><div><div><div><button></button></div></div></div></div>`},
	} {
		for _, rows := range []int{1000, 10_000} {
			b.Run(fmt.Sprintf("%s, %d elements", row.name, 7*rows), func(b *testing.B) {
				bundle, live := bundleOf(b, table(row.format, 1, rows, "a")), table(row.format, 0, rows+1, "b")
				for b.Loop() {
					live.Ranking = ranker.Rank(live.Tree)
					if _, err := Compare(bundle, live).Selectors(b.Context()); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

func TestLoginPages(t *testing.T) {
	const chrome, content = `<nav><a href=/a>A</a><a href=/b>B</a><a href=/c>C</a></nav>`, `<h1>Orders</h1><button>New</button>`
	const form = `<input name=user><input type=password>`
	for _, c := range []struct {
		old, live, url string
		want           bool
	}{
		{chrome + content, chrome + form, "/", true},
		{chrome + content, `<button>Continue with SSO</button>`, "/users/sign_in?next=/", true},
		{chrome + content, chrome + content + form, "/", false}, // the page gained a login box
		{form, `<input type=password name=other>`, "/", false},  // a login page was what was captured
		{chrome + content, `<h1>Not found</h1>`, "/", false},
	} {
		comparison := Compare(bundleOf(t, ranked("http://shop.test/", c.old)), ranked("http://shop.test"+c.url, c.live))
		if comparison.IsLoginPage() != c.want {
			t.Errorf("%s to %s: want %t", c.old, c.live, c.want)
		}
	}
}

func TestEndpointStates(t *testing.T) {
	get := func(path string, status int, fields ...netlog.Field) netlog.Endpoint {
		payload := &netlog.Payload{IsJSON: true, Schema: netlog.Schema{Kinds: netlog.Object, Fields: fields}}
		return netlog.Endpoint{Method: "GET", Path: path, Title: "GET " + path, Responses: []netlog.Response{{Status: status, Payload: payload}}}
	}
	field := func(name string, kinds int) netlog.Field {
		return netlog.Field{Name: name, Schema: netlog.Schema{Kinds: kinds}}
	}
	id, total, note := field("id", netlog.Integer), field("total", netlog.Integer), field("note", netlog.String)
	sometimes := netlog.Field{Name: "coupon", Optional: true}
	for want, pair := range map[string][2]netlog.Endpoint{
		"ok: other data": {get("/cart", 200, total, note, sometimes), get("/cart", 304, field("total", netlog.Number), field("note", netlog.Null))},
		"ok: one user":   {get("/users/{id}", 200, id), get("/users/ann", 200, id)},
		"moved: renamed": {get("/api/cart", 200, id, total, note), get("/api/basket", 200, id, total, note)},
		"unseen: unlike": {get("/api/cart", 200, id), get("/api/weather", 200, id)},
		"changed: field": {get("/cart", 200, id, total), get("/cart", 200, id)},
	} {
		if got := Endpoints(pair[:1], pair[1:])[0]; !strings.HasPrefix(want, got.State+":") {
			t.Errorf("%s: %+v", want, got)
		}
	}
}

func TestScriptLiterals(t *testing.T) {
	script, err := ParseScript("const a = $('.a\\\\:b'), h = $('h1'), p = $('<p>'), re = /'#no'/; // '#no'\nawait page.locator(`nav a`).click();\n" +
		"document.getElementsByClassName('p q'); document.querySelector('#row-' + n); return document.getElementById(\"1\");")
	var got []string
	for _, l := range script {
		got = append(got, fmt.Sprint(l.line, " ", l.selector))
	}
	if want := []string{`1 .a\:b`, "1 h1", "2 nav a", "3 .p.q", `3 #\31 `}; err != nil || !slices.Equal(got, want) {
		t.Errorf("%q, %v", got, err)
	}
	if _, err := ParseScript("const = 1"); !fault.Is(err, fault.InvalidArgument) {
		t.Errorf("got %v", err)
	}
}

const sample = `<p id=a><button class="a b">x</button><x-y><template shadowrootmode=open><a href=/x>y</a><i></i></template><b></b></x-y>`

func FuzzBundle(f *testing.F) {
	live := ranked("http://shop.test/", sample)
	files := filesOf(f, live)
	f.Add(files["meta.json"].Data, files["dom.json"].Data, []byte(nil))
	f.Add([]byte(`{"format":1,"url":"x","nodes":1,"requests":1}`), []byte(`{"nodes":[{"p":-1,"tag":"a","sel":{"best":"a"}}]}`), []byte(`{"url":"http://a/b"}`))
	f.Fuzz(func(t *testing.T, meta, dom, network []byte) {
		bundle, err := folder{fstest.MapFS{"meta.json": {Data: meta}, "dom.json": {Data: dom}, "network.jsonl": {Data: network}}, "b"}.bundle()
		if err == nil {
			_, err = Compare(bundle, live).Selectors(t.Context())
		}
		if err != nil && !fault.Is(err, fault.InvalidArgument) {
			t.Error(err)
		}
	})
}

func FuzzScript(f *testing.F) {
	f.Add("document.querySelector('#a'); const b = `.b`, c = {'.c': \"\\u002ea\"}")
	live := ranked("http://shop.test/", sample)
	comparison := Compare(bundleOf(f, live), live)
	f.Fuzz(func(t *testing.T, source string) {
		script, _ := ParseScript(source)
		selectors, _, _ := comparison.Script(t.Context(), script)
		for _, s := range selectors {
			if s.Line < 1 || s.Line > strings.Count(source, "\n")+1 {
				t.Errorf("%+v", s)
			}
		}
	})
}
