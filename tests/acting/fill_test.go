package acting

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/sitetest"
)

func TestFillEveryKindOfField(t *testing.T) {
	p := open(t, `<input id=text value=old><textarea id=area>old</textarea><input id=number type=number value=1>
	<input id=email type=email value="a@b.test"><input id=date type=date><input id=time type=time><input id=color type=color>
	<input id=range type=range><select id=size><option value=s>Small<option value=l>Large</select>
	<p style="position:relative"><input id=hinted><span style="position:absolute;inset:0">A hint on top</span></p>
	<label id=label>Name <input id=named></label><div id=rich contenteditable><p>old <b>text</b></p></div>
	<script>addEventListener("input", (e) => note(e.target.id))</script>`)
	for _, test := range []struct{ ref, text, read, want string }{
		{"#text", "東京都1-2-3 한글 😀", "text.value", ""},
		{"#area", "two\nlines", "area.value", ""},
		{"#number", "12.5", "number.value", ""},
		{"#email", "c@d.test", "email.value", ""},
		{"#date", "2030-12-31", "date.value", ""},
		{"#time", "13:45", "time.value", ""},
		{"#color", "#FF8800", "color.value", "#ff8800"},
		{"#range", "70", "range.value", ""},
		{"#size", "Large", "size.value", "l"},
		{"#hinted", "tea", "hinted.value", ""},
		{"#label", "Ada", "named.value", ""},
		{"#rich", "new text", "rich.innerText.trim()", ""},
		{"#text", "", "text.value", ""},
	} {
		p.fill(test.ref, test.text)
		if test.want == "" {
			test.want = test.text
		}
		var got string
		if err := json.Unmarshal([]byte(p.eval(test.read)), &got); err != nil || got != test.want {
			t.Errorf("%s is %q, want %q", test.read, got, test.want)
		}
		p.expect("[...new Set(log.splice(0))].join()", `"`+strings.Split(test.read, ".")[0]+`"`)
	}
}

func TestFillOfManyLines(t *testing.T) {
	p := open(t, `<textarea id=area oninput="note(event.isTrusted && value.length)">old</textarea><div id=rich contenteditable>old</div>`)
	lines := strings.Repeat("word\n", 4000)
	for _, text := range []string{lines, lines + "😀"} {
		if reply := p.fill("#area", text).Text; reply != "Filled: ok" {
			t.Error(reply)
		}
	}
	p.expect("log", "[20000,20002]")
	p.Refuse("browser_fill", args{"ref": "#rich", "text": lines}, fault.Limit, "2000 lines")
	p.expect("rich.textContent", `"old"`)
}

func TestFillReachesAControlledInputsModel(t *testing.T) {
	// As React does, this takes a change only from an input event that its own setter did not cause.
	p := open(t, `<input id=q><script>
	let model = "", tracked = ""; const native = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value");
	Object.defineProperty(q, "value", {get: native.get, set(v) { tracked = v; native.set.call(this, v) }});
	q.oninput = (e) => { if (e.isTrusted && q.value !== tracked) model = q.value; q.value = model }</script>`)
	p.fill("#q", "ab")
	p.expect("model", `"ab"`)
	p.fill("#q", "")
	p.expect("model", `""`)
}

func TestFillReachesAnEditorsModel(t *testing.T) {
	p := open(t, `<div id=e contenteditable>old</div><script>
	let model = "old"; const draw = () => { if (e.textContent !== model) e.textContent = model };
	e.onbeforeinput = (event) => { event.preventDefault(); if (event.isTrusted) model = event.data; requestAnimationFrame(draw) };
	new MutationObserver(draw).observe(e, {subtree: true, childList: true, characterData: true})</script>`)
	p.fill("#e", "new")
	p.expect("model", `"new"`)
}

func TestFillInShadowRootsAndFrames(t *testing.T) {
	p := open(t, `<div id=a></div><div id=b></div><iframe src="http://a.test:{{port}}/inner"></iframe><script>
	a.attachShadow({mode: "open"}).innerHTML = '<input id=open oninput="note(value)">';
	b.attachShadow({mode: "closed"}).innerHTML = '<input id=closed oninput="note(value)">'</script>`,
		"/inner", `<input id=framed oninput="note(value)">`)
	p.fill("#open", "one")
	p.fill("#closed", "two")
	p.fill("#framed", "three")
	p.await("log.join()", `"one,two,three"`)
	p.fill("#open", "four")
	p.await("log.join()", `"one,two,three,four"`)
}

func TestFillRefusesAndTouchesNothing(t *testing.T) {
	for name, test := range map[string]struct{ html, text, says string }{
		"no field":           {`<p id=f>Text</p>`, "x", "is not an <input>"},
		"read-only":          {`<input id=f readonly>`, "x", "read-only"},
		"disabled":           {`<input id=f disabled>`, "x", "disabled"},
		"too long":           {`<input id=f maxlength=3>`, "abcd", "at most 3"},
		"no number":          {`<input id=f type=number>`, "many", "numbers only"},
		"no date":            {`<input id=f type=date>`, "31/12/2030", "2030-12-31"},
		"off the scale":      {`<input id=f type=range max=10>`, "11", "0 to 10"},
		"no option":          {`<select id=f><option>Small</select>`, "Huge", `["Small"]`},
		"a checkbox":         {`<input id=f type=checkbox>`, "true", "Click it"},
		"covered":            {`<input id=f><div id=veil style="position:fixed;inset:0"></div>`, "x", "covered by <div#veil>"},
		"in a covered frame": {`<iframe srcdoc="<input id=f>"></iframe><div id=veil style="position:fixed;inset:0"></div>`, "x", "covered by <div#veil>"},
		"focus stolen":       {`<input id=f onfocus="other.focus()">`, "x", "focus"},
	} {
		t.Run(name, func(t *testing.T) {
			p := open(t, `<input id=other autofocus><script>addEventListener("input", () => note("touched"))</script>`+test.html)
			p.Refuse("browser_fill", args{"ref": "#f", "text": test.text}, fault.NotActionable, test.says)
			p.expect("log.length", "0")
		})
	}
}

