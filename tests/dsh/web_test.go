//go:build dsh

package dsh

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/internal/sitetest"
	"github.com/sitehand/sitehand/tests/dsh/standin"
)

// web is DSH's web profile, and a user at its page. The user's hands are a sitehand of their own.
type web struct {
	*harness
	url    string
	user   *sitetest.Client
	pageID string
}

func (w *web) post(t *testing.T, path string, body any, headers ...string) (status int, answer string) {
	t.Helper()
	request := must(http.NewRequestWithContext(t.Context(), http.MethodPost, w.url+path, bytes.NewReader(must(json.Marshal(body)))))
	request.Header.Set("Content-Type", "application/json")
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	return response.StatusCode, string(must(io.ReadAll(response.Body)))
}

func (w *web) api(t *testing.T, method string, payload args) {
	t.Helper()
	_, answer := w.post(t, "/api/"+method, args{"type": "client-request", "rpcId": "1", "method": method, "payload": payload})
	sitetest.Has(t, answer, `"ok":true`)
}

// do runs Playwright code on DSH's page.
func (w *web) do(code string) string {
	w.t.Helper()
	code = "page.setDefaultTimeout(60000);" + code
	return w.user.Call("browser_run_code", args{"pageId": w.pageID, "code": code}).String("output")
}

func (w *web) click(role, name string) {
	w.t.Helper()
	w.do(`await page.getByRole("` + role + `", {name: "` + name + `", exact: true}).click()`)
}

func (w *web) say(text string) {
	w.t.Helper()
	w.do(`const box = page.locator("textarea"); await box.fill("` + text + `"); await box.press("Enter")`)
}

// read returns the text of the panel or the card, once it has its answer.
func (w *web) read() string {
	w.t.Helper()
	return w.do(`return page.locator('.sitehand[aria-busy="false"]').innerText()`)
}

// picture keeps a screenshot among the test's artifacts: run `go test -artifacts` to look at them.
func (w *web) picture(name string) {
	w.t.Helper()
	shot := must(os.ReadFile(w.user.Call("browser_screenshot", args{"pageId": w.pageID}).String("path")))
	if err := os.WriteFile(filepath.Join(w.t.ArtifactDir(), name+".png"), shot, 0o600); err != nil {
		w.t.Fatal(err)
	}
}

// TestWeb's parts share one DSH, which is slow to start, and each goes on from the last.
func TestWeb(t *testing.T) {
	t.Parallel()
	origin, theirs := browsertest.Serve(t, shop), standin.StartChromium(t)
	w := &web{harness: newHarness(t, "web", "SITEHAND_CDP="+theirs.Address), user: sitetest.Start(t)}
	w.install()
	w.url = w.startWeb()
	project := must(filepath.EvalSymlinks(t.TempDir()))
	w.api(t, "workspace.create", args{"path": project})
	w.pageID = w.user.Open(w.url)
	defer func() {
		if t.Failed() {
			t.Log(w.user.Call("browser_snapshot", args{"pageId": w.pageID}).Text, w.user.Call("browser_console", args{"pageId": w.pageID}).Text)
		}
	}()
	w.do(`await page.setViewportSize({width: 1100, height: 900})`)
	w.click("button", "Continue")
	w.say("Open the shop.")
	c := w.model.next(t)
	id := c.open(origin)
	c.call("browser_screenshot", args{"pageId": id}, project) // and not where DSH was started

	w.conversationsAreApart(t, c, id, theirs)
	w.approvalIsTheUsers(t, c, theirs)
	w.panelLeavesNewsToTheModel(t, c, id)
	w.approvalKeepsTheNews(t, c, id, theirs)
	w.stopCancels(t, c, id)
	w.panelShowsAndDisconnects(t, id)
	w.cardSaves(t, c)
	w.routesAreGuarded(t)
}

