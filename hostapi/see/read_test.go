package see

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/runtime"
	"pgregory.net/rapid"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/hostapi/locate"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/hostapi/page/pagetest"
	"github.com/sitehand/sitehand/hostapi/redact"
	"github.com/sitehand/sitehand/internal/browsertest"
)

func TestMain(m *testing.M) { pagetest.Main(m) }

// shapes are pieces of markup around content, which stands at %s.
var shapes = []string{
	"<div>%s</div>", "<span>%s</span>", "<p>%s</p>", "<h2>%s</h2>", "<a href=#>%s</a>", "<button>%s</button>", "<pre>%s</pre>",
	"<button aria-label=Named>%s</button>", "<label>%s<input></label>", "<label><input type=checkbox hidden>%s</label>",
	"<label>%s<input aria-label=Other></label>", "<ul><li>%s</ul>", "<table><caption>%s</caption><tr><td></table>", "<table><tr><td>%s<td></table>",
	"<fieldset><legend>%s</legend></fieldset>", "<figure><figcaption>%s</figcaption></figure>", "<nav aria-label=Named>%s</nav>",
	"<details open><summary>%s</summary></details>", "<details><summary></summary>%s</details>", "<div role=tab>%s</div>",
	"<div role=img aria-label=Named>%s</div>", "<div role=progressbar aria-valuenow=1>%s</div>", "<div role=textbox contenteditable>%s</div>",
	"<div hidden>%s</div>", "<span aria-hidden=true>%s</span>", "<div style='visibility: hidden'>%s</div>",
	"<div style='visibility: visible'>%s</div>", "<div style='display: contents'>%s</div>", "<div onclick=1>%s</div>",
}

// markup is a random page in which no word is there twice.
func markup(t *rapid.T, depth int, words *int) string {
	var html strings.Builder
	for range rapid.IntRange(1, 3).Draw(t, "parts") {
		if depth == 0 || rapid.IntRange(0, 2).Draw(t, "kind") == 0 {
			*words++
			fmt.Fprintf(&html, " w%dw ", *words)
		} else {
			fmt.Fprintf(&html, rapid.SampledFrom(shapes).Draw(t, "shape"), markup(t, depth-1, words))
		}
	}
	return html.String()
}

func TestNoVisibleTextOrControlIsLost(t *testing.T) {
	origin := browsertest.ServeHandler(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		browsertest.Files(map[string]string{"/": "<!doctype html><body>" + r.FormValue("html")}).ServeHTTP(w, r)
	}))
	p, word := pagetest.Open(t, origin), regexp.MustCompile(`w\d+w`)
	pages := rapid.Custom(func(t *rapid.T) string {
		words, html := 0, ""
		for range 40 {
			html += "<section>" + markup(t, 3, &words) + "</section>"
		}
		return html
	})
	for seed := range 6 {
		_, err := p.Navigate(t.Context(), origin+"/?html="+url.QueryEscape(pages.Example(seed)), page.Load)
		must(t, err)
		taken, err := Take(t.Context(), p, redact.New(), Options{MaxChars: MaxChars})
		must(t, err)
		// With no frame or shadow root, this is the browser's own innerText.
		text, err := Text(t.Context(), p, redact.New(), "")
		must(t, err)
		for _, visible := range word.FindAllString(text, -1) {
			if !strings.Contains(taken.Whole, visible) {
				t.Errorf("seed %d: %s is lost", seed, visible)
			}
		}
		for _, shown := range word.FindAllString(taken.Whole, -1) {
			if !strings.Contains(text, shown) {
				t.Errorf("seed %d: %s is not visible", seed, shown)
			}
		}
		controls, err := locate.All(t.Context(), p, ":is(a, button, input, summary, [role=tab], [role=textbox]):visible", locate.Options{})
		must(t, err)
		for _, control := range controls {
			if !strings.Contains(taken.Whole, "[ref="+control.String()+"]") {
				t.Errorf("seed %d: the control %s is lost", seed, control)
			}
		}
	}
}

func TestAWalkThatWasStoppedLeavesNothingStale(t *testing.T) {
	p := pagetest.Open(t, browsertest.ServeHandler(t, browsertest.Files(map[string]string{"/": `<!doctype html><input id=field>`})))
	wholeOf(t, p)
	world, err := p.Main().Context(t.Context(), page.Isolated)
	must(t, err)
	_, err = cdp.Do(t.Context(), world.Session, runtime.Evaluate, runtime.EvaluateParams{
		Expression: `withAriaCache(() => { labelElementsOf(field); for (;;); })`, UniqueContextID: world.UniqueID, Timeout: 50,
	})
	if err == nil {
		t.Fatal("the walk was not stopped")
	}
	runInPage(t, p, `field.insertAdjacentHTML("beforebegin", "<label for=field>Town</label>")`)
	if got := wholeOf(t, p); !strings.Contains(got, `textbox "Town"`) {
		t.Errorf("got\n%s", got)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
