package seeing

import (
	"strings"
	"testing"

	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/internal/sitetest"
)

const clickables = `<div style="cursor: pointer">Pointer</div><div id=heard>Listener</div><div>Plain</div>
<p><template shadowrootmode=closed><input aria-label=Closed></template></p>
<script>heard.addEventListener("click", () => {})</script>`

func indented(text string, levels int) string {
	return strings.ReplaceAll(text, "\n", "\n"+strings.Repeat("  ", levels))
}

func TestEveryKindOfFrameIsReadByTheSameRules(t *testing.T) {
	otherPort := browsertest.Serve(t, map[string]string{"/": clickables})
	p := openURL(t, browsertest.Serve(t, map[string]string{
		"/": `<iframe title=Same src=/inner></iframe><iframe title=Port src="` + otherPort + `"></iframe>
			<iframe title=Sandboxed sandbox=allow-scripts src=/inner></iframe><iframe hidden src=/inner></iframe>
			<div><template shadowrootmode=closed><iframe title=Site src="http://other.test:{{port}}/middle"></iframe></template></div>`,
		"/middle": `<iframe title=Back src="http://127.0.0.1:{{port}}/inner"></iframe>`,
		"/inner":  clickables,
	}))
	inner := `
- generic [clickable] [ref]: Pointer
- generic [clickable] [ref]: Listener
- text: Plain
- textbox "Closed" [ref]`
	first := p.snapshot(nil)
	same(t, first, `
- iframe "Same" [ref]`+indented(inner, 1)+`
- iframe "Port" [ref]`+indented(inner, 1)+`
- iframe "Sandboxed" [ref]`+indented(inner, 1)+`
- iframe "Site" [ref]
  - iframe "Back" [ref]`+indented(inner, 2))
	if again := p.snapshot(nil); again != first {
		t.Errorf("a second snapshot differs:\n%s", again)
	}
	same(t, p.snapshot(args{"target": refOf(t, first, `"Back"`)}), `- iframe "Back" [ref]`+indented(inner, 1))
	if text := p.Call("site_text", nil).String("text"); strings.Count(text, "Pointer\nListener\nPlain") != 4 {
		t.Errorf("the text is %q", text)
	}
}

func TestUnreadableFramesAreMarkedAndHoldNothingUp(t *testing.T) {
	p := openURL(t, browsertest.Serve(t, map[string]string{
		"/": `<iframe title=Stuck src="http://stuck.test:{{port}}/stuck"></iframe><iframe title=Gone src="http://127.0.0.1:1/"></iframe>
			<button>Fine</button><script>onload = () => frames[0].postMessage("", "*");
			onmessage = () => document.body.append("Spinning")</script>`,
		"/stuck": `<script>onmessage = () => { parent.postMessage("", "*"); setTimeout(() => { for (;;); }, 50) }</script>`,
	}))
	var snapshot string
	sitetest.Eventually(t, "the frame is stuck", func() bool {
		snapshot = p.snapshot(nil)
		return strings.Contains(snapshot, "not responding")
	})
	sitetest.Has(t, snapshot, `iframe "Stuck" [unreadable]`, `iframe "Gone" [unreadable]`, `button "Fine"`)
}

func TestFramesWithoutScriptsOrHTML(t *testing.T) {
	p := openURL(t, browsertest.Serve(t, map[string]string{
		"/": `<iframe title=Locked sandbox srcdoc="<button>Inert</button>"></iframe><object title=Drawing data=/a.svg></object>
			<iframe title=Set src=/set></iframe><iframe title=Blank></iframe>`,
		"/a.svg": `<svg xmlns="http://www.w3.org/2000/svg"><defs><text>Unused</text></defs><a href="/b"><text y="20">Drawn</text></a></svg>`,
		"/set":   `<frameset><frame title=Old src=/old></frameset>`,
		"/old":   `<p>Framed`,
	}))
	same(t, p.snapshot(nil), `
- iframe "Locked" [ref]
  - button "Inert" [ref]
- iframe "Drawing" [ref]
  - link "Drawn" [ref]
- iframe "Set" [ref]
  - iframe "Old" [ref]
    - text: Framed
- iframe "Blank" [ref]
`)
	sitetest.Has(t, p.Call("site_text", nil).Text, "Inert", "Drawn", "Framed")
}