func (w *web) conversationsAreApart(t *testing.T, first *conversation, id string, theirs *standin.Chromium) {
	const secondID = "session-00000000-0000-4000-8000-000000000002"
	w.api(t, "session.create", args{"sessionId": secondID, "cwd": t.TempDir()})
	w.api(t, "session.prompt", args{"sessionId": secondID, "mode": "queue", "content": []args{{"type": "text", "text": "Go."}}})
	second := w.model.next(t)
	second.fail("browser_snapshot", args{"pageId": id}, "PAGE_FOREIGN_SESSION")
	second.fail("browser_close", args{"pageId": id, "confirmed": true}, "PAGE_FOREIGN_SESSION")
	second.call("browser_list", nil, `"count": 0`)
	url := browsertest.Serve(t, shop) + "/"
	first.fail("site_text", args{"pageId": second.open(url)}, "PAGE_FOREIGN_SESSION")
	second.finish()

	w.api(t, "workspace.archiveSession", args{"sessionId": secondID})
	sitetest.Eventually(t, "the archived conversation's page has closed", func() bool { return !theirs.Shows(t, url) })
	first.call("browser_snapshot", args{"pageId": id}, "Orders")
}

func (w *web) approvalIsTheUsers(t *testing.T, c *conversation, theirs *standin.Chromium) {
	url := browsertest.Serve(t, shop) + "/"
	theirs.Open(t, url)
	id := pageIDIn(c.call("browser_claim", nil, url))
	c.send("browser_close", args{"pageId": id, "confirmed": true})
	w.do(`await page.getByText("closing it may lose the user's work").first().waitFor()`)
	w.click("button", "Reject")
	sitetest.Has(t, c.result(), "Error: DENIED", "did not allow")
	if !theirs.Shows(t, url) {
		t.Error("the model's word closed the user's tab")
	}
	c.send("browser_close", args{"pageId": id})
	w.click("button", "Allow once")
	sitetest.Has(t, c.result(), "Closed")
}

// opensPopupLater has a page open a popup after the call that asks for it has been answered.
func opensPopupLater(t *testing.T, c *conversation, id string) {
	released := make(chan struct{})
	url := browsertest.ServeHandler(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { <-released }))
	c.call("browser_run_code", args{"pageId": id,
		"code": `await page.evaluate((url) => void fetch(url, {mode: "no-cors"}).then(() => open("/?popup")), "` + url + `")`})
	close(released)
}

// awaitPopups asks as the panel does, which takes the session's news with it.
func (w *web) awaitPopups(t *testing.T, c *conversation, count int) {
	sitetest.Eventually(t, "the panel shows the popup", func() bool {
		_, answer := w.post(t, "/sitehand/status", args{"sessionId": c.id})
		return strings.Count(answer, `"source":"discovered"`) == count
	})
}

func (w *web) panelLeavesNewsToTheModel(t *testing.T, c *conversation, id string) {
	opensPopupLater(t, c, id)
	w.awaitPopups(t, c, 1)
	c.call("browser_list", nil, "A new page opened")
}

// The news comes with the refusal that sets off the question, which the model never reads.
func (w *web) approvalKeepsTheNews(t *testing.T, c *conversation, id string, theirs *standin.Chromium) {
	url := browsertest.Serve(t, shop) + "/"
	theirs.Open(t, url)
	theirTab := pageIDIn(c.call("browser_claim", nil, url))
	for popups, answer := range []struct{ button, outcome string }{{"Reject", "did not allow"}, {"Allow once", "Closed"}} {
		opensPopupLater(t, c, id)
		w.awaitPopups(t, c, popups+2)
		c.send("browser_close", args{"pageId": theirTab})
		w.click("button", answer.button)
		sitetest.Has(t, c.result(), answer.outcome, "A new page opened")
	}
}

func (w *web) stopCancels(t *testing.T, c *conversation, id string) {
	running := make(chan struct{})
	url := browsertest.ServeHandler(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { close(running) }))
	c.send("browser_run_code", args{"pageId": id, "timeoutMs": 600_000,
		"code": `await page.evaluate((url) => fetch(url, {mode: "no-cors"}).then(() => {}), "` + url + `"); await page.waitForTimeout(590000)`})
	receive(t, w.model, running)
	w.do(`await page.getByRole("button", {name: /^Stop/}).click()`)
	w.do(`await page.getByRole("button", {name: /^Stop/}).waitFor({state: "hidden"})`)
	w.say("Look again.")
	c.await()
	c.call("browser_snapshot", args{"pageId": id}, "Orders") // it would wait behind the script
	c.finish()
}

