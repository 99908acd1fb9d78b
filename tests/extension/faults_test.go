package extension

import (
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"

	cdppage "github.com/chromedp/cdproto/page"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/sitetest"
	"github.com/sitehand/sitehand/internal/userbrowser"
)

func (u *user) port() string { return strconv.Itoa(u.Port) }

// stall is code that tells serveStalling that it has begun, and never ends.
const stall = `await page.evaluate(() => { fetch("/begun"); return new Promise(() => {}); })`

func serveStalling(s scene) (origin string, begun <-chan bool) {
	arrived, mux := make(chan bool, 8), http.NewServeMux()
	mux.Handle("/", browsertest.Files(notes))
	mux.HandleFunc("/begun", func(http.ResponseWriter, *http.Request) { arrived <- true })
	return browsertest.ServeHandler(s.T, mux), arrived
}

func refOfSave(s scene, agent *sitetest.Client, page args) string {
	s.Helper()
	snapshot := agent.Call("browser_snapshot", page).Text
	match := regexp.MustCompile(`button "Save".*ref=(e\d+)`).FindStringSubmatch(snapshot)
	if match == nil {
		s.Fatalf("no Save button in:\n%s", snapshot)
	}
	return match[1]
}

func lostTabs(s scene) {
	origin, begun := serveStalling(s)
	agent := s.agent()
	for deed, cause := range map[string]string{
		"chrome.tabs.remove(%d)":                             "has closed",
		"chrome.tabs.discard(%d)":                            "discarded",
		`chrome.tabs.update(%d, {url: "chrome://version/"})`: "keeps extensions out of chrome://version",
		// No API presses the banner's Cancel, so this does what the browser then does.
		`(async (tabId) => {
			await chrome.debugger.detach({tabId});
			chrome.debugger.onDetach.dispatch({tabId}, "canceled_by_user");
		})(%d)`: "cancelled the browser's debugging banner",
	} {
		url := origin + "/?" + cause[:3]
		page := open(agent, url)
		stalled := agent.Send("browser_run_code", with(page, "code", stall))
		receive(s, begun)
		s.asBrowser(fmt.Sprintf(deed, listed(agent, url).ID), nil)
		if result := stalled.Wait(); result.Code == "" || result.Code == fault.Timeout {
			s.Errorf("the call under way got: %s", result.Text)
		}
		s.loses(agent, page, cause)
	}

	if !listed(agent, origin+"/?dis").Sleeping {
		s.Error("the discarded tab is not marked as asleep")
	}
	for _, url := range []string{origin + "/?dis", origin + "/?can"} {
		refOfSave(s, agent, args{"pageId": agent.Call("site_tabs", claiming(agent, url, true)).String("pageId")})
	}
	s.browse("chrome://version/")
	s.expect(agent.Fail("browser_claim", args{"confirmed": true}, fault.Denied).Text, "chrome:")
	s.inPopup(func(popup *userbrowser.Tab) { s.shows(popup, "keeps agents out of this page") })
}

// debuggerStatements must not stop a page: in a new process, in a frame's, or where breakpoints have stayed on by chance.
func debuggerStatements(s scene) {
	origin := browsertest.Serve(s.T, map[string]string{
		"/":      `<script>debugger</script><iframe src="http://framed.test:{{port}}/inner"></iframe>`,
		"/inner": "<script>for (let i = 0; i < 99; i++) {\n  eval('debugger');\n}</script><button>Save</button>",
	})
	agent := s.agent()
	page := open(agent, "about:blank")
	for _, url := range []string{origin + "/inner", strings.Replace(origin, "127.0.0.1", "other.test", 1) + "/"} {
		agent.Call("browser_navigate", with(page, "url", url))
		agent.Call("browser_click", with(page, "ref", "text=Save"))
		s.asBrowser(fmt.Sprintf(`chrome.debugger.sendCommand({tabId: %d}, "Debugger.setBreakpointsActive", {active: true})`, listed(agent, url).ID), nil)
		agent.Call("browser_navigate", with(page, "type", "reload"))
		agent.Call("browser_click", with(page, "ref", "text=Save"))
	}
}

