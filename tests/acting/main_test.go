// Package acting tests the tools that act, through the real binary and a real browser.
package acting

import (
	"encoding/json"
	"maps"
	"net/http"
	"strings"
	"testing"

	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/sitetest"
)

func TestMain(m *testing.M) { sitetest.Main(m) }

type args = sitetest.Args

// tab is an open page and its client.
type tab struct {
	*sitetest.Client
	t      *testing.T
	id     string
	origin string
}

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
	client := sitetest.Start(t, env...)
	return tab{client, t, client.Open(origin), origin}
}

func (p tab) with(more args) args {
	all := args{"pageId": p.id}
	maps.Copy(all, more)
	return all
}

func (p tab) call(tool string, more args) sitetest.Result {
	p.t.Helper()
	return p.Call(tool, p.with(more))
}

// refuse expects the tool to fail with the code, and with each phrase in its text.
func (p tab) refuse(tool string, more args, code fault.Code, phrases ...string) {
	p.t.Helper()
	p.says(p.Fail(tool, p.with(more), code), phrases...)
}

func (p tab) says(result sitetest.Result, phrases ...string) {
	p.t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(result.Text, phrase) {
			p.t.Errorf("the reply lacks %q:\n%s", phrase, result.Text)
		}
	}
}

func (p tab) click(ref string) sitetest.Result {
	p.t.Helper()
	return p.call("browser_click", args{"ref": ref})
}

func (p tab) fill(ref, text string) sitetest.Result {
	p.t.Helper()
	return p.call("browser_fill", args{"ref": ref, "text": text})
}

func (p tab) steps(steps ...args) sitetest.Result {
	p.t.Helper()
	return p.call("site_act", args{"steps": steps})
}

// eval returns an expression's value as JSON.
func (p tab) eval(expression string) string {
	p.t.Helper()
	var fields struct {
		Results []struct{ Value json.RawMessage }
	}
	p.steps(args{"op": "eval", "expression": expression}).Decode(&fields)
	return string(fields.Results[0].Value)
}

func (p tab) expect(expression, want string) {
	p.t.Helper()
	if got := p.eval(expression); got != want {
		p.t.Errorf("%s is %s, want %s", expression, got, want)
	}
}

// await is expect for what arrives from another process.
func (p tab) await(expression, want string) {
	p.t.Helper()
	sitetest.Eventually(p.t, expression+" = "+want, func() bool { return p.eval(expression) == want })
}
