package acting

import (
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/internal/fault"
)

func TestSubmitGoesToTheFieldAfterTheFocusHasMoved(t *testing.T) {
	p := open(t, `<form onsubmit="note('sent'); return false"><input id=code oninput="cancel.focus()"></form>
	<button id=cancel onclick="note('cancelled')">Cancel</button><input id=last oninput="disabled = true; cancel.focus()">`)
	p.Do("browser_fill", args{"ref": "#code", "text": "123456", "submit": true})
	p.expect("log.splice(0).join()", `"sent"`)
	p.says(p.Do("browser_fill", args{"ref": "#last", "text": "7", "submit": true}), "Enter was not pressed")
	p.expect("log.join()", `""`)
}

func TestAFieldThatNavigatesOnChangeIsNoFailure(t *testing.T) {
	for name, test := range map[string]struct{ html, text string }{
		"date":   {`<input id=f name=q type=date onchange="form.submit()">`, "2030-12-31"},
		"select": {`<select id=f name=q onchange="form.submit()"><option>a<option>b</select>`, "b"},
		"text":   {`<input id=f name=q oninput="form.submit()">`, "c"},
	} {
		t.Run(name, func(t *testing.T) {
			p := open(t, `<form action=/found>`+test.html+`</form>`, "/found", `<title>Found</title>`)
			p.says(p.steps(args{"op": "fill", "selector": "#f", "value": test.text}), `value="`+test.text+`"`, "/found?q="+test.text+" — Found")
		})
	}
}

func TestASliderThatIsRedrawnOrAsksIsNoFailure(t *testing.T) {
	p := open(t, `<input id=f type=range onchange="note(value); this.replaceWith(this.cloneNode())">
	<input id=asks type=range onchange="confirm('Sure?')">`)
	p.fill("#f", "70")
	p.expect("log.join()", `"70"`)
	p.says(p.fill("#asks", "70"), `confirm dialog "Sure?"`)
}

func TestFieldsBehindAModalAreLeftAlone(t *testing.T) {
	p := open(t, `<select id=s><option>a<option>b</select><input id=r type=range>
	<dialog id=d><select id=own><option>a<option>b</select></dialog><script>d.showModal()</script>`)
	p.Refuse("browser_fill", args{"ref": "#s", "text": "b"}, fault.NotActionable, "behind the modal")
	p.Refuse("browser_fill", args{"ref": "#r", "text": "7"}, fault.NotActionable, "behind the modal")
	p.fill("#own", "b")
	p.expect("[s.value, r.value, own.value]", `["a","50","b"]`)
}

func TestSelectTakesOneValueForOneChoice(t *testing.T) {
	p := open(t, `<select id=s><option>a<option>b<option>c</select>`)
	p.Refuse("site_act", args{"steps": []args{{"op": "select", "selector": "#s"}}}, fault.NotActionable, "takes one value, not 0")
	p.Refuse("site_act", args{"steps": []args{{"op": "select", "selector": "#s", "value": []string{"b", "c"}}}}, fault.NotActionable, "not 2")
	p.expect("s.value", `"a"`)
}

func TestTypeFailsIfItsClickLeavesForASlowServer(t *testing.T) {
	site := http.NewServeMux()
	site.Handle("/", browsertest.Files(map[string]string{"/": `<input onclick="location = '/slow'">`}))
	site.HandleFunc("/slow", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	p := openHandler(t, site)
	p.Refuse("site_act", args{"steps": []args{{"op": "type", "selector": "input", "value": "tea"}}}, fault.NotActionable, "nothing was typed")
	p.Do("browser_close", nil)
}

func TestAChoiceIsReportedThoughItsDocumentCannotAnswer(t *testing.T) {
	const options = `<option>a<option value=b>Bee</select>`
	p := open(t, `<iframe src=/inner></iframe><select id=asks onchange="confirm('Sure?')">`+options,
		"/inner", `<select id=leaves onchange="frameElement.remove()">`+options)
	p.says(p.steps(args{"op": "select", "selector": "#leaves", "value": "Bee"}), `value="b"`)
	p.says(p.steps(args{"op": "select", "selector": "#asks", "value": "Bee"}), `value="b"`, "Sure?")
}

func TestAPasswordThatIsPressedKeyByKeyIsASecret(t *testing.T) {
	const field = `<input id=p type=password oninput="note(value)">`
	p := open(t, `<input id=plain oninput="note(value)">`+strings.Replace(field, "id=p", "id=top", 1)+
		`<iframe src="http://a.test:{{port}}/inner"></iframe>`, "/inner", field)
	for _, test := range []struct{ selector, text, shown string }{
		{"#top", "k9!tea#Z", "«redacted»"}, {"#p", "w4?pot&Q", "«redacted»"}, {"#plain", "m2!cup#X", "m2!cup#X"},
	} {
		p.click(test.selector)
		for _, key := range test.text {
			p.Do("browser_press", args{"key": string(key)})
		}
		p.await("log.length", strconv.Itoa(len(test.text)))
		p.expect("log.splice(0).at(-1)", `"`+test.shown+`"`)
	}
}

func TestPressReportsWhatTheLastKeyUpSetsOff(t *testing.T) {
	p := open(t, `<script>onkeyup = (e) => e.key === "Control" && setTimeout(() => alert("Let go"));
	addEventListener("keyup", (e) => { if (e.key === "x") { e.stopImmediatePropagation(); setTimeout(() => location = "/next") } }, true)</script>`,
		"/next", `<title>Next</title>`)
	p.says(p.Do("browser_press", args{"key": "Control+k"}), `alert dialog "Let go"`)
	p.Do("browser_dialog", args{"accept": true})
	p.says(p.Do("browser_press", args{"key": "x"}), "/next — Next")
}
