package seeing

import (
	"strings"
	"testing"

	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/sitetest"
)

// evaluate runs an expression in the page's own world.
func (p tab) evaluate(expression string) any {
	p.T.Helper()
	var acted struct{ Results []struct{ Value any } }
	p.Do("site_act", args{"steps": []args{{"op": "eval", "expression": expression}}}).Decode(&acted)
	return acted.Results[0].Value
}

func TestARefStaysWithItsElement(t *testing.T) {
	p := open(t, `<div id=row><button>A</button><button id=b>B</button></div><p id=log></p>
		<script>onclick = (event) => { log.textContent = "Pressed " + event.target.textContent }</script>`)
	first := p.snapshot(nil)
	b := refOf(t, first, `"B"`)
	p.evaluate(`row.insertAdjacentHTML("afterbegin", "<button>New</button>"), b.textContent = "Renamed"`)
	second := p.snapshot(nil)
	if refOf(t, second, "Renamed") != b || strings.Contains(first, "="+refOf(t, second, "New")+"]") {
		t.Errorf("refs moved from\n%s\nto\n%s", first, second)
	}
	p.Do("browser_click", args{"ref": b})
	sitetest.Has(t, p.snapshot(nil), "Pressed Renamed", "[ref="+b+"] [focused]")

	p.evaluate(`b.replaceWith(b.cloneNode(true))`)
	sitetest.Has(t, p.Fail("browser_snapshot", p.With(args{"target": b}), fault.StaleRef).Text, "button", "removed")
	p.Do("browser_navigate", args{"type": "reload"})
	sitetest.Lacks(t, p.snapshot(nil), "="+b+"]", "="+refOf(t, first, `"A"`)+"]")
	p.Refuse("browser_snapshot", args{"target": refOf(t, first, `"A"`)}, fault.StaleRef)
}

func TestRefsInFramesAndShadowRootsTakeInput(t *testing.T) {
	p := openURL(t, browsertest.Serve(t, map[string]string{
		"/": `<iframe src="http://other.test:{{port}}/inner"></iframe>`,
		"/inner": `<p><template shadowrootmode=closed><input aria-label=Closed></template></p><p><template shadowrootmode=open><input aria-label=Open></template></p>
			<div id=heard>Listener</div><script>heard.addEventListener("click", () => heard.append(" heard"))</script>`,
	}))
	first := p.snapshot(nil)
	p.Do("browser_fill", args{"ref": refOf(t, first, "Closed"), "text": "one"})
	p.Do("browser_fill", args{"ref": refOf(t, first, "Open"), "text": "two"})
	p.Do("browser_click", args{"ref": refOf(t, first, "Listener")})
	sitetest.Has(t, p.snapshot(nil), "]: one", "]: two", "]: Listener heard")
}

func TestListenersAndRootsThatComeLater(t *testing.T) {
	p := open(t, `<div id=late>Late</div><div id=host></div>`)
	same(t, p.snapshot(nil), "- text: Late")
	p.evaluate(`late.onclick = () => {}, host.attachShadow({ mode: "closed" }).innerHTML = "<button>Inside</button>"`)
	same(t, p.snapshot(nil), "- generic [clickable] [ref]: Late\n- button \"Inside\" [ref]")
	p.evaluate(`late.onclick = null`)
	same(t, p.snapshot(nil), "- text: Late\n- button \"Inside\" [ref]")
}

func TestDiff(t *testing.T) {
	p := open(t, `<h1>Cart</h1><ul aria-label=Items><li id=tea>Tea<li>Jam</ul><input type=checkbox id=gift aria-label=Gift>`)
	sitetest.Has(t, p.Do("browser_snapshot", args{"diff": true}).Text, "no earlier snapshot", `heading "Cart"`)
	sitetest.Has(t, p.Do("browser_snapshot", args{"diff": true}).Text, "(no changes)")
	p.evaluate(`tea.parentNode.append(tea), gift.checked = true, gift.focus()`)
	changes := p.snapshot(args{"diff": true})
	sitetest.Has(t, changes, "  - list \"Items\"\n", "\n+   - listitem: ", "-   - listitem: ", `- - checkbox "Gift" [ref=`, `+ - checkbox "Gift" [checked]`)
	sitetest.Lacks(t, changes, "Cart")
}

func TestInteractiveAndFind(t *testing.T) {
	p := open(t, `<main><h1>Title</h1><p>Prose <a href=/a>Read</a></p><div style="cursor: pointer"><h2>Card</h2><p>More</p></div>
		<dialog open><p>Sure?</p><button>Yes</button></dialog></main>`)
	same(t, p.snapshot(args{"interactive": true}), `
- link "Read" [ref]
- generic [clickable] [ref]
  - heading "Card" [level=2]
  - text: More
- dialog [ref]
  - button "Yes" [ref]
`)
	same(t, p.snapshot(args{"find": "/^(yes|read)$/", "interactive": true}), "- link \"Read\" [ref]\n- dialog [ref]\n  - button \"Yes\" [ref]")
	same(t, p.snapshot(args{"find": `link "read"`}), "- main [ref]\n  - link \"Read\" [ref]")
	sitetest.Has(t, p.Do("browser_snapshot", args{"find": "absent"}).Text, "(no line matches)")
}

func TestControlsComeWithSelectors(t *testing.T) {
	p := openURL(t, browsertest.Serve(t, map[string]string{
		"/": `<title>Shop</title><button data-testid=buy disabled>Buy</button><button hidden>Gone</button>
			<input name=secret type=password value=hunter2hunter2 aria-label=Key><input type=checkbox name=gift aria-label=Gift checked>
			<iframe id=pay src="http://other.test:{{port}}/pay" style="position: absolute; left: 100px; top: 200px; border: 5px solid"></iframe>`,
		"/pay": `<body style="margin: 10px"><p style="margin: 0"><template shadowrootmode=closed><a href=/go style="display: block">Go</a></template></p>`,
	}))
	var listed struct {
		Snapshot struct {
			Total, Returned int
			Truncated       bool
			Items           []struct {
				Selector, Ref, Frame string
				Box                  struct{ X, Y int }
			}
		}
	}
	result := p.Call("site_snapshot", nil)
	result.Decode(&listed)
	sitetest.Has(t, result.Text, "1. button «Buy» [disabled] → ", `data-testid`, "2. input[password] «Key» = \"«redacted»\"", "«Gift» [checked]", "4. a «Go» → ")
	sitetest.Lacks(t, string(result.JSON), "hunter2", "Gone")
	for _, item := range listed.Snapshot.Items {
		sitetest.Has(t, p.snapshot(args{"target": item.Selector}), "[ref="+item.Ref+"]")
	}
	if last := listed.Snapshot.Items[3]; last.Box.X != 115 || last.Box.Y != 215 || !strings.Contains(last.Frame, ">>>") {
		t.Errorf("the link in the frame is %+v", last)
	}
	p.Call("site_snapshot", args{"limit": 1}).Decode(&listed)
	if got := listed.Snapshot; got.Total != 4 || got.Returned != 1 || !got.Truncated {
		t.Errorf("with a limit of 1: %+v", got)
	}
}
