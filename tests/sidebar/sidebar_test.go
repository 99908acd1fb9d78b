// Package sidebar tests DSH Desktop's sidebar as a browser, on a stand-in for the app.
package sidebar

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/sitetest"
	"github.com/sitehand/sitehand/runtime/wire"
	"github.com/sitehand/sitehand/tests/dsh/standin"
)

type args = sitetest.Args

func TestMain(m *testing.M) { sitetest.Main(m) }

// conversation is one of DSH's, calling as the plugin does.
type conversation struct {
	*standin.Desktop
	t      *testing.T
	client *sitetest.Client
	id     string
	origin string
}

func start(t *testing.T, env ...string) conversation {
	t.Helper()
	t.Parallel()
	site := http.NewServeMux()
	site.Handle("/moved", http.RedirectHandler("/", http.StatusFound))
	site.HandleFunc("/broken", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	site.Handle("/", browsertest.Files(map[string]string{"/": `<title>Shop</title><button onclick="this.append('ed')">Click</button>`}))
	desktop := standin.StartDesktop(t)
	client := sitetest.Start(t, append([]string{"SITEHAND_DESKTOP=1", "SITEHAND_CDP_PORT_FILE=" + desktop.PortFile}, env...)...)
	return conversation{desktop, t, client, "session-a", browsertest.ServeHandler(t, site) + "/"}
}

func (c conversation) other() conversation {
	c.id = "session-b"
	return c
}

func (c conversation) expect(tool string, arguments args, code fault.Code, parts ...string) sitetest.Result {
	c.t.Helper()
	result := c.client.Request("tools/call", args{"name": tool, "arguments": arguments, "_meta": args{wire.MetaSession: c.id}}).Wait()
	if result.Code != code {
		c.t.Fatalf("%s %v: want %q, got %s", tool, arguments, code, result.Text)
	}
	sitetest.Has(c.t, result.Text, parts...)
	return result
}

func (c conversation) call(tool string, arguments args, parts ...string) sitetest.Result {
	c.t.Helper()
	return c.expect(tool, arguments, "", parts...)
}

func (c conversation) open(path string) string {
	c.t.Helper()
	return c.call("browser_open", args{"url": c.origin + path}, "browser: desktop", "title: Shop").String("pageId")
}

func (c conversation) evaluate(id, expression string) string {
	c.t.Helper()
	return c.call("browser_run_code", args{"pageId": id, "code": "return page.evaluate(() => " + expression + ")"}).String("output")
}

// sees waits until an expression holds in DSH's window.
func (c conversation) sees(expression string) {
	c.t.Helper()
	sitetest.Eventually(c.t, expression, func() bool { return c.Do(expression) == "true" })
}

func (c conversation) userOpens() { c.Do(fmt.Sprintf("userOpens(%q)", c.origin)) }

func TestAPageOpensWorksAndClosesInTheSidebar(t *testing.T) {
	c := start(t)
	c.sees(`seats.has("tab kind sitehand") && seats.has("sidebar.right.pane.tab") && !seats.has("conversation.view")`)
	opened := c.call("browser_open", args{"url": c.origin + "moved"}, "Opened "+c.origin+"\n")
	if opened.Fields["background"] != false || opened.Fields["flashed"] != false {
		t.Errorf("on screen, it gave %s", opened.JSON)
	}
	id := opened.String("pageId")
	c.sees("tabs.length === 1 && badges() === 1")
	c.call("browser_click", args{"pageId": id, "ref": "button"})
	c.call("browser_snapshot", args{"pageId": id}, "Clicked")
	c.call("browser_status", nil, `"diagnosis": "serving"`, `"state": "live"`, `"mounted": "session-a"`, `"ok": true`)
	if listed := c.call("browser_list", args{"scope": "all"}, id); strings.Contains(listed.Text, "dsh-app") {
		t.Errorf("DSH's window is listed as a tab: %s", listed.Text)
	}

	for _, fragment := range []string{"", "#part"} {
		c.evaluate(id, fmt.Sprintf("{ window.old = true; history.replaceState(null, '', '/%s') }", fragment))
		c.call("browser_navigate", args{"pageId": id, "type": "reload"}, c.origin+fragment)
		if kept := c.evaluate(id, "'old' in window"); kept != "false" {
			t.Errorf("reloading /%s kept the document", fragment)
		}
	}
	c.expect("browser_run_code", args{"pageId": id, "code": "await page.setViewportSize({width: 2000, height: 900})"}, fault.Denied)
	bundle := c.call("site_capture", args{"pageId": id, "screenshot": true}).String("dir")
	c.call("browser_close", args{"pageId": id})
	c.call("site_check", args{"bundle": bundle})
	c.sees("tabs.length === 0 && badges() === 0")
}

func TestWhatTheSidebarCannotOpenLeavesNoTab(t *testing.T) {
	c := start(t)
	c.expect("browser_open", args{"url": "file://" + c.client.WriteFile("a.html", "")}, fault.Denied, "only http")
	c.expect("browser_open", args{"url": c.origin + "broken"}, fault.NavigationFailed)
	c.sees("tabs.length === 0")
	c.Do("delete globalThis.sitehandSidebar")
	c.expect("browser_open", args{"url": c.origin}, fault.BrowserUnavailable, "sitehand dsh --install")
	c.call("browser_status", nil, `"state": "stale"`, `"open": false`)
}

func TestTabsAtOneURLAreToldApart(t *testing.T) {
	c := start(t, "SITEHAND_SHOW_SHARED_BADGE=false")
	for i := range 3 {
		c.userOpens()
		c.Do(fmt.Sprintf(`tabs[%d].view.executeJavaScript("window.number = %[1]d")`, i))
	}
	for _, i := range []int{1, 0, 2} {
		c.Do(fmt.Sprintf("sidebarRight.focus(tabs[%d].id)", i))
		if number := c.evaluate(c.call("browser_claim", nil).String("pageId"), "window.number"); number != fmt.Sprint(i) {
			t.Errorf("with tab %d in front, tab %s was claimed", i, number)
		}
	}
	c.evaluate(c.open(""), "window.number = 3")
	c.sees(`tabs[3].view.executeJavaScript("window.number === 3").then((is) => is && badges() === 0)`)
	c.Do("sidebarRight.toggleExpanded()")
	c.expect("browser_claim", nil, fault.PageNotFound, "shows no web page")
}

func TestAConversationOffScreenOpensInItsOwnSidebar(t *testing.T) {
	front := start(t)
	behind, mine := front.other(), front.open("")
	opened := behind.call("browser_open", args{"url": front.origin}, "background:")
	if opened.Fields["background"] != true || opened.Fields["flashed"] != true {
		t.Errorf("off screen, it gave %s", opened.JSON)
	}
	front.sees(`mounted === "session-a" && tabs[1].conversation === "session-b"`)
	page := args{"pageId": opened.String("pageId")}
	behind.call("browser_snapshot", page, "Click")
	behind.expect("browser_screenshot", page, fault.NotActionable, "browser_snapshot")
	behind.expect("browser_claim", nil, fault.PageForeignSession)
	front.expect("browser_snapshot", page, fault.PageForeignSession)

	// Both tabs are DSH's "tab1".
	front.client.Request(wire.MethodEndSession, args{"_meta": args{wire.MetaSession: behind.id}}).Response()
	front.sees(`tabs.length === 1 && tabs[0].conversation === "session-a"`)
	front.call("browser_snapshot", args{"pageId": mine})
}

func TestATabIsShownOnlyForWhatNeedsIt(t *testing.T) {
	c := start(t, "SITEHAND_SCREENSHOT_TIMEOUT_MS=55000")
	page := args{"pageId": c.open("")}
	c.open("")
	c.Do("sidebarRight.toggleExpanded()")
	c.call("browser_snapshot", page)
	c.sees("sidebarRight.active() === tabs[1]")
	c.call("browser_click", args{"pageId": page["pageId"], "ref": "button"})
	c.sees("sidebarRight.active() === tabs[0] && !sidebarRight.isExpanded()")
	c.call("browser_screenshot", page)
	c.sees("sidebarRight.isExpanded()")

	c.Do("minimised = true")
	c.expect("browser_screenshot", page, fault.NotActionable, "minimised")
}

func TestAWindowThatDrawsNothingIsNamed(t *testing.T) {
	c := start(t, "SITEHAND_SCREENSHOT_TIMEOUT_MS=1500")
	page := args{"pageId": c.open("")}
	c.Do("frozen = true")
	// On a busy machine the time may run out before the picture is asked for.
	sitetest.Eventually(t, "a screenshot says why it failed", func() bool {
		return strings.Contains(c.expect("browser_screenshot", page, fault.Timeout).Text, "no picture")
	})
	c.call("browser_snapshot", page)
}

func TestDetachingClosesNothingAndThePortIsReadAgain(t *testing.T) {
	c := start(t, "SITEHAND_AUTO_ATTACH=false")
	c.userOpens()
	c.expect("browser_close", args{"pageId": c.call("browser_claim", nil).String("pageId")}, fault.Denied, "confirmed")
	id := c.open("")
	c.sees("badges() === 1")
	before := c.call("browser_status", args{"action": "detach"}, `"attached": false`).String("cdpUrl")
	c.sees("tabs.length === 2 && badges() === 0")
	c.expect("browser_snapshot", args{"pageId": id}, fault.PageNotFound)

	if err := os.Remove(c.PortFile); err != nil {
		t.Fatal(err)
	}
	c.expect("browser_open", args{"url": c.origin}, fault.BrowserUnavailable, "no-record", "--remote-debugging-port=0")
	c.Listen()
	if after := c.call("browser_status", args{"action": "attach"}, `"attached": true`).String("cdpUrl"); after == before {
		t.Errorf("the port is still %s", before)
	}
	c.call("browser_claim", nil, "Shop")
}
