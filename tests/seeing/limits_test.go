package seeing

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/sitetest"
)

func table(rows int) string {
	var html strings.Builder
	html.WriteString("<table>")
	for i := range rows {
		fmt.Fprintf(&html, "<tr id=r%d><td>Order %d.<td><a href=/o/%d>Open</a>", i, i, i)
	}
	return html.String() + "</table>"
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestALongPageKeepsWhatIsOnScreen(t *testing.T) {
	p := open(t, table(5000)+`<script>r3000.scrollIntoView()</script>`)
	result := p.Do("browser_snapshot", nil)
	shown, whole := result.String("snapshot"), readFile(t, result.String("snapshotPath"))
	sitetest.Has(t, shown, "Order 3000.", "Order 3030.", "- table")
	sitetest.Lacks(t, shown, "Order 0.")
	sitetest.Has(t, whole, "Order 0.", "Order 4999.")
	sitetest.Has(t, result.Text, result.String("snapshotPath"), "find")
	if len(shown) > 5000 || len(shown) < 4900 || result.Fields["truncated"] != true || result.Fields["totalChars"] != float64(len(whole)) {
		t.Errorf("%d characters shown of %d, with totalChars %v", len(shown), len(whole), result.Fields["totalChars"])
	}
	if all := p.snapshot(args{"maxChars": 10_000_000}); all != whole {
		t.Error("the file is not the whole snapshot")
	}
	same(t, p.snapshot(args{"find": "order 4321."}), `
- table [ref]
  - row
    - cell: Order 4321.
    - link "Open" [ref]
`)
}

func TestALongPageKeepsItsDialog(t *testing.T) {
	p := open(t, table(300)+`<dialog id=ask aria-label=Sure><button>Yes</button></dialog><script>ask.showModal()</script>`)
	sitetest.Has(t, p.snapshot(args{"maxChars": 200}), `- dialog "Sure" [modal]`, `  - button "Yes"`, "Order 0.")
}

func TestNestedItemsAroundMuchText(t *testing.T) {
	p := open(t, `<div role=tree>`+strings.Repeat("<div role=treeitem>", 200)+strings.Repeat("word ", 200_000))
	whole := p.snapshot(args{"maxChars": 10_000_000})
	if words := strings.Count(whole, "word"); words != 200_000 || len(whole) > 1_050_000 {
		t.Errorf("%d words in %d bytes", words, len(whole))
	}
}

func TestTooDeepAPageSaysSo(t *testing.T) {
	p := open(t, `<button>Top</button><script>
		let inner = document.body;
		for (let i = 0; i < 1100; i++) inner = inner.appendChild(document.createElement("span"));
	</script>`)
	sitetest.Has(t, p.snapshot(nil), `button "Top"`, "- cut: elements nested over 1000 deep are left out")
}

func TestUndisplayedDepthBreaksNothing(t *testing.T) {
	p := open(t, `<button>Last</button><div id=plain hidden></div><div id=hosts hidden></div><script>
		let [element, host] = [plain, hosts];
		for (let i = 0; i < 5000; i++) {
			element = element.appendChild(document.createElement("div"));
			host = host.attachShadow({ mode: "open" }).appendChild(document.createElement("div"));
		}
		element.innerHTML = host.innerHTML = "<i>Deep</i>";
	</script>`)
	for _, target := range []string{"text=Last", "role=button", "i:visible, button", "div:has-text('Deep') >> internal:or=\"button\" >> visible=true"} {
		same(t, p.snapshot(args{"target": target}), `- button "Last" [ref]`)
	}
	sitetest.Has(t, p.Do("site_text", nil).Text, "Last")
	p.Refuse("site_text", args{"selector": "i >> nth=-1 >> internal:or=\"i\""}, fault.Ambiguous, "2 elements")
}

func TestTooMuchTextSaysSo(t *testing.T) {
	p := open(t, `<p id=long hidden>`+strings.Repeat("word ", 400)+`</p>`+strings.Repeat("<nav aria-labelledby=long></nav>", 5100))
	sitetest.Has(t, p.snapshot(args{"find": "characters of text"}), "- cut: the document has over 10000000 characters of text")
	p.evaluate(`long.style.cssText = "display: block; content-visibility: auto; margin-top: 9000px", long.textContent = "word ".repeat(2_000_001), 0`)
	p.Refuse("site_text", nil, fault.Limit, "selector")
}

func TestCutsFallBetweenCharacters(t *testing.T) {
	p := open(t, `<button id=b></button><p>`+strings.Repeat("😀", 3000)+`</p><script>b.textContent = "a\uD83Db"</script>`)
	snapshot := p.snapshot(args{"maxChars": 1001})
	sitetest.Has(t, snapshot, "button \"a\uFFFDb\"", "😀…")
	if utf8.RuneCountInString(snapshot) > 1001 || strings.Count(snapshot, "\uFFFD") != 1 {
		t.Errorf("the snapshot is %s", snapshot)
	}
	text := p.Call("site_text", args{"selector": "p", "maxChars": 21})
	if text.String("text") != strings.Repeat("😀", 21) || text.Fields["chars"] != 3000.0 || len(readFile(t, text.String("textPath"))) != 12000 {
		t.Errorf("the text is %s", text.JSON)
	}
}

func TestBadArguments(t *testing.T) {
	p := open(t, `<p>One<p>Two`)
	p.Refuse("browser_snapshot", args{"maxChars": 0}, fault.InvalidArgument)
	p.Refuse("browser_snapshot", args{"find": "/(/"}, fault.InvalidArgument)
	p.Refuse("browser_snapshot", args{"find": strings.Repeat("a", 1001)}, fault.Limit)
	p.Refuse("browser_snapshot", args{"target": "p["}, fault.InvalidArgument)
	p.Refuse("browser_snapshot", args{"target": "p"}, fault.Ambiguous)
	p.Fail("site_text", args{"selector": "h1"}, fault.ElementNotFound)
}
