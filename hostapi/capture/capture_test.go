package capture_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sitehand/sitehand/hostapi/act"
	"github.com/sitehand/sitehand/hostapi/capture"
	"github.com/sitehand/sitehand/hostapi/locate"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/hostapi/page/pagetest"
	"github.com/sitehand/sitehand/hostapi/traffic"
	"github.com/sitehand/sitehand/internal/browsertest"
)

func want(t *testing.T, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestBundleOfSlotsShadowsAndFrames(t *testing.T) {
	source := partsSite(t)
	b := captured(t, source, capture.Options{})
	crossCheck(t, source.Page, b)
	want(t, "gaps", len(b.Gaps), 0)
	want(t, "counts", b.DOM.Counts, map[string]int{"shadowRoots": 4, "frames": 3, "crossOriginFrames": 1})
	want(t, "frameworks", b.DOM.Frameworks, []string{"next", "vue"})

	slotted, hidden := b.withText(t, "Slotted"), b.withText(t, "Hidden")
	want(t, "a slotted child's parent", b.DOM.Nodes[slotted.P].ID, "open-card")
	want(t, "its path", slotted.XPath, "/html[1]/body[1]/div[1]/fancy-card[1]/button[1]")
	want(t, "its role and name", slotted.Aria.Role+" "+slotted.Aria.Name, "button Slotted")
	want(t, "an unslotted child shows", b.withText(t, "Unslotted").Vis, false)
	want(t, "a hidden button", []bool{hidden.Vis, hidden.Interactive}, []bool{false, true})
	want(t, "a closed root's frame", b.withText(t, "Closed").Frame, "#vault")
	want(t, "a pointer cursor", b.DOM.Nodes[b.withText(t, "Clickable").P].Interactive, true)
	want(t, "an attribute in capitals", b.withText(t, "1").Attrs["MixedCase"], "kept")
	for _, n := range b.DOM.Nodes {
		if n.Frame == "" {
			byPath := fmt.Sprintf("document.evaluate(%q, document, null, 9).singleNodeValue === document.querySelector(%q)", n.XPath, n.Sel.Best)
			want(t, n.XPath, evaluate(t, source.Page, byPath), "true")
		}
	}

	var styles struct {
		CSSVars map[string]string
		Nodes   map[string]map[string]string
	}
	b.decode(t, "styles.json", &styles)
	want(t, "custom properties", styles.CSSVars,
		map[string]string{"--brand": "#c0ffee", "--link": "#c0ffee", "--gap": "4px", "--double": "calc(4px * 2)", "--card": "teal"})
	want(t, "a button's styles", len(styles.Nodes[strconv.Itoa(slotted.I)]), 30)
}

func TestDOMHTMLRebuildsThePageAndIsInert(t *testing.T) {
	b := captured(t, partsSite(t), capture.Options{})
	var requests atomic.Int32
	url := browsertest.ServeHandler(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/favicon.ico" {
			requests.Add(1)
		}
		http.ServeFile(w, r, filepath.Join(b.Dir, "dom.html"))
	}))
	p := pagetest.Open(t, url+"/copy")
	want(t, "requests", requests.Load(), int32(1))
	want(t, "scripts, refreshes and forged markup", evaluate(t, p, `[window.ran, document.querySelector("[http-equiv=refresh], h1")]`), "[null,null]")
	want(t, "a frame's text", evaluate(t, p, `(a => a.title + a.text)(frames[2].document.querySelector("a"))`), `"it'sa & b"`)
	var tags, original []string
	for _, element := range liveElements(t.Context(), p) {
		tags = append(tags, strings.ToLower(element.LocalName))
	}
	for _, n := range b.DOM.Nodes {
		original = append(original, n.Tag)
	}
	want(t, "elements", tags, original)
}

