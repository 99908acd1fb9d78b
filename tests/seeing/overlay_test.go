package seeing

import (
	"bytes"
	"image/png"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/sitetest"
)

// openPickable serves a page whose policy allows no style and no markup from scripts but its own files.
func openPickable(t *testing.T) tab {
	t.Helper()
	files := browsertest.Files(map[string]string{
		"/": `<!doctype html><link rel=stylesheet href=/page.css><button id=save>Save</button><p id=log></p>
			<iframe src="http://other.test:{{port}}/inner"></iframe><script src=/page.js></script>`,
		"/inner": `<!doctype html><link rel=stylesheet href=/page.css><button id=pay disabled>Pay</button>`,
		"/page.css": `button { position: fixed; left: 20px; top: 60px; width: 100px; height: 40px }
			iframe { position: fixed; left: 300px; top: 200px; border: 0 } :not(:defined) { display: none }`,
		// Chrome may send a new page a mouse move of its own, over the background.
		"/page.js": `const counts = ({ isTrusted, type, target }) => isTrusted && (type !== "mousemove" || target !== document.documentElement);
			for (const type of ["mousemove", "mousedown", "click", "keydown"])
			document.addEventListener(type, (event) => counts(event) && log.append(type + ":" + event.target.id + " "))`,
	})
	return openURL(t, browsertest.ServeHandler(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'self'; frame-src *; require-trusted-types-for 'script'; trusted-types 'none'")
		files.ServeHTTP(w, r)
	})))
}

// isBlueAt reports whether a screenshot has the overlays' colour at a point.
func (p tab) isBlueAt(x, y int) bool {
	p.T.Helper()
	shot, err := png.Decode(bytes.NewReader([]byte(readFile(p.T, p.Call("site_shot", nil).String("file")))))
	if err != nil {
		p.T.Fatal(err)
	}
	r, _, b, _ := shot.At(x, y).RGBA()
	return r>>8 == 0x25 && b>>8 == 0xeb
}

func TestTheCursorIsDrawnAndTakesNoClick(t *testing.T) {
	p := openPickable(t)
	before := p.snapshot(nil)
	p.Call("site_cursor", args{"x": 50, "y": 70})
	if !p.isBlueAt(53, 82) {
		t.Error("no cursor is drawn")
	}
	p.Call("site_cursor", args{"x": 53, "y": 82, "click": true})
	sitetest.Has(t, p.snapshot(nil), "mousemove:save mousedown:save click:save")
	p.evaluate(`log.replaceChildren(), save.blur()`)
	if after := p.snapshot(nil); after != before {
		t.Errorf("the snapshot was\n%s\nand has become\n%s", before, after)
	}
	p.Fail("site_text", args{"selector": "sitehand-overlay"}, fault.ElementNotFound)
	bundle := p.Call("site_capture", args{"settleMs": 0}).String("dir")
	sitetest.Lacks(t, readFile(t, filepath.Join(bundle, "dom.html"))+readFile(t, filepath.Join(bundle, "dom.json")), "sitehand-overlay")
	p.Fail("site_cursor", args{"x": 5000, "y": 1}, fault.InvalidArgument)
}

func (p tab) startPick(x, y, left int) sitetest.Pending {
	p.T.Helper()
	waiting := p.Send("site_pick", nil)
	p.pointAt(x, y, left)
	return waiting
}

// pointAt returns once the picker outlines the point, whose element starts at left.
func (p tab) pointAt(x, y, left int) {
	p.T.Helper()
	sitetest.Eventually(p.T, "the picker outlines the element", func() bool {
		x ^= 1 // only a move is reported
		p.Call("site_cursor", args{"x": x, "y": y})
		return p.isBlueAt(left-1, y)
	})
}

func (p tab) press(keys ...string) {
	p.T.Helper()
	for _, key := range keys {
		p.Do("browser_press", args{"key": key})
	}
}

