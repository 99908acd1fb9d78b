package locate_test

import (
	"strings"
	"testing"

	"github.com/sitehand/sitehand/hostapi/locate"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/hostapi/page/pagetest"
	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/internal/fault"
)

func TestMain(m *testing.M) { pagetest.Main(m) }

var site = map[string]string{
	"/": `<!doctype html><title>Save</title>
<h1 id=title>Orders</h1><h2 id=sub>It's  here</h2>
<ul id=list>
  <li id=ann>Ann <button id=del-ann class=del>Delete</button></li>
  <li id=bob>Bob <button id=del-bob class=del>Delete</button></li>
  <li id=eve hidden>Eve <button id=del-eve class=del>Delete</button></li>
</ul>
<form id=form><input id=children name=children placeholder="Your name"><input id=matches name=matches type=checkbox checked>
  <input id=shadow name=shadowRoot data-testid="a>>b"><input id=attr name=getAttribute aria-label="Town">
  <label id=label>Mail <input id=mail name=parentNode></label><input id=send type=submit value=Send></form>
<button id=shown class=save>Save <b id=bold>all</b></button><button id=unshown class=save hidden>Save</button>
<div id=open><template shadowrootmode=open><p id=para><button id=in-open class=save>Open</button></p></template></div>
<div id=closed><template shadowrootmode=closed><button id=in-closed>Closed</button>
  <span id=inner><template shadowrootmode=closed><a id=deepest href=#>Deepest</a></template></span></template></div>
<iframe id=same src=/same></iframe><iframe id=cross src="http://other.test:{{port}}/cross"></iframe>`,
	"/same":  `<a id=in-same class=twin href=#>Same</a><p id=host><template shadowrootmode=closed><i id=same-closed>x</i></template></p>`,
	"/cross": `<a id=in-cross class=twin href=#>Cross</a><iframe src="http://third.test:{{port}}/third"></iframe>`,
	"/third": `<p id=host><template shadowrootmode=closed><i id=third-closed>Third</i></template></p>`,
}

// idsOf names the matches by their ids.
func idsOf(t *testing.T, p *page.Page, source string, options locate.Options) string {
	t.Helper()
	elements, err := locate.All(t.Context(), p, source, options)
	if err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	if count, err := locate.Count(t.Context(), p, source, options); err != nil || count != len(elements) {
		t.Errorf("%s: counted %d (%v), found %d", source, count, err, len(elements))
	}
	ids := make([]string, len(elements))
	for i, element := range elements {
		if err := element.Call(t.Context(), "markupHintOf", &ids[i]); err != nil {
			t.Fatal(err)
		}
	}
	return strings.Join(ids, " ")
}

func TestToolRules(t *testing.T) {
	p := pagetest.Open(t, browsertest.Serve(t, site))
	for _, c := range [][2]string{
		{"#closed >>> #inner >>> a", "deepest"},
		{".save", "shown unshown"},
		{"p > .save", "in-open"},
		{"#in-closed", "in-closed"},
		{"text=Deepest", "deepest"},
		{".twin", "in-same in-cross"},
		{"#same-closed", "same-closed"},
		{"text=Third", "third-closed"},
		{"#open >>> :host > p > button", "in-open"},
		{"#cross >>> iframe >>> p >>> i", "third-closed"},
		{"iframe >>> a", "in-same in-cross"},
		{"#same >>> role=link", "in-same"},
		{"#title >>> a", ""},
		{"\ufeff #title\r\n", "title"},
		{"#nothing", ""},
	} {
		if got := idsOf(t, p, c[0], locate.Options{}); got != c[1] {
			t.Errorf("%s found %q, want %q", c[0], got, c[1])
		}
	}
}

