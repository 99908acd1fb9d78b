package acting

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/sitetest"
)

func TestNavigate(t *testing.T) {
	p := open(t, `<title>One</title>`, "/two", `<title>Two</title><script>sessionStorage.loads = +(sessionStorage.loads ?? 0) + 1</script>`,
		"/hop", `<script>location.replace("/two")</script>`)
	p.Refuse("browser_navigate", args{"type": "back"}, fault.NavigationFailed, "no history")
	p.says(p.Do("browser_navigate", args{"url": " " + strings.TrimPrefix(p.Origin, "http://") + "/two#a "}), "Navigated (url) to "+p.Origin+"/two#a — Two.")
	p.Do("browser_navigate", args{"type": "reload"})
	p.expect("sessionStorage.loads", `"2"`)
	p.Do("browser_navigate", args{"url": p.Origin + "/two#b"})
	p.says(p.Do("browser_navigate", args{"type": "back"}), "/two#a")
	p.says(p.Do("browser_navigate", args{"type": "back"}), "— One.")
	p.says(p.Do("browser_navigate", args{"type": "forward"}), "— Two.")
	p.says(p.Do("browser_navigate", args{"url": p.Origin + "/hop"}), "/two — Two.")
	p.says(p.Do("browser_navigate", args{"url": p.Origin + "/absent"}), "HTTP status 404")
	p.Refuse("browser_navigate", args{"url": "http://nowhere.invalid"}, fault.NavigationFailed, "NAME_NOT_RESOLVED")
	p.Refuse("browser_navigate", args{"type": "reload"}, fault.NavigationFailed, "did not load")
	p.Refuse("browser_navigate", nil, fault.InvalidArgument, "URL")
	p.says(p.Do("browser_navigate", args{"url": p.Origin}), "— One.")
}

func TestAFailedOpenLeavesNoPage(t *testing.T) {
	p := open(t, "")
	p.Fail("browser_open", args{"url": "http://nowhere.invalid"}, fault.NavigationFailed)
	p.says(p.Call("browser_list", nil), `"count": 1`)
}

func TestFilesOutsideTheWorkspaceStayUnread(t *testing.T) {
	p := open(t, "")
	outside := filepath.Join(t.TempDir(), "private.html")
	if err := os.WriteFile(outside, []byte("<p>private words"), 0o600); err != nil {
		t.Fatal(err)
	}
	p.Refuse("browser_navigate", args{"url": "file://" + outside}, fault.Denied)
	p.Do("browser_navigate", args{"url": "file://" + p.WriteFile("page.html", `<a href="file://`+outside+`">Out</a><iframe src="file://`+outside+`"></iframe>`)})
	if text := p.Do("browser_snapshot", nil).Text; strings.Contains(text, "private words") {
		t.Errorf("the frame was read:\n%s", text)
	}
	p.Refuse("browser_screenshot", nil, fault.Denied)
	p.says(p.Do("browser_click", args{"ref": "a", "observe": true}), "could not be read after the action")
	p.Refuse("browser_snapshot", nil, fault.Denied)
	p.Refuse("site_act", args{"steps": []args{{"op": "eval", "expression": "document.body.innerText"}}}, fault.Denied)
}

func TestSessionsKeepTheirPagesAndCookies(t *testing.T) {
	p := open(t, `<title>Mine</title>`)
	if !regexp.MustCompile(`^dshpg-[0-9a-f]{6}-[0-9a-f]{8}$`).MatchString(p.ID) {
		t.Errorf("pageId %q", p.ID)
	}
	p.eval(`document.cookie = "who=first", document.cookie`)
	stranger := sitetest.Start(t)
	other := tab{stranger.OpenTab(p.Origin)}
	if sitetest.ThroughExtension() {
		other.expect("document.cookie.includes('who=first')", "true") // all sessions have the user's own cookies
	} else {
		other.expect("document.cookie", `""`)
	}
	for _, tool := range []string{"browser_snapshot", "browser_close", "browser_screenshot", "browser_console"} {
		stranger.Fail(tool, args{"pageId": p.ID}, fault.PageForeignSession)
	}
	stranger.Fail("browser_snapshot", args{"pageId": "page-1"}, fault.InvalidArgument)
	var listed struct {
		Pages []struct {
			PageID, Session string
			Mine            bool
		}
	}
	stranger.Call("browser_list", args{"scope": "all"}).Decode(&listed)
	seen := false
	for _, row := range listed.Pages {
		seen = seen || row.PageID == p.ID && !row.Mine && row.Session == "session-tag:"+p.ID[6:12]
	}
	if !seen {
		t.Errorf("the other session's page is not listed as such: %+v", listed.Pages)
	}
	p.says(stranger.Call("browser_list", nil), `"count": 1`, other.ID)
	p.says(p.Call("site_act", args{"steps": []args{{"op": "eval", "expression": "document.cookie.length"}}}), "value=9")
}

func TestTabs(t *testing.T) {
	p := open(t, `<title>First</title>`, "/second", `<title>Second</title>`)
	tabs := func(action string, more args) sitetest.Result {
		t.Helper()
		more["action"], more["confirmed"] = action, true
		return p.Call("site_tabs", more)
	}
	var opened struct{ Target struct{ ID int } }
	tabs("open", args{"url": p.Origin + "/second"}).Decode(&opened)
	second := opened.Target.ID
	title := args{"steps": []args{{"op": "eval", "expression": "document.title"}}}
	p.says(p.Call("site_act", title), "Second")
	tabs("use", args{"pageId": p.ID})
	p.says(p.Call("site_act", title), "First")
	p.says(p.Call("site_act", args{"tab": second, "steps": title["steps"]}), "Second")
	p.says(tabs("list", args{}), "] First — "+p.Origin+"/ (pageId: "+p.ID, "+ [")
	p.says(tabs("diagnose", args{"tabId": second}), `"targetCount"`, "/second")
	tabs("focus", args{"tabId": second})
	tabs("release", args{"tabId": second})
	p.Fail("site_shot", args{"tab": second}, fault.PageNotFound)
	p.Fail("site_tabs", args{"action": "close", "tabId": second}, fault.Denied)
	p.says(tabs("claim", args{"tabId": second}), "Claimed", "Second")
	p.Fail("site_tabs", args{"action": "close"}, fault.Denied)
	tabs("close", args{})
	p.says(p.Call("site_act", title), "First")
	p.Fail("site_tabs", args{"action": "claim"}, fault.InvalidArgument)
	p.Do("browser_close", nil)
	p.Refuse("browser_snapshot", nil, fault.PageNotFound, "browser_open")
}