func TestPickingWithANote(t *testing.T) {
	p := openPickable(t)
	waiting := p.startPick(40, 80, 20)
	sitetest.Lacks(t, p.snapshot(nil), "Esc")
	p.Call("site_cursor", args{"x": 50, "y": 80, "click": true})
	p.press("x", "Escape")
	p.Call("site_cursor", args{"x": 50, "y": 80, "click": true})
	p.press("a", "Shift+Enter", "b", "Enter")
	picked := waiting.Wait()
	sitetest.Has(t, string(picked.JSON), `"selector":"#save"`, `"note":"a\nb"`, `"text":"Save"`, `"rect":{"x":20,"y":60,"w":100,"h":40}`)
	sitetest.Has(t, picked.Text, "selector: #save", `note: "a\nb"`)
	sitetest.Lacks(t, p.snapshot(nil), "mousedown", "click", "keydown")

	p.Call("site_cursor", args{"x": 50, "y": 80, "click": true})
	sitetest.Has(t, p.snapshot(nil), "click:save")
	sitetest.Has(t, p.Call("site_pick", args{"action": "last"}).Text, "#save")
	if log := readFile(t, filepath.Join(p.Workspace, "captures", "picks.jsonl")); strings.Count(log, "\n") != 1 || !strings.Contains(log, "#save") {
		t.Errorf("picks.jsonl holds %s", log)
	}
}

func TestPickingInAFrameAfterAReload(t *testing.T) {
	p := openPickable(t)
	waiting := p.startPick(340, 280, 320)
	p.Do("browser_navigate", args{"type": "reload"})
	sitetest.Eventually(t, "the picker is armed again", func() bool {
		const isArmed = `return page.frames()[1].evaluate(() => !!document.querySelector("sitehand-overlay"))`
		return p.Do("browser_run_code", args{"code": isArmed}).Text == "true"
	})
	p.pointAt(340, 280, 320)
	p.Call("site_cursor", args{"x": 340, "y": 280, "click": true})
	sitetest.Eventually(t, "the note box opens", func() bool { return p.evaluate(`document.activeElement.localName`) == "sitehand-overlay" })
	p.press("Enter")
	sitetest.Has(t, string(waiting.Wait().JSON), ` >>> #pay"`, `"rect":{"x":320,"y":260,`)
}

func TestAnOutlineDoesNotStayBehindWhenThePointerEntersAFrame(t *testing.T) {
	p := openPickable(t)
	p.evaluate(`document.querySelector("iframe").style.cssText = "margin: -10px; padding: 10px"`)
	waiting := p.startPick(40, 80, 20)
	p.Call("site_cursor", args{"x": 295, "y": 250})
	p.pointAt(340, 280, 320)
	sitetest.Eventually(t, "the frame is not outlined", func() bool { return !p.isBlueAt(289, 250) })

	// A jump into a cross-site frame is told to the document around it only for a real mouse.
	p.evaluate(`new Promise((loaded) => Object.assign(document.querySelector("iframe"), {src: "/inner", onload: () => loaded(0)}))`)
	p.pointAt(40, 80, 20)
	p.pointAt(340, 280, 320)
	sitetest.Eventually(t, "the button is no longer outlined", func() bool { return !p.isBlueAt(19, 80) })
	p.press("Escape")
	waiting.Wait()
}

func TestAPickThatComesToNothing(t *testing.T) {
	p := openPickable(t)
	p.Fail("site_pick", args{"timeoutMs": 50}, fault.Timeout)
	sitetest.Eventually(t, "the picker has left the document", func() bool { return p.evaluate(`document.documentElement.children.length`) == 2.0 })
	waiting := p.startPick(40, 80, 20)
	p.press("Escape")
	if got := waiting.Wait(); got.Code != fault.Denied {
		t.Errorf("Escape gave %s", got.Text)
	}
	sitetest.Has(t, p.Call("site_pick", args{"action": "list"}).Text, "picked nothing")
}
