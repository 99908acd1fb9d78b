package seeing

import (
	"net/http"
	"strings"
	"testing"

	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/internal/sitetest"
)

func TestSecretFieldsAreMaskedAndLearned(t *testing.T) {
	const password, card, code = "Tr0ub4dor-horse", "4111111111111111", "902144"
	p := open(t, `<label>Remember <input type=checkbox><input type=password value=`+password+`></label>
		<input aria-label=Card autocomplete=cc-number value=`+card+`><input aria-label=Code autocomplete=one-time-code value=`+code+`>
		<label>Password <input value=shown-in-clear-1></label><input aria-label=Passenger value=Ann>
		<p>You typed `+password+`</p><a href="/next?token=`+password+`">Next</a>`+table(200))
	sitetest.Has(t, p.Call("site_text", nil).Text, "You typed «redacted»")
	result := p.Do("browser_snapshot", args{"urls": true})
	for _, text := range []string{result.Text, string(result.JSON), readFile(t, result.String("snapshotPath"))} {
		sitetest.Lacks(t, text, password, card, code, "shown-in-clear-1")
		sitetest.Has(t, text, "You typed «redacted»", "]: Ann")
	}
	sitetest.Lacks(t, p.snapshot(args{"find": password[:8]}), "typed")
}

func TestAShortSecretLeavesRefsAlone(t *testing.T) {
	p := open(t, `<input type=password value=e2>`+strings.Repeat("<button>Go</button>", 30))
	sitetest.Has(t, p.snapshot(nil), "[ref=e1]: «redacted»", `- button "Go" [ref=e2]`, `- button "Go" [ref=e24]`)
}

func TestAShownPasswordStaysMasked(t *testing.T) {
	p := open(t, `<input id=a type=password><button onclick="a.type = 'text'">Show</button>`)
	p.evaluate(`a.value = "typed-by-the-user-1", document.querySelector("button").click()`)
	same(t, p.snapshot(nil), "- textbox [ref]: «redacted»\n- button \"Show\" [ref]")
}

// Each read is its session's first, so it has to learn for itself.
func TestAPartialReadLearnsTheFieldsOutsideIt(t *testing.T) {
	secrets := []string{"beside-pw-1", "undisplayed-pw-2", "closed-pw-3", "framed-pw-4", "unseen-frame-pw-5", "named-a1b2c3-6", "carried-a1b2c3-7"}
	echo := strings.Join(secrets, " ")
	origin := browsertest.Serve(t, map[string]string{
		"/": `<input type=password value=beside-pw-1><div hidden><input type=password value=undisplayed-pw-2></div>
			<p><template shadowrootmode=closed><input type=password value=closed-pw-3></template></p>
			<textarea name=client_secret>named-a1b2c3-6</textarea><input type=hidden name=password value=carried-a1b2c3-7>
			<iframe src="http://other.test:{{port}}/framed"></iframe><iframe hidden src=/unseen></iframe>
			<button id=echo onclick="this.append(' again')">Echo ` + echo + `</button>`,
		"/framed": `<input type=password value=framed-pw-4><p id=inner>Echo ` + echo,
		"/unseen": `<input type=password value=unseen-frame-pw-5>`,
	})
	for _, read := range []struct {
		tool  string
		given args
	}{
		{"browser_snapshot", args{"target": "#echo"}},
		{"browser_snapshot", args{"target": "#inner"}},
		{"browser_snapshot", args{"find": "echo", "diff": true}},
		{"browser_click", args{"ref": "#echo", "observe": true}},
		{"site_text", args{"selector": "#echo"}},
		{"site_text", args{"selector": "#inner"}},
		{"site_snapshot", nil},
	} {
		p := openURL(t, origin)
		result := p.Do(read.tool, read.given)
		sitetest.Has(t, result.Text, "Echo «redacted» «redacted»")
		sitetest.Lacks(t, result.Text+string(result.JSON), secrets...)
		p.Close()
	}
}

func TestTheOverflowFileLosesACookie(t *testing.T) {
	const cookie = "c00k1e-9f8e7d6c5b4a39281706"
	p := openURL(t, browsertest.ServeHandler(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "session", Value: cookie, HttpOnly: true})
		browsertest.Files(map[string]string{"/": table(200) + "<p>You are " + cookie}).ServeHTTP(w, r)
	})))
	sitetest.Has(t, readFile(t, p.Do("browser_snapshot", nil).String("snapshotPath")), "You are «redacted»")
}

// No read of the page could learn it: the field has gone, and the replies are not snapshots.
func TestAPasswordThatTheUserTypesIsLearned(t *testing.T) {
	const password = "administrator-77"
	p := openURL(t, browsertest.Serve(t, map[string]string{
		"/": `<iframe src="http://other.test:{{port}}/form"></iframe><p id=echo></p>
			<script>onmessage = ({ data }) => { console.log(data); echo.textContent = "administration by " + data }</script>`,
		"/form": `<input id=field type=password><script>onmessage = () => {
			for (const key of "` + password + `") { field.value += key; field.dispatchEvent(new InputEvent("input")) }
			const { value } = field; field.remove(); parent.postMessage(value, "*") }</script>`,
	}))
	p.evaluate(`frames[0].postMessage("", "*")`)
	sitetest.Eventually(t, "the page repeats it", func() bool { return p.evaluate(`echo.textContent !== ""`) == true })
	p.snapshot(nil) // a round trip to the frame's process, whose report is then in
	sitetest.Has(t, p.Do("browser_run_code", args{"code": `return page.innerText("#echo")`}).Text, "administration by «redacted»")
	sitetest.Lacks(t, p.Do("browser_console", nil).Text, password)
}
