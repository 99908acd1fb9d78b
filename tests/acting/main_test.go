// Package acting tests the tools that act, through the real binary and a real browser.
package acting

import (
	"encoding/json"
	"net/http"
	"testing"

	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/internal/sitetest"
)

func TestMain(m *testing.M) { sitetest.Main(m) }

type args = sitetest.Args

// tab adds this package's shorthands to an open page.
type tab struct{ sitetest.Tab }

// logScript gives each test page a `log`, to which frames add by message.
const logScript = `<!doctype html><script>
var log = []; addEventListener("message", (e) => log.push(e.data));
function note(text) { top === self ? log.push(text) : top.postMessage(text, "*") }
</script>`

// open serves html at / and each further pair as a path and its page.
func open(t *testing.T, html string, more ...string) tab {
	t.Helper()
	files := map[string]string{"/": logScript + html}
	for i := 0; i < len(more); i += 2 {
		files[more[i]] = logScript + more[i+1]
	}
	return openHandler(t, browsertest.Files(files))
}

func openHandler(t *testing.T, handler http.Handler, env ...string) tab {
	t.Helper()
	t.Parallel()
	origin := browsertest.ServeHandler(t, handler)
	return tab{sitetest.Start(t, env...).OpenTab(origin)}
}

func (p tab) says(result sitetest.Result, phrases ...string) {
	p.T.Helper()
	sitetest.Has(p.T, result.Text, phrases...)
}

func (p tab) click(ref string) sitetest.Result {
	p.T.Helper()
	return p.Do("browser_click", args{"ref": ref})
}

func (p tab) fill(ref, text string) sitetest.Result {
	p.T.Helper()
	return p.Do("browser_fill", args{"ref": ref, "text": text})
}

func (p tab) steps(steps ...args) sitetest.Result {
	p.T.Helper()
	return p.Do("site_act", args{"steps": steps})
}

// eval returns an expression's value as JSON.
func (p tab) eval(expression string) string {
	p.T.Helper()
	var fields struct {
		Results []struct{ Value json.RawMessage }
	}
	p.steps(args{"op": "eval", "expression": expression}).Decode(&fields)
	return string(fields.Results[0].Value)
}

func (p tab) expect(expression, want string) {
	p.T.Helper()
	if got := p.eval(expression); got != want {
		p.T.Errorf("%s is %s, want %s", expression, got, want)
	}
}

// await is expect for what arrives from another process.
func (p tab) await(expression, want string) {
	p.T.Helper()
	sitetest.Eventually(p.T, expression+" = "+want, func() bool { return p.eval(expression) == want })
}

// popupIn is the page that a reply says has opened.
func (p tab) popupIn(result sitetest.Result) tab {
	p.T.Helper()
	var fields struct{ Popups []struct{ PageID string } }
	if result.Decode(&fields); len(fields.Popups) != 1 {
		p.T.Fatalf("not one popup in %q", result.Text)
	}
	return tab{p.Client.Tab(fields.Popups[0].PageID, p.Origin)}
}
