package extension

import (
	"fmt"
	"net/http"
	"regexp"
	"strconv"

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
		<-begun
		s.asBrowser(fmt.Sprintf(deed, listed(agent, url).ID), nil)
		if result := stalled.Wait(); result.Code == "" || result.Code == fault.Timeout {
			s.Errorf("the call under way got: %s", result.Text)
		}
		s.expect(agent.Fail("browser_snapshot", page, fault.PageNotFound).Text, cause)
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

// runaway also has a debugger statement, in a new process, which must not stop the page.
func runaway(s scene) {
	origin := browsertest.Serve(s.T, map[string]string{"/": `<script>debugger; onbeforeunload = () => "stay"</script><button>Save</button>`})
	agent := s.agent()
	page := open(agent, "about:blank")
	agent.Call("browser_navigate", with(page, "url", origin+"/"))
	agent.Fail("browser_run_code", args{"pageId": page["pageId"], "code": "await page.evaluate(() => { for (;;); })", "timeoutMs": 1000}, fault.Timeout)
	agent.Call("browser_click", with(page, "ref", refOfSave(s, agent, page)))
	agent.Call("browser_close", page)
}

func foreignFrame(s scene) {
	origin := browsertest.Serve(s.T, map[string]string{"/": `<button id="summon">Save</button>`})
	tab := s.browse(origin + "/")
	agent := s.agent()
	claim := claiming(agent, origin+"/", true)
	page := args{"pageId": agent.Call("site_tabs", claim).String("pageId")}
	s.must(tab.Click(s.ctx, "#summon"))

	var lost sitetest.Result
	sitetest.Eventually(s.T, "the browser takes the debugger away", func() bool {
		lost = agent.Send("browser_snapshot", page).Wait()
		return lost.Code != ""
	})
	s.expect(lost.Text, "another extension")
	frame, err := s.Find(s.ctx, "/frame.html")
	s.must(err, frame.Await(s.ctx, `document.readyState === "complete"`))
	s.expect(agent.Fail("site_tabs", claim, fault.Denied).Text, "another extension")
	s.expect(string(agent.Call("site_tabs", args{"action": "diagnose", "tabId": claim["tabId"]}).JSON), `"parentFrameId":-1`)

	s.must(tab.Read(s.ctx, `document.querySelector("iframe").remove()`, nil))
	refOfSave(s, agent, args{"pageId": agent.Call("site_tabs", claim).String("pageId")})
}

func stoppedWorker(s scene) {
	origin, begun := serveStalling(s)
	agent := s.agent()
	page := open(agent, origin+"/")
	stalled := agent.Send("browser_run_code", with(page, "code", stall))
	<-begun
	s.must(s.StopWorker(s.ctx))
	s.expect(stalled.Wait().Text, "BROWSER_UNAVAILABLE", "the link to the extension broke")
	s.expect(agent.Call("browser_snapshot", page).Text, `button "Save"`, "attached again")
}

// awaitResumed allows for the moment by which the popup knows of a new link before the hub does.
func awaitResumed(s scene, agent *sitetest.Client) {
	sitetest.Eventually(s.T, "the pause has ended", func() bool { return agent.Send("site_tabs", nil).Wait().Code != fault.Paused })
}

func restarts(s scene) {
	origin := browsertest.Serve(s.T, notes)
	agent := s.agent()
	agent.CLI("stop")
	page := open(agent, origin+"/")

	s.press("#pause", "Paused")
	s.Quit()
	s.expect(agent.Fail("site_tabs", args{"action": "list"}, fault.BrowserUnavailable).Text, "start their browser")
	s.startBrowser()
	s.inPopup(func(popup *userbrowser.Tab) {
		s.shows(popup, "Paused")
		agent.Fail("site_tabs", args{"action": "list"}, fault.Paused)
		s.must(popup.Click(s.ctx, "#pause"), popup.AwaitState(s.ctx, "linked"))
	})
	awaitResumed(s, agent)
	agent.Fail("browser_snapshot", page, fault.PageNotFound)
	refOfSave(s, agent, open(agent, origin+"/"))
}