func (w *web) panelShowsAndDisconnects(t *testing.T, id string) {
	w.click("tab", "Browser tools")
	sitetest.Has(t, w.read(), id, "Shop", "Connected", "Set-up", sitetest.Binary()+" extension")
	w.picture("panel")
	w.click("button", "Copy")
	w.do(`await page.getByRole("button", {name: "Copied"}).waitFor()`)
	w.click("button", "Disconnect")
	if panel := w.read(); strings.Contains(panel, id) || strings.Contains(panel, "Connected") {
		t.Errorf("after Disconnect:\n%s", panel)
	}
	w.click("button", "Reconnect")
	sitetest.Has(t, w.read(), "Connected", "None yet")
	w.click("button", "Refresh")
	sitetest.Has(t, w.read(), "Connected")
	w.click("tab", "Chat")
}

func (w *web) cardSaves(t *testing.T, c *conversation) {
	w.click("button", "Settings")
	w.click("button", "Plugins")
	w.do(`await page.getByLabel("site_inject").uncheck(); await page.getByLabel("Folder for captures").fill("抓取")`)
	save := `await page.locator(".sitehand").getByRole("button", {name: "Save"}).click()`
	w.do(save)
	sitetest.Has(t, w.read(), "Saved.")
	w.picture("card")
	sitetest.Has(t, string(must(os.ReadFile(filepath.Join(w.home, "sitehand.json")))), "site_inject", "抓取")

	w.api(t, "session.prompt", args{"sessionId": c.id, "mode": "queue", "content": []args{{"type": "text", "text": "Again."}}})
	c.await()
	if offered := c.offered(); slices.Contains(offered, "site_inject") || !slices.Contains(offered, "site_act") {
		t.Errorf("after saving, DSH offers %v", offered)
	}
	c.call("browser_screenshot", args{"pageId": c.open(browsertest.Serve(t, shop))}, "抓取")
	c.finish()

	w.do(`await page.getByLabel("Path of sitehand").fill("/no/such/sitehand");` + save)
	sitetest.Has(t, w.read(), "/no/such/sitehand cannot be run")
	w.api(t, "settings.update", args{"ns": "locale", "patch": args{"preference": "zh"}})
	w.do(`await page.getByText("抓取结果目录").waitFor()`)
	w.picture("card-zh")
	w.do(`await page.keyboard.press("Escape")`)
	w.click("tab", "浏览器工具")
	sitetest.Has(t, w.read(), "设置向导", "go install", "复制")
	w.picture("panel-zh")
}

func (w *web) routesAreGuarded(t *testing.T) {
	for _, c := range []struct {
		want    int
		body    any
		headers []string
	}{
		{200, args{}, []string{"Origin", w.url}},
		{200, args{}, []string{"Origin", "dsh-app://app"}},
		{403, args{}, []string{"Origin", "http://other.test"}},
		{403, args{}, []string{"Origin", "http://127.0.0.1:1"}},
		{403, args{}, []string{"Origin", "null"}},
		{403, args{}, []string{"Sec-Fetch-Site", "cross-site"}},
		{403, args{}, []string{"Host", "other.test", "Origin", "http://other.test"}},
		{415, args{}, []string{"Content-Type", "text/plain"}},
		{413, args{"save": args{"profile": strings.Repeat("x", 70_000)}}, nil},
	} {
		for _, route := range []string{"/sitehand/status", "/sitehand/settings"} {
			if status, answer := w.post(t, route, c.body, c.headers...); status != c.want {
				t.Errorf("%s with %q: got %d %s, want %d", route, c.headers, status, answer, c.want)
			}
		}
	}
}