func TestNoSecretReachesAnyFile(t *testing.T) {
	secrets := []string{
		"Zq8Lr2Vx9Tn4Kp7Wm3Yd", "Hb5Nc1Jf6Gs0Ue8Ai2Ox", "Rt7Yu3Io9Pa1Sd5Fg8Hj", "Mn2Bv6Cx0Zl4Kj8Hg1Fd", "Wq3Er7Ty1Ui5Op9As2Df",
		"Lk9Jh5Gf1Ds7Ap3Oi6Uy", "correct-Horse-42", "4242424242424242", "Xc4Vb8Nm2Qw6Er0Ty3Ui", "Pl1Ok5Ij9Uh3Yg7Tf2Rd", "shown-Password-77",
		"Ty6Gh2Bn8Uj4Mk0Ol7Ws3Ed9",
	}
	markup := `<title>Hello $0</title><p title="$0">Early $0, $1, $5, $6, $8 and $10</p><meta name="csrf-token" content="$0">
		<input type="hidden" name="authenticity_token" value="$1"><input type="hidden" name="product_id" value="991827">
		<a href="/next?page=2&access_token=$2#id_token=$3">Next</a><div data-api-key="$4" data-author="Ada Lovelace"></div>
		<script type="application/json">{"sessionCount": 12345678, "apiKey": "$5"}</script>
		<input type="password" id="pw"><script>pw.value = "correct-" + "Horse-42"</script>
		<input autocomplete="cc-number" value="$7"><iframe srcdoc="<meta name=api-token content=$8>"></iframe>
		<textarea name="client_secret">$9</textarea><label>Password <input value="$10"></label><!-- $0 -->
		<dl><dt>API token</dt> <dd><code>$11</code></dd></dl>`
	for i, secret := range slices.Backward(secrets) {
		markup = strings.ReplaceAll(markup, "$"+strconv.Itoa(i), secret)
	}
	source := sourceOf(t, markup)
	b := captured(t, source, capture.Options{})
	crossCheck(t, source.Page, b)
	for _, name := range b.Files {
		for _, secret := range secrets {
			if strings.Contains(b.file(name), secret) {
				t.Errorf("%s has %s", name, secret)
			}
		}
	}
	for _, ordinary := range []string{`value="991827"`, "page=2&amp;access_token=«redacted»", "Ada Lovelace", `"sessionCount": 12345678`, "csrf-token"} {
		if !strings.Contains(b.file("dom.html"), ordinary) {
			t.Errorf("dom.html lacks %s", ordinary)
		}
	}
}

func TestWhatShowsWithoutABoxOfItsOwn(t *testing.T) {
	b := captured(t, sourceOf(t, `<div hidden><p style="display: contents"><b>Under</b></p></div>
		<p id="contents" style="display: contents"><b>Inside</b></p><p style="height: 0"><b>Overflowing</b></p>
		<p style="visibility: hidden"><b style="visibility: visible">Undone</b></p>`), capture.Options{})
	var shown []string
	for _, n := range b.DOM.Nodes[1:] {
		if n.Vis {
			shown = append(shown, cmp.Or(n.ID, n.Text))
		}
	}
	want(t, "visible", shown, []string{"contents", "Inside", "Overflowing", "Undone"})
}

func TestScopeAndSelections(t *testing.T) {
	source := partsSite(t)
	whole := captured(t, source, capture.Options{})
	var elements []page.Element
	for _, selector := range []string{"#vault >>> button", "#far >>> button:last-child", "text=Clickable"} {
		elements = append(elements, must(locate.One(t.Context(), source.Page, selector, locate.Options{})))
	}
	selections := must(source.Select(t.Context(), elements))
	want(t, "a selection", selections[0].Best, whole.withText(t, "Closed").Sel.Best)
	want(t, "its path", selections[0].XPath, "/p[1]/button[1]")
	want(t, "the frame of another", selections[1].Frame, "#far")
	want(t, "a third", selections[2].Best, whole.withText(t, "Clickable").Sel.Best)

	part := captured(t, source, capture.Options{ReadOptions: capture.ReadOptions{Scope: elements[1]}})
	want(t, "nodes in scope", len(part.DOM.Nodes), 1)
	only := part.DOM.Nodes[0]
	want(t, "its place", []any{only.I, only.P, only.D, only.Sel.Best}, []any{0, -1, 0, selections[1].Best})
	want(t, "its markup", strings.HasSuffix(part.file("dom.html"), ">\n"+`<button id="pay" class="go">Later</button>`+"\n"), true)
}

