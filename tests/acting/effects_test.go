package acting

import (
	"io"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/sitetest"
)

func TestClickWaitsForItsNavigation(t *testing.T) {
	site := http.NewServeMux()
	site.Handle("/", browsertest.Files(map[string]string{
		"/": `<a id=link href=/slow>Link</a><form method=post action=/slow><button id=post>Post</button></form>
		<button id=timer onclick="setTimeout(() => location = '/slow')">Timer</button><a id=hash href="#part">Hash</a>
		<a id=cross href="http://a.test:{{port}}/slow">Cross</a><a id=empty href=/empty>Empty</a><a id=lost href=/lost>Lost</a>
		<a id=script href="javascript:void 0">Script</a><a id=dead href="http://nowhere.invalid/">Dead</a>`,
	}))
	site.HandleFunc("/empty", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	site.HandleFunc("/slow", func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(300 * time.Millisecond)
		_, _ = io.WriteString(w, `<!doctype html><title>Arrived</title><button onclick="history.back()">Back</button>`)
	})
	p := openHandler(t, site)
	for _, ref := range []string{"#link", "#post", "#timer", "#cross"} {
		p.says(p.click(ref), "/slow — Arrived")
		p.says(p.click("button"), "Navigated to "+p.Origin+"/ ")
	}
	for _, ref := range []string{"#empty", "#script"} {
		if text := p.click(ref).Text; text != "Clicked: ok" {
			t.Errorf("%s: %s", ref, text)
		}
	}
	p.says(p.click("#hash"), "/#part")
	p.says(p.click("#lost"), "HTTP status 404")
	p.Do("browser_navigate", args{"type": "back"})
	p.says(p.click("#dead"), "did not load")
}

func TestDialogsAreReportedAndAnswered(t *testing.T) {
	p := open(t, `<button id=now onclick="note(prompt('Name?', 'anon'))">Now</button>
	<button id=soon onclick="setTimeout(() => note(confirm('Sure?')))">Soon</button>
	<button id=guard onclick="onbeforeunload = (e) => e.preventDefault()">Guard</button><a href=/alert>Leave</a>`,
		"/alert", `<script>alert("Welcome")</script><title>Greeted</title>`)
	p.says(p.click("#now"), `prompt dialog "Name?"`, "browser_dialog")
	p.Refuse("browser_click", args{"ref": "#soon"}, fault.DialogOpen, "Name?")
	p.Refuse("browser_press", args{"key": "a"}, fault.DialogOpen)
	p.Do("browser_dialog", args{"accept": true, "text": "Ada"})
	p.says(p.click("#soon"), `confirm dialog "Sure?"`)
	p.Do("browser_dialog", args{"accept": false})
	p.expect("log", `["Ada",false]`)
	p.Refuse("browser_dialog", args{"accept": true}, fault.InvalidArgument, "no dialog")

	p.click("#guard")
	p.says(p.click("a"), "beforeunload")
	p.Do("browser_dialog", args{"accept": false})
	p.expect("log.length", "2")
	p.Refuse("browser_navigate", args{"url": p.Origin + "/alert"}, fault.DialogOpen, "beforeunload")
	p.says(p.Do("browser_dialog", args{"accept": true}), "/alert", `alert dialog "Welcome"`)
	p.Do("browser_dialog", args{"accept": true})
	p.await("document.title", `"Greeted"`)
	p.says(p.Call("browser_open", args{"url": p.Origin + "/alert"}), "pageId: ", `alert dialog "Welcome"`)
}

func TestPopupsJoinTheSession(t *testing.T) {
	p := open(t, `<a href=/other target=_blank>Tab</a><button onclick="window.open('/popup', '', 'width=300')">Window</button>`,
		"/other", `<title>Other</title>`, "/popup", `<button onclick="opener.postMessage('done', '*'); window.close()">Done</button>`)
	popupOf := func(ref, path string) tab {
		result := p.click(ref)
		p.says(result, "A new page opened: "+p.Origin+path)
		return p.popupIn(result)
	}
	popupOf("a", "/other").await("document.title", `"Other"`)
	popup := popupOf("button", "/popup")
	replies := popup.click("button").Text
	sitetest.Eventually(t, "a reply says that the popup has closed", func() bool {
		replies += p.steps(args{"op": "eval", "expression": "0"}).Text
		return strings.Contains(replies, popup.ID+" has closed")
	})
	p.await("log.join()", `"done"`)
	p.says(p.Call("site_status", nil), "* [", "pageId: "+p.ID)
	popup.Refuse("browser_click", args{"ref": "button"}, fault.PageNotFound, p.ID)
}

func TestDownloadsAreSavedAndThePageSurvives(t *testing.T) {
	site := http.NewServeMux()
	site.Handle("/", browsertest.Files(map[string]string{"/": `<a id=link href=/file>File</a><a id=tab href=/file target=_blank>Tab</a>
	<button id=blob onclick="const a = document.createElement('a'); a.href = window.URL.createObjectURL(new Blob(['made here'])); a.download = 'made.txt'; a.click()">Blob</button>
	<script>var alive = true</script>`}))
	site.HandleFunc("/file", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", `attachment; filename="report.csv"`)
		_, _ = io.WriteString(w, "a,b")
	})
	p := openHandler(t, site)
	saved := func(reply, want string) {
		t.Helper()
		found := regexp.MustCompile(`bytes\) to (.+)`).FindStringSubmatch(reply)
		if found == nil {
			t.Fatalf("no download in %q", reply)
		}
		if got, err := os.ReadFile(found[1]); err != nil || string(got) != want || !strings.HasPrefix(found[1], p.Workspace) {
			t.Errorf("%s has %q (%v)", found[1], got, err)
		}
	}
	saved(p.click("#link").Text, "a,b")
	saved(p.click("#blob").Text, "made here")
	saved(p.click("#tab").Text, "a,b")
	saved(p.Do("browser_navigate", args{"url": p.Origin + "/file"}).Text, "a,b")
	p.expect("alive", "true")
}