func TestPlaywrightRules(t *testing.T) {
	p := pagetest.Open(t, browsertest.Serve(t, site))
	if _, err := locate.Prepare(t.Context(), p.Main()); err != nil {
		t.Fatal(err)
	}
	for _, c := range [][2]string{
		{".save", "shown unshown in-open"},
		{"#open button", "in-open"},
		{"#in-closed, .twin", ""},
		{"#sub, #title", "title sub"},
		{".save:visible", "shown in-open"},
		{`li:has-text("bob") > button`, "del-bob"},
		{`:text("save")`, "shown unshown"},
		{`button:text-is("Save")`, "shown unshown"},
		{`:text-matches("^ord", "i")`, "title"},
		{":nth-match(li button, 2)", "del-bob"},
		{`li:not(:has-text("Ann")):has(> button:visible)`, "bob"},
		{"#ann + li, h1 ~ ul", "list bob"},
		{"#list >> > li >> nth=-1", "eve"},
		{"#bob >> :scope", "bob"},
		{"#bob >> :scope + li", "eve"},
		{"#bob >> li button", ""},
		{"text=it's here", "sub"},
		{`"Send"`, "send"},
		{"text=/^Ord/", "title"},
		{"*css=li >> text=Bob", "bob"},
		{"//li[2]/button", "del-bob"},
		{"#del-bob >> ..", "bob"},
		{"#bob >> //button", "del-bob"},
		{"id=mail", "mail"},
		{".del >> visible=false", "del-eve"},
		{`role=button[name="Save all"]`, "shown"},
		{`role=button[name="save"]`, ""},
		{`internal:role=button[name="save"i]`, "shown"},
		{`internal:role=button[name="Save"s][include-hidden=true]`, "unshown"},
		{`internal:role=button[name=/^del/i]`, "del-ann del-bob"},
		{"role=heading[level=2]", "sub"},
		{"role=checkbox[checked]", "matches"},
		{`internal:text="Save all"s`, "shown"},
		{`internal:label="mail"i`, "mail"},
		{`internal:label="Town"s`, "attr"},
		{`internal:attr=[placeholder="NAME"i]`, "children"},
		{`form >> internal:testid=[data-testid="a>>b"s] >> ..`, "form"},
		{`li >> internal:has-text="Bob"i >> button`, "del-bob"},
		{`li >> internal:has-not-text=/Bob|Eve/`, "ann"},
		{`li >> internal:has="#del-ann"`, "ann"},
		{`li >> internal:has-not="internal:role=button"`, "eve"},
		{`button >> internal:and=".save:visible"`, "shown in-open"},
		{`h2 >> internal:or="h1"`, "title sub"},
		{`li >> internal:chain="button >> nth=0" >> nth=1`, "del-bob"},
		{"#cross >> internal:control=enter-frame >> a", "in-cross"},
		{`#same >> internal:control=enter-frame >> p >> internal:or="#same >> internal:control=enter-frame >> a"`, "in-same host"},
	} {
		if got := idsOf(t, p, c[0], locate.Options{Playwright: true}); got != c[1] {
			t.Errorf("%s found %q, want %q", c[0], got, c[1])
		}
	}
}

func TestOne(t *testing.T) {
	p := pagetest.Open(t, browsertest.Serve(t, site))
	shown, err := locate.One(t.Context(), p, ".save", locate.Options{})
	if err != nil || idsOf(t, p, "aria-ref="+shown.String()+" >> b", locate.Options{}) != "bold" {
		t.Errorf("the only visible match is %v, %v", shown, err)
	}
	for _, c := range []struct {
		source     string
		playwright bool
		code       fault.Code
		says       string
	}{
		{".del", false, fault.Ambiguous, `matches 2 elements`},
		{".del", false, fault.Ambiguous, `- button "Delete" in listitem <li#bob> "Bob Delete" [ref=e`},
		{".twin", false, fault.Ambiguous, `- link "Cross" [ref=e`},
		{"body > .save", true, fault.Ambiguous, "strict mode violation"},
		{"iframe >> internal:control=enter-frame >> #in-same", true, fault.Ambiguous, "strict mode violation"},
		{"h1 >> internal:control=enter-frame >> a", true, fault.InvalidArgument, "not a frame"},
		{"#nothing", false, fault.ElementNotFound, "#nothing"},
		{"e999999", false, fault.ElementNotFound, "e999999"},
		{"a[href", false, fault.InvalidArgument, "not closed"},
		{"#nothing >> a:hovered", false, fault.InvalidArgument, "not valid CSS"},
		{"#nothing >> //a[", false, fault.InvalidArgument, "XPath"},
		{"text=/(/", false, fault.InvalidArgument, "regular expression"},
		{" ", false, fault.InvalidArgument, "empty"},
		{strings.Repeat("a ", 40_000), false, fault.Limit, "65536"},
	} {
		_, err := locate.One(t.Context(), p, c.source, locate.Options{Playwright: c.playwright})
		if !fault.Is(err, c.code) || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%.40s failed with %v, want %s and %q", c.source, err, c.code, c.says)
		}
	}
}

func TestDescendantCombinatorsDoNotBacktrack(t *testing.T) {
	p := pagetest.Open(t, browsertest.Serve(t, map[string]string{"/": strings.Repeat("<div>", 200)}))
	source := "p " + strings.Repeat("div ", 40) + "div:visible"
	if got := idsOf(t, p, source, locate.Options{Playwright: true}); got != "" {
		t.Errorf("found %q", got)
	}
}
