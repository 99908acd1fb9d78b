package extension

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/internal/sitetest"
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
	agent.Call("browser_run_code", with(page, "code",
		`await page.getByText("Got a note").waitFor(); await page.frameLocator("iframe").getByText("Paid").waitFor()`))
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

	// What a click sets off late is told in a later reply.
	clickFor := func(link, pattern string) string {
		told, wanted := click(link), regexp.MustCompile(pattern)
		sitetest.Eventually(s.T, link+" leads to "+pattern, func() bool {
			told += "\n" + agent.Call("browser_snapshot", page).Text
			return wanted.MatchString(told)
		})
		return wanted.FindStringSubmatch(told)[1]
	}
	for _, link := range []string{"text=Report", "text=Aside"} {
		path := clickFor(link, `\(11 bytes\) to (.*)`)
		if saved, err := os.ReadFile(path); err != nil || string(saved) != "year,total\n" || !strings.HasPrefix(path, agent.Workspace) {
			s.Errorf("%s saved %q in %s (%v)", link, saved, path, err)
		}
	}
	popup := args{"pageId": clickFor("text=Help", `A new page opened: .*pageId: ([\w-]+)`)}
	agent.Call("browser_run_code", with(popup, "code", `await page.waitForSelector("h1")`))
	s.expect(agent.Call("site_text", popup).Text, "How to work here")
	agent.Call("browser_close", popup)
	s.expect(agent.Call("browser_navigate", with(page, "url", origin+"/help")).Text, "Help")
}