func TestShadowRootsAndSlots(t *testing.T) {
	p := open(t, `<input aria-label=Plain><div><template shadowrootmode=open><input aria-label=Open><slot name=a>Fallback</slot></template>Unslotted</div>
		<div><template shadowrootmode=closed>Before <slot></slot> after<input aria-label=Closed></template><b>slotted</b></div>
		<x-word id=word></x-word><video controls></video><script>word.attachShadow({ mode: "closed" }).append("Only text")</script>`)
	same(t, p.snapshot(nil), `
- textbox "Plain" [ref]
- textbox "Open" [ref]
- text: Fallback
- text: Before slotted after
- textbox "Closed" [ref]
- text: Only text
- video [ref]
`)
	sitetest.Has(t, p.Call("site_text", nil).String("text"), "Fallback\nBefore slotted after")
}

func TestContentThatIsNotLaidOutYet(t *testing.T) {
	p := open(t, `<div style="height: 20000px"></div><section style="content-visibility: auto"><h2>Far</h2><button>Below</button></section>
		<p style="content-visibility: auto">Bare text</p><p style="content-visibility: hidden">Skipped</p>`)
	same(t, p.snapshot(nil), `
- heading "Far" [level=2]
- button "Below" [ref]
- text: Bare text
`)
	if text := p.Call("site_text", nil).String("text"); text != "Far\nBelow\nBare text" {
		t.Errorf("the text is %q", text)
	}
}

func TestListenersThatPassClicksOn(t *testing.T) {
	p := open(t, `<div id=app><ul id=menu><li>One<li>Two</ul><button>A</button><button>B</button></div><script>
		for (const each of [document.body, app, menu]) each.addEventListener("click", () => {})</script>`)
	same(t, p.snapshot(nil), `
- list
  - listitem [ref]: One
  - listitem [ref]: Two
- button "A" [ref]
- button "B" [ref]
`)
}

// The browser makes a script object for a listening element that has none, as one that no script refers to.
func TestListenersOnElementsThatNoScriptHolds(t *testing.T) {
	p := open(t, `<p><span onclick="1">Inline</span><p><a>Forgotten</a><script>
		document.querySelector("a").addEventListener("click", () => {});
		for (let i = 0; i < 200; i++) new Array(100_000).fill({});
	</script>`)
	same(t, p.snapshot(nil), `
- generic [clickable] [ref]: Inline
- generic [clickable] [ref]: Forgotten
`)
}

func TestClosedRootsThatHoldOnlyText(t *testing.T) {
	p := openURL(t, browsertest.Serve(t, map[string]string{
		"/": `<div><template shadowrootmode=closed>Drawn</template>Not drawn</div><button><span id=late></span></button>
			<iframe src="http://other.test:{{port}}/inner"></iframe><iframe src=/inner></iframe>
			<p><template shadowrootmode=closed><!-- never found --></template></p><script>document.body.append("")</script>`,
		"/inner": `<div><template shadowrootmode=closed><h1><template shadowrootmode=closed>Nested</template></h1></template></div>`,
	}))
	frame := "\n- iframe [ref]\n  - heading \"Nested\" [level=1]"
	sitetest.Has(t, p.Do("site_text", nil).String("text"), "Drawn", "Nested")
	same(t, p.snapshot(nil), "- text: Drawn\n- button [ref]"+frame+frame)
	p.evaluate(`late.attachShadow({ mode: "closed" }).append("Late")`)
	same(t, p.snapshot(nil), "- text: Drawn\n- button \"Late\" [ref]"+frame+frame)
}
