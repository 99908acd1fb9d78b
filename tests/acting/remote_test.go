package acting

import (
	"strings"
	"testing"
	"time"

	"github.com/sitehand/sitehand/drivers"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/sitetest"
)

// usersBrowser starts a browser that sitehand knows only by its port, with one tab at the URL.
func usersBrowser(t *testing.T, url string) (port string, theirs *page.Page) {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	browser, port := browsertest.WithPort(t)
	first, err := browser.Open(t.Context(), drivers.OpenRequest{})
	must(err)
	session, err := browser.Attach(t.Context(), first.ID)
	must(err)
	theirs = page.New(page.Options{Browser: browser, Tab: first, Session: session}, nil)
	must(theirs.Ready(t.Context()))
	_, err = theirs.Navigate(t.Context(), url, page.Load)
	must(err)
	return port, theirs
}

func TestARemoteBrowserIsSharedAndNeverClosed(t *testing.T) {
	t.Parallel()
	origin := browsertest.Serve(t, map[string]string{
		"/": `<title>Theirs</title><script>document.cookie = "who=user"</script>`,
		"/work": logScript + `<body style="margin:0"><button style="width:99px;height:99px;border:0" onclick="style.background = 'red'"></button><a href=/ target=_blank>More</a>
		<input type=file onchange="note(files[0].name + ' ' + files[0].size)">`,
	})
	port, theirs := usersBrowser(t, origin)
	client := sitetest.Start(t, "SITEHAND_BROWSER=", "SITEHAND_CDP="+port)
	claimed := client.Call("browser_claim", nil)
	p := tab{client.Tab(claimed.String("pageId"), origin)}
	p.says(claimed, `Claimed "Theirs"`, "browser: remote")

	again := client.Call("browser_claim", nil)
	if again.String("replacedExistingPageId") != p.ID {
		t.Errorf("claiming again gave %s", again.Text)
	}
	p.Refuse("browser_snapshot", nil, fault.PageNotFound, "claimed again")
	p.ID = again.String("pageId")
	p.Refuse("browser_close", nil, fault.Denied, "confirmed")

	behind := tab{client.OpenTab(origin + "/work")}
	behind.expect("document.cookie.length", "8")
	behind.click("button")
	if picture, _, _ := behind.shoot(nil); !isRed(picture, 50, 50) {
		t.Error("the background tab's picture is stale")
	}
	large := behind.WriteFile("large.bin", strings.Repeat("x", 7<<20))
	behind.steps(args{"op": "upload", "selector": "input", "files": []string{large}})
	behind.expect("log.join()", `"large.bin 7340032"`)
	behind.says(behind.click("a"), "A new page opened")
	behind.popupIn(behind.Do("browser_click", args{"ref": "a[href='/']", "button": "middle"})).await("document.title", `"Theirs"`)

	p.says(client.Call("browser_status", nil), `"attached": true`, `"cdpUrl": "http://127.0.0.1:`+port)
	p.says(client.Call("browser_status", args{"action": "detach"}), `"attached": false`)
	p.Refuse("browser_snapshot", nil, fault.PageNotFound)
	p.says(client.Call("browser_status", args{"action": "attach"}), `"attached": true`, "/work")
	client.Close()
	if facts := theirs.Facts(t.Context()); theirs.Err() != nil || facts.Status != 200 {
		t.Errorf("the user's tab did not outlive the session: %v", theirs.Err())
	}
}

func TestAStuckTabHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	origin := browsertest.Serve(t, map[string]string{"/": `<title>Stuck</title><script>onload = () => setTimeout(() => { for (;;); }, 200)</script>`, "/fine": `<title>Fine</title>`})
	port, theirs := usersBrowser(t, origin)
	defer theirs.Unstick(time.Second)
	client := sitetest.Start(t, "SITEHAND_BROWSER=", "SITEHAND_CDP=127.0.0.1:"+port)
	p := tab{client.OpenTab(strings.Replace(origin, "127.0.0.1", "a.test", 1) + "/fine")}
	p.says(client.Call("site_tabs", nil), "Stuck", "Fine")
	p.expect("document.title", `"Fine"`)
}