func runaway(s scene) {
	origin := browsertest.Serve(s.T, map[string]string{"/": `<script>onbeforeunload = () => "stay"</script><button>Save</button><input>`})
	agent := s.agent()
	page := open(agent, origin+"/")
	// This leaves no module to be loaded ahead of the loop. A stop that landed on one would put the loop out of reach.
	refOfSave(s, agent, page)
	agent.Call("browser_fill", args{"pageId": page["pageId"], "ref": "input", "text": "tea"})
	agent.Fail("browser_run_code", args{"pageId": page["pageId"], "code": "await page.evaluate(() => { for (;;); })", "timeoutMs": 1000}, fault.Timeout)
	agent.Call("browser_click", with(page, "ref", refOfSave(s, agent, page)))
	agent.Call("browser_close", page)
}

// earlierDialog has the user answer through a connection that was there before the dialog.
func earlierDialog(s scene) {
	origin := browsertest.Serve(s.T, notes)
	tab, shown := s.browse(origin+"/"), make(chan bool, 1)
	cdp.On(tab.Session, cdppage.JavascriptDialogOpening, func(*cdppage.EventJavascriptDialogOpening) { shown <- true })
	cdp.Start(tab.Session, cdppage.Enable, cdppage.EnableParams{})
	s.must(tab.Read(s.ctx, `void setTimeout(() => confirm("Sure?"))`, nil))
	receive(s, shown)

	agent := s.agent()
	claim := claiming(agent, origin+"/", true)
	s.expect(agent.Fail("site_tabs", claim, fault.Denied).Text, "only the user answer")
	_, err := cdp.Do(s.ctx, tab.Session, cdppage.HandleJavaScriptDialog, cdppage.HandleJavaScriptDialogParams{})
	s.must(err)
	refOfSave(s, agent, args{"pageId": agent.Call("site_tabs", claim).String("pageId")})
}

func foreignFrame(s scene) {
	origin := browsertest.Serve(s.T, map[string]string{"/": `<button id="summon">Save</button>`})
	tab := s.browse(origin + "/")
	agent := s.agent()
	claim := claiming(agent, origin+"/", true)
	page := args{"pageId": agent.Call("site_tabs", claim).String("pageId")}
	s.must(tab.Click(s.ctx, "#summon"))

	s.loses(agent, page, "another extension")
	frame, err := s.Find(s.ctx, "/frame.html")
	s.must(err, frame.Await(s.ctx, `document.readyState === "complete"`))
	s.expect(agent.Fail("site_tabs", claim, fault.Denied).Text, "another extension")
	s.expect(string(agent.Call("site_tabs", args{"action": "diagnose", "tabId": claim["tabId"]}).JSON), `"parentFrameId":-1`)

	s.must(tab.Read(s.ctx, `document.querySelector("iframe").remove()`, nil))
	refOfSave(s, agent, args{"pageId": s.comesTo(agent, "site_tabs", claim, "").String("pageId")})
}

func stoppedWorker(s scene) {
	origin, begun := serveStalling(s)
	agent := s.agent()
	page := open(agent, origin+"/")
	stalled := agent.Send("browser_run_code", with(page, "code", stall))
	receive(s, begun)
	s.must(s.StopWorker(s.ctx))
	s.expect(stalled.Wait().Text, "BROWSER_UNAVAILABLE", "the link to the extension broke")
	s.expect(s.comesTo(agent, "browser_snapshot", page, "").Text, `button "Save"`, "attached again")
}

func restarts(s scene) {
	origin := browsertest.Serve(s.T, notes)
	agent := s.agent()
	agent.CLI("stop")
	s.comesTo(agent, "site_tabs", listing, "")
	page := open(agent, origin+"/")

	s.inPopup(func(popup *userbrowser.Tab) {
		s.must(popup.Click(s.ctx, "#pause"), popup.Await(s.ctx, `chrome.storage.local.get().then((kept) => kept.paused)`))
	})
	s.Quit()
	s.expect(s.comesTo(agent, "site_tabs", listing, fault.BrowserUnavailable).Text, "start their browser")
	s.startBrowser()
	s.inPopup(func(popup *userbrowser.Tab) {
		s.shows(popup, "Paused")
		s.comesTo(agent, "site_tabs", listing, fault.Paused)
		s.must(popup.Click(s.ctx, "#pause"), popup.AwaitState(s.ctx, "linked"))
	})
	s.comesTo(agent, "site_tabs", listing, "")
	s.loses(agent, page, "its browser went")
	refOfSave(s, agent, open(agent, origin+"/"))
}
