package extension

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/sitehand/sitehand/internal/browsertest"
)

var office = map[string]string{
	"/": `<title>Office</title><h1>Office</h1>
		<input aria-label="Name" onkeydown="if (event.key === 'Enter') this.after('Hello, ' + this.value)">
		<input type="file" onchange="this.files[0].text().then((text) => this.after('Got ' + text))">
		<button onclick="this.after(confirm('Sure?') ? 'Agreed' : 'Declined')">Ask</button>
		<a href="/report.csv">Report</a> <a href="/report.csv?aside" target="_blank">Aside</a> <a href="/help" target="_blank">Help</a>
		<iframe src="http://partner.test:{{port}}/pay"></iframe><script>console.log("office is open")</script>`,
	"/pay":     `<button onclick="fetch('/api/pay', {method: 'POST'}).then(() => this.after('Paid'))">Pay</button>`,
	"/api/pay": `{"paid": true}`,
	"/help":    `<title>Help</title><h1>How to work here</h1>`,
}

// everyTool works in a background tab. SITEHAND_TEST_BROWSER=extension runs the tools' own tests the same way.
func everyTool(s scene) {
	mux := http.NewServeMux()
	mux.Handle("/", browsertest.Files(office))
	mux.HandleFunc("/report.csv", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", "attachment")
		_, _ = io.WriteString(w, "year,total\n")
	})
	origin := browsertest.ServeHandler(s.T, mux)
	s.browse(origin + "/help?front")
	agent := s.agent("SITEHAND_BROWSER=extension")
	opened := agent.Call("browser_open", args{"url": origin + "/", "confirmed": true})
	page := args{"pageId": opened.String("pageId")}
	s.expect(opened.String("browser"), "extension")
	click := func(target string) string { return agent.Call("browser_click", with(page, "ref", target)).Text }
	act := func(steps ...args) { agent.Call("site_act", with(page, "steps", steps)) }

	agent.Call("site_network", with(page, "action", "start"))
	click("text=Pay")
	agent.Call("browser_fill", args{"pageId": page["pageId"], "ref": "[aria-label=Name]", "text": "Ada"})
	agent.Call("browser_press", with(page, "key", "Enter"))
	act(args{"op": "upload", "selector": "[type=file]", "files": []string{agent.WriteFile("note.txt", "a note")}})
	s.expect(click("text=Ask"), "Sure?")
	agent.Call("browser_dialog", with(page, "accept", true))
	s.expect(agent.Call("browser_snapshot", page).Text, "Hello, Ada", "Got a note", "Agreed", "Paid")
	s.expect(agent.Call("site_network", with(page, "action", "list")).Text, "POST", "/api/pay")
	s.expect(agent.Call("browser_console", page).Text, "office is open")
	s.expect(agent.Call("browser_run_code", with(page, "code", "return page.title()")).Text, "Office")
	s.expect(agent.Call("site_inject", with(page, "js", "return document.title")).Text, "Office")
	if len(agent.Call("browser_screenshot", page).Images) != 1 {
		s.Error("the screenshot has no image")
	}
	dom, err := os.ReadFile(filepath.Join(agent.Call("site_capture", with(page, "settleMs", 0)).String("dir"), "dom.json"))
	s.must(err)
	s.expect(string(dom), "Paid")
	if !listed(agent, origin+"/help?front").Active {
		s.Error("the user's tab is no longer in front")
	}

	for _, link := range []string{"text=Report", "text=Aside"} {
		reply := click(link)
		_, path, _ := strings.Cut(reply, "(11 bytes) to ")
		path, _, _ = strings.Cut(path, "\n")
		if saved, err := os.ReadFile(path); err != nil || string(saved) != "year,total\n" || !strings.HasPrefix(path, agent.Workspace) {
			s.Errorf("%s saved %q (%v), and the reply is: %s", link, saved, err, reply)
		}
	}
	var effects struct{ Popups []struct{ PageID string } }
	if agent.Call("browser_click", with(page, "ref", "text=Help")).Decode(&effects); len(effects.Popups) != 1 {
		s.Fatalf("the link opened %v", effects.Popups)
	}
	popup := args{"pageId": effects.Popups[0].PageID}
	s.expect(agent.Call("site_text", popup).Text, "How to work here")
	agent.Call("browser_close", popup)
	s.expect(agent.Call("browser_navigate", with(page, "url", origin+"/help")).Text, "Help")
}