func TestPageErrorsAndTheConsole(t *testing.T) {
	p := open(t, `<button onclick="console.debug('fine'); console.log('%s items', 3, {a: 1}); console.warn('a\uD83Db'); missing()">Go</button>`)
	p.says(p.click("button"), "Page error: ReferenceError: missing is not defined")
	p.says(p.Do("browser_console", nil), "[INFO] 3 items {a: 1}\n[WARNING] a\uFFFDb\n[ERROR] Uncaught ReferenceError")
	if text := p.Do("browser_console", args{"level": "error"}).Text; strings.Contains(text, "WARNING") {
		t.Errorf("a warning passed for an error:\n%s", text)
	}
	if text := p.Do("browser_console", args{"level": "debug", "limit": 1}).Text; strings.Contains(text, "\n") {
		t.Errorf("more than one line:\n%s", text)
	}
}

func TestObserveGivesChangesAndRequests(t *testing.T) {
	p := open(t, `<h1>Shop</h1><button onclick="setTimeout(async () => { await fetch('/api?token=abcdef0123456789'); out.textContent = 'In the cart' }, 100)">Add</button>
	<p id=out>Empty</p>`, "/api", "")
	result := p.Do("browser_click", args{"ref": "button", "observe": true})
	p.says(result, "GET "+p.Origin+"/api?token=", "→ 200", "In the cart")
	if strings.Contains(result.Text, "abcdef0123456789") {
		t.Errorf("the token shows:\n%s", result.Text)
	}
	p.says(p.Do("browser_press", args{"key": "Escape", "observe": true}), "Nothing on the page changed")
}

func TestStepsStopAtAFailureAndKeepResults(t *testing.T) {
	p := open(t, `<button onclick="note('hit'); setTimeout(() => late.style.opacity = 1, 200)">Go</button><p id=late style="opacity:0">Late</p>`)
	result := p.Fail("site_act", p.With(args{"steps": `[{"op":"click","selector":"button"},{"op":"wait","selector":"#late"},
		{"op":"wait","state":"settle","quietMs":50},{"op":"exists","selector":"#no"},{"op":"eval","expression":"missing"},{"op":"click","selector":"button"}]`}), fault.ScriptError)
	p.says(result, "step 5 (eval)", "✓ click", `✓ wait appeared="#late"`, "exists=false", "✗ eval")
	if results, _ := result.Fields["results"].([]any); len(results) != 5 {
		t.Errorf("results are %v", result.Fields["results"])
	}
	p.Refuse("site_act", args{"steps": "[\r\n{\"op\":\"back\"},\r\n]"}, fault.InvalidArgument, "line 3")
	for _, bad := range []args{{"op": "dance"}, {"op": "fill", "selector": "a", "text": "x"}, {"op": "press", "key": "Nope"}, {"op": "hover"}} {
		p.Refuse("site_act", args{"steps": []args{{"op": "click", "selector": "button"}, bad}}, fault.InvalidArgument, "step 2", "No step was run")
	}
	p.Refuse("site_act", args{"steps": []args{{"op": "wait", "selector": "#late", "state": "hidden", "timeoutMs": 1000}}}, fault.Timeout, "#late")
	p.expect("log.join()", `"hit"`)
}

func TestAnEndlessLoopIsStopped(t *testing.T) {
	start, spinning := make(chan struct{}), make(chan struct{})
	site := http.NewServeMux()
	site.Handle("/", browsertest.Files(map[string]string{"/": `<title>Spin</title><button onclick="for (;;);">Spin</button><script>
	function spin() { const told = new XMLHttpRequest(); told.open("GET", "/spinning", false); told.send(); for (;;); }</script>`}))
	site.HandleFunc("/start", func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-start:
		case <-r.Context().Done():
		}
	})
	site.HandleFunc("/spinning", func(http.ResponseWriter, *http.Request) { close(spinning) })
	p := openHandler(t, site, "SITEHAND_TIMEOUT_MS=6000")
	p.Refuse("browser_click", args{"ref": "button"}, fault.Timeout, "Do not repeat", "was stopped")
	p.expect("document.title", `"Spin"`)
	p.eval(`void fetch("/start").then(spin)`)
	close(start)
	<-spinning
	p.says(p.Do("browser_navigate", args{"url": p.Origin + "/?again"}), "Spin")
}

func TestRepliesToActionsStayShortOnAHugePage(t *testing.T) {
	p := open(t, `<button onclick="rows.innerHTML = '<tr><td><a href=#>A row</a>'.repeat(5000)">Fill</button><table id=rows></table>`)
	text := p.Do("browser_click", args{"ref": "button", "observe": true}).Text
	if !strings.Contains(text, `link "A row"`) || len(text) > 50_000 {
		t.Errorf("the changes have %d bytes:\n%.500s", len(text), text)
	}
	if text := p.steps(args{"op": "wait", "ms": 1}).Text; len(text) > 100 {
		t.Errorf("a wait gave %q", text)
	}
	p.expect(`"a\uD83Db"`, "\"a\uFFFDb\"")
}
