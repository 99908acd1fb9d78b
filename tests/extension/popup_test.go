package extension

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/chromedp/cdproto/input"
	"golang.org/x/text/encoding/unicode"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/drivers/relay"
	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/sitetest"
	"github.com/sitehand/sitehand/internal/userbrowser"
)

var notes = map[string]string{
	"/": `<title>Notes</title><button id="save" onclick="fetch('/api/notes', {headers: {Authorization: 'Bearer ' + key}})">Save</button>
		<script>var key = "k7Qz" + "91xWm4Rt82Lp"</script>
		<a href="http://elsewhere.test:{{port}}/other">Leave</a>`,
	"/other":     `<title>Other</title><h1>Other notes</h1>`,
	"/api/notes": `{"notes": []}`,
}

func pairing(s scene) {
	agent := s.agent()
	s.expect(agent.Call("site_status", nil).Text, "browser: launched")
	saved, err := os.ReadFile(s.TokenFile)
	s.must(err)
	write := func(text string) string {
		path := filepath.Join(s.TempDir(), "bridge.json")
		s.must(os.WriteFile(path, []byte(text), 0o600))
		return path
	}

	s.inPopup(func(popup *userbrowser.Tab) {
		s.must(popup.AwaitState(s.ctx, "unpaired"), popup.Choose(s.ctx, "#file", write(`{"name": "something else"}`)))
		s.shows(popup, "That is not sitehand's bridge.json")

		s.must(popup.Type(s.ctx, "#token", relay.NewPairing(0).Token), popup.Type(s.ctx, "#port", s.port()), popup.Click(s.ctx, "#pair"))
		s.shows(popup, "The token is wrong")
		needy := s.agent("SITEHAND_BROWSER=extension")
		sitetest.Eventually(s.T, "an agent is told the cause and the remedy", func() bool {
			return strings.Contains(needy.Call("site_status", nil).Text, "wrong token. Ask the user to choose "+s.TokenFile)
		})

		s.must(popup.Click(s.ctx, "label:has(#file)"))
	})
	tab, err := s.Find(s.ctx, "popup.html?pairing")
	s.must(err)
	s.shows(tab, "Press the button here")
	fromNotepad, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(string(saved), "\n", "\r\n"))
	s.must(err, tab.Choose(s.ctx, "#file", write(fromNotepad)), tab.AwaitState(s.ctx, "linked"), tab.Close(s.ctx))

	sitetest.Eventually(s.T, "the hub has the link", func() bool {
		return strings.Contains(agent.Call("site_status", nil).Text, "browser: extension (connected)")
	})
	paired, err := relay.ReadPairing(s.home)
	s.must(err)
	for _, tool := range []string{"site_status", "browser_status"} {
		if status := agent.Call(tool, nil); strings.Contains(status.Text+string(status.JSON), paired.Token) {
			s.Errorf("%s shows the token", tool)
		}
	}
}

func consent(s scene) {
	origin := browsertest.Serve(s.T, notes)
	tab := s.browse(origin + "/")
	first, second := s.agent(), s.agent()

	s.expect(first.Fail("site_tabs", claiming(first, origin+"/", false), fault.Denied).Text, "Notes", "confirmed: true")
	first.Fail("site_tabs", args{"action": "close", "tabId": listed(first, origin+"/").ID}, fault.Denied)
	first.Fail("site_tabs", args{"action": "open", "url": origin + "/other", "confirmed": false}, fault.Denied)
	other := s.browse(origin + "/elsewhere")
	first.Fail("browser_claim", nil, fault.Denied)
	first.Call("site_tabs", args{"action": "close", "tabId": listed(first, origin+"/elsewhere").ID, "confirmed": true})
	sitetest.Eventually(s.T, "the first tab is in front", func() bool { return other.Err() != nil && listed(first, origin+"/").Active })
	s.expect(first.Fail("browser_claim", args{"confirmed": true}, fault.PageNotFound).Text, "no longer the one in front")
	first.Fail("browser_claim", nil, fault.Denied)
	s.expect(first.Call("browser_claim", args{"confirmed": true}).Text, "Notes")

	second.Fail("site_tabs", claiming(second, origin+"/", true), fault.PageForeignSession)
	own := open(second, origin+"/other")
	first.Close()
	s.expect(second.Call("browser_snapshot", own).Text, "Other notes")
	sitetest.Eventually(s.T, "the first agent's tab is free", func() bool { return !listed(second, origin+"/").Taken })
	if tab.Err() != nil || !listed(second, origin+"/").Active {
		s.Error("the user's tab was closed or covered")
	}
}