func TestWhatIsMissedIsAGap(t *testing.T) {
	source := sourceOf(t, `<iframe id="dead" src="http://127.0.0.1:1/"></iframe>
		<iframe id="lazy" loading="lazy" src="/" style="margin-top: 90000px"></iframe><p hidden id="long"></p><div id="deep" hidden></div><script>
		long.textContent = "é ".repeat(1_010_000);
		for (let i = 0, at = deep; i < 1100; i++) at = at.appendChild(document.createElement("div"));</script>`)
	b := captured(t, source, capture.Options{
		ReadOptions: capture.ReadOptions{MaxNodes: 5},
		Screenshot:  func(context.Context) (act.Shot, error) { return act.Shot{}, errors.New("the window is minimised") },
	})
	want(t, "nodes", len(b.DOM.Nodes), 5)
	b.wantGap(t, "dom", "the first 5 of")
	b.wantGap(t, "dom", "more than 1000 deep")
	b.wantGap(t, "dom", "dom.html is cut")
	b.wantGap(t, "frame", "#dead")
	b.wantGap(t, "frame", "#lazy was not read")
	b.wantGap(t, "screenshot", "minimised")
	want(t, "the cut is marked", strings.Contains(b.file("dom.html"), "\n… truncated (20"), true)
}

func TestOtherKindsOfDocument(t *testing.T) {
	url := browsertest.Serve(t, map[string]string{
		"/a.svg": `<svg xmlns="http://www.w3.org/2000/svg"><style><![CDATA[a > b {}]]></style><g><a href="#x"><rect width="9" height="9"/></a></g></svg>`,
		"/a.txt": "plain <text>",
		"/set":   `<frameset cols="50%,50%"><frame src="/a.txt"><frame src="/a.svg"></frameset>`,
		"/head":  `<style>/*` + strings.Repeat("a large sheet ", 160_000) + `*/</style><p>Body`,
	})
	source := sourceAt(t, "about:blank")
	for address, markup := range map[string]string{
		"about:blank": "<body>", url + "/a.svg": "a &gt; b", url + "/a.txt": "plain &lt;text&gt;", url + "/set": "<rect ", url + "/head": "<p>Body",
	} {
		must(source.Page.Navigate(t.Context(), address, page.Load))
		b := captured(t, source, capture.Options{})
		if last := b.DOM.Nodes[len(b.DOM.Nodes)-1]; !last.Sel.Unique || len(b.Gaps) > 0 || !strings.Contains(b.file("dom.html"), markup) {
			t.Errorf("%s gave %+v, with the gaps %v", address, last, b.Gaps)
		}
	}
}

func TestAPageThatChangesGetsSelectorsThatHoldNow(t *testing.T) {
	source := sourceOf(t, `<button id="save" name="keep">Save</button><button id="brief">Brief</button>`)
	b := captured(t, source, capture.Options{Traffic: func(context.Context) (traffic.Export, error) {
		evaluate(t, source.Page, `brief.remove(); document.body.insertAdjacentHTML("beforeend", "<button id=save></button>")`)
		return traffic.Export{}, nil
	}})
	best := b.withText(t, "Save").Sel.Best
	want(t, best, evaluate(t, source.Page, fmt.Sprintf("[...document.querySelectorAll(%q)].map((b) => b.name)", best)), `["keep"]`)
	b.wantGap(t, "selectors", "1 elements left the page")
}

func TestABundleNeverOverwritesAnother(t *testing.T) {
	source, folder := sourceOf(t, "<p>Hello"), t.TempDir()
	abandoned := filepath.Join(folder, ".draft-of-a-killed-process")
	if err := errors.Join(os.Mkdir(abandoned, 0o700), os.Chtimes(abandoned, time.Time{}, time.Now().Add(-2*time.Hour))); err != nil {
		t.Fatal(err)
	}
	dirs := map[string]bool{}
	for range 4 {
		b := captured(t, source, capture.Options{Folder: folder})
		dirs[b.Dir] = true
		want(t, "files", len(must(os.ReadDir(b.Dir))), len(b.Files))
	}
	want(t, "bundles", []int{len(dirs), len(must(os.ReadDir(folder)))}, []int{4, 4})
}

func TestSiteFolder(t *testing.T) {
	for address, folder := range map[string]string{
		"http://user:pw@localhost:3000/a": "localhost_3000", "http://[::1]:80/": "1_80", "about:blank": "site",
		"file:///a/b.html": "site", "http://../": "site", "http://shots/": "shots_",
		"http://" + strings.Repeat("a", 70): strings.Repeat("a", 64),
	} {
		want(t, address, capture.SiteFolder(address), folder)
	}
}