func TestFillReadsTheValueBack(t *testing.T) {
	p := open(t, `<input id=digits oninput="value = value.replace(/\D/g, '')"><input id=phone oninput="value = value.replace(/(...)(.*)/, '($1) $2')">
	<div id=stubborn contenteditable oninput="requestAnimationFrame(() => textContent = 'mine')">mine</div>
	<input id=secret type=password oninput="value = value.slice(0, 12)">`)
	p.Refuse("browser_fill", args{"ref": "#digits", "text": "12ab"}, fault.NotActionable, `holds "12"`)
	p.Refuse("browser_fill", args{"ref": "#digits", "text": "1.5"}, fault.NotActionable, `holds "15"`)
	p.Refuse("browser_fill", args{"ref": "#stubborn", "text": "yours"}, fault.NotActionable, `holds "mine"`)
	p.says(p.fill("#phone", "5551234"), `"(555) 1234"`)
	p.Refuse("browser_fill", args{"ref": "#secret", "text": "correct-horse-battery"}, fault.NotActionable, "holds «redacted»")
}

func TestFillAndSubmit(t *testing.T) {
	p := open(t, `<form action=/found><input name=q></form>`, "/found", `<title>Found</title>`)
	p.says(p.Do("browser_fill", args{"ref": "input", "text": "tea", "submit": true}), "Navigated to "+p.Origin+"/found?q=tea — Found")
}

func TestPressUsesPlaywrightsNames(t *testing.T) {
	p := open(t, `<input id=i value=abc><input id=next><script>i.focus();
	addEventListener("keydown", (e) => note([e.isTrusted && e.key, e.code, e.keyCode, +e.ctrlKey].join(" ")))</script>`)
	for _, key := range []string{"ControlOrMeta+a", "Shift+KeyX", "+", "é", "Space", "Digit1", "ArrowLeft", "Backspace"} {
		p.Do("browser_press", args{"key": key})
	}
	p.expect("i.value", `"X+é1"`)
	p.expect("log.at(-2)", `"ArrowLeft ArrowLeft 37 0"`)
	p.Do("browser_press", args{"key": "tab"})
	p.expect("log.length = 0, document.activeElement.id", `"next"`)
	for _, key := range []string{"Control+Nope", "", "hello", "Shift+"} {
		p.Refuse("browser_press", args{"key": key}, fault.InvalidArgument, "Unknown key")
	}
	p.expect("log.length", "0")
}

func TestCheckAndSelect(t *testing.T) {
	p := open(t, `<input id=c type=checkbox><input id=stuck type=checkbox onclick="return false">
	<input id=redrawn type=checkbox onclick="outerHTML = outerHTML">
	<select id=s multiple><option>a<option>b<option>c</select>`)
	p.steps(args{"op": "check", "selector": "#c"}, args{"op": "check", "selector": "#c"}, args{"op": "select", "selector": "#s", "value": []string{"a", "c"}})
	p.expect("[c.checked, s.selectedOptions.length]", "[true,2]")
	p.steps(args{"op": "check", "selector": "#c", "checked": false})
	p.expect("c.checked", "false")
	p.Refuse("site_act", args{"steps": []args{{"op": "check", "selector": "#stuck"}}}, fault.NotActionable, "did not change")
	p.Refuse("site_act", args{"steps": []args{{"op": "check", "selector": "#redrawn"}}}, fault.NotActionable, "did not change")
}

func TestUpload(t *testing.T) {
	p := open(t, `<input id=f type=file hidden onchange="note(files[0].name + ' ' + files[0].size)">
	<button id=b onclick="const i = f.cloneNode(); i.click()">Attach</button>`)
	small, large := p.WriteFile("a b.txt", strings.Repeat("x", 1024)), p.WriteFile("large.bin", strings.Repeat("x", 60<<20))
	uploaded := p.steps(args{"op": "upload", "selector": "#f", "files": []string{small}}, args{"op": "upload", "selector": "#b", "files": []string{"large.bin"}})
	sitetest.Lacks(t, uploaded.Text, "file chooser")
	p.await("log.join()", `"a b.txt 1024,large.bin 62914560"`)
	p.says(p.click("#b"), "file chooser")
	upload := func(files ...string) args {
		return args{"steps": []args{{"op": "upload", "selector": "#f", "files": files}}}
	}
	p.Refuse("site_act", upload(small, large), fault.NotActionable, "takes one file")
	p.Refuse("site_act", upload("absent.txt"), fault.InvalidArgument, "absent.txt")
	p.Refuse("site_act", upload("../outside.txt"), fault.Denied, "outside the workspace")
	p.Refuse("site_act", upload(slices.Repeat([]string{small}, 1001)...), fault.Limit, "1000 files")
}