// handingOver has the user record and pick before there is an agent.
func handingOver(s scene) {
	origin := browsertest.Serve(s.T, notes)
	tab := s.browse(origin + "/")
	s.press("#connect", "Waiting for an agent")
	s.press("#record", "Stop recording")
	s.must(tab.Click(s.ctx, "#save"))
	s.inPopup(func(popup *userbrowser.Tab) {
		s.shows(popup, "requests: 1")
		s.must(popup.Click(s.ctx, "#pick"))
		receive(s, popup.Done())
	})
	s.pickSave(tab)

	agent := s.agent()
	page := args{"pageId": agent.Call("site_tabs", claiming(agent, origin+"/", false)).String("pageId")}
	s.expect(agent.Call("site_network", with(page, "action", "list")).Text, "/api/notes")
	s.expect(agent.Call("browser_run_code", with(page, "code", "return page.evaluate(() => 'It is ' + key)")).Text, "It is «redacted»")
	s.expect(string(agent.Call("site_status", nil).JSON), `"attachedBy":"user"`)
	s.expect(agent.Call("site_pick", with(page, "action", "list")).Text, "#save", "this one")

	s.inPopup(func(popup *userbrowser.Tab) {
		s.shows(popup, "Agent in "+filepath.Base(agent.Workspace))
		s.must(popup.Click(s.ctx, ".detach"))
		s.shows(popup, "None yet.")
	})
	s.loses(agent, page, "the user detached the tab")
	agent.Fail("site_tabs", claiming(agent, origin+"/", false), fault.Denied)
}

func restriction(s scene) {
	origin, private := browsertest.Serve(s.T, notes), browsertest.Serve(s.T, notes)
	s.browse(private + "/")
	s.browse(origin + "/")
	agent := s.agent()
	claimPrivate := claiming(agent, private+"/", true)
	taken := args{"pageId": agent.Call("site_tabs", claimPrivate).String("pageId")}
	s.press("#connect", "This tab is connected")
	toggle := func(on string) {
		s.inPopup(func(popup *userbrowser.Tab) {
			s.must(popup.Click(s.ctx, "#restrict"), popup.Await(s.ctx, `chrome.storage.local.get().then((kept) => kept.restricted === `+on+`)`))
		})
	}
	toggle("true")
	defer toggle("false")

	s.loses(agent, taken, "limits agents")
	if listed(agent, private+"/").ID != 0 {
		s.Error("a tab that is out of bounds is listed")
	}
	agent.Fail("site_tabs", claimPrivate, fault.Denied)
	agent.Fail("site_tabs", args{"action": "close", "tabId": claimPrivate["tabId"], "confirmed": true}, fault.Denied)
	agent.Fail("site_tabs", opening(private+"/other"), fault.Denied)
	s.expect(agent.Call("browser_snapshot", open(agent, origin+"/other")).Text, "Other notes")

	page := args{"pageId": agent.Call("site_tabs", claiming(agent, origin+"/", false)).String("pageId")}
	agent.Fail("browser_navigate", with(page, "url", private+"/other"), fault.Denied)
	left := agent.Send("browser_click", with(page, "ref", "text=Leave")).Wait().Text + agent.Send("browser_snapshot", page).Wait().Text
	if strings.Contains(left, "Other") {
		s.Errorf("the agent saw a site that is out of bounds:\n%s", left)
	}
	s.loses(agent, page, "limits agents")
}

func pause(s scene) {
	origin, arrived := serveStalling(s)
	agent := s.agent()
	page := open(agent, origin+"/")
	before := refOfSave(s, agent, page)
	stalled := agent.Send("browser_run_code", with(page, "code", stall))
	receive(s, arrived)
	s.press("#pause", "Paused")

	if result := stalled.Wait(); result.Code != fault.Paused {
		s.Errorf("the call under way got: %s", result.Text)
	}
	s.comesTo(agent, "site_tabs", listing, fault.Paused)
	agent.Fail("browser_snapshot", page, fault.Paused)
	agent.Fail("site_text", nil, fault.Paused)
	s.agent().Fail("site_tabs", opening(origin+"/"), fault.Paused)
	var badge string
	if s.asBrowser("chrome.action.getBadgeText({})", &badge); badge != "II" {
		s.Errorf("the badge reads %q", badge)
	}

	s.press("#pause", "Ready")
	s.comesTo(agent, "site_tabs", listing, "")
	after := refOfSave(s, agent, page)
	agent.Fail("browser_click", with(page, "ref", before), fault.StaleRef)
	agent.Call("browser_click", with(page, "ref", after))
}

// pickSave uses the picker on the Save button, and writes a note.
func (s scene) pickSave(tab *userbrowser.Tab) {
	s.Helper()
	s.must(tab.Await(s.ctx, `document.querySelector("sitehand-overlay")`), tab.Click(s.ctx, "#save"),
		tab.Await(s.ctx, `document.activeElement.localName === "sitehand-overlay"`))
	_, typeErr := cdp.Do(s.ctx, tab.Session, input.InsertText, input.InsertTextParams{Text: "this one"})
	_, pressErr := cdp.Do(s.ctx, tab.Session, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Key: "Enter", WindowsVirtualKeyCode: 13})
	s.must(typeErr, pressErr)
	s.inPopup(func(popup *userbrowser.Tab) { s.shows(popup, "picked: 1") })
}
