//go:build dsh

package dsh

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/internal/sitetest"
	"github.com/sitehand/sitehand/runtime/client"
	"github.com/sitehand/sitehand/runtime/config"
	"github.com/sitehand/sitehand/tests/dsh/standin"
)

var shop = map[string]string{
	"/": `<!doctype html><title>Shop</title><h1>Orders</h1><input id=name aria-label=Name>
		<button id=load onclick="fetch('/api/orders.json').then(() => console.log('loaded'))">Load</button>
		<button id=ask onclick="document.title = confirm('Sure?')">Ask</button><div style="height:5000px"></div>`,
	"/api/orders.json": `[{"id": 1}]`,
}

func TestAConversationUsesEveryTool(t *testing.T) {
	t.Parallel()
	origin, h := browsertest.Serve(t, shop), newHarness(t, "headless")
	h.install()
	h.rows = []args{{"id": "llm-deepseek", "config": args{
		"models": []args{{"id": "deepseek-v4-flash", "inputModalities": []string{"text", "image"}}},
	}}}
	c := h.startHeadless()

	id := c.open(origin)
	page := func(more args) args { more["pageId"] = id; return more }
	c.call("browser_list", nil, id)
	c.call("browser_navigate", page(args{"type": "reload"}), "Shop")
	c.call("site_network", args{"action": "start"})
	c.call("browser_snapshot", page(args{}), `button "Load"`)
	c.call("browser_fill", page(args{"ref": "#name", "text": "北京"}))
	c.call("browser_press", page(args{"key": "x"}))
	c.call("browser_run_code", page(args{"code": `return page.locator("#name").inputValue()`}), "北京x")
	c.call("browser_click", page(args{"ref": "#load", "observe": true}))
	c.call("site_network", nil, "/api/orders.json")
	c.call("browser_console", page(args{}), "loaded")
	c.call("browser_click", page(args{"ref": "#ask"}), "Sure?")
	c.call("browser_dialog", page(args{"accept": true}))
	c.call("browser_screenshot", page(args{}), "<image>", h.Workspace)
	c.call("site_shot", args{"fullPage": true}, "<image>") // taller than any image that DSH takes
	c.call("site_snapshot", nil, "Load")
	c.call("site_text", nil, "Orders")
	c.call("site_act", args{"steps": []args{{"op": "fill", "selector": "#name", "value": "Ada"}}})
	c.call("site_inject", args{"js": `return document.title + document.querySelector("#name").value`}, "trueAda")
	c.call("site_cursor", args{"x": 5, "y": 5}, "Moved")
	c.call("site_pick", args{"action": "list"})
	captured := c.call("site_capture", nil)
	c.call("site_check", args{"bundle": regexp.MustCompile(regexp.QuoteMeta(h.Workspace) + `/captures/\S*\w`).FindString(captured)})
	c.call("site_tabs", nil, origin)
	c.call("site_status", nil, "launched")
	c.call("browser_status", nil, `"attached": true`, c.id)
	id = pageIDIn(c.call("browser_claim", nil, "Claimed"))
	c.fail("browser_click", page(args{"reff": "e1"}), "INVALID_ARGUMENT")
	c.call("browser_close", page(args{}), "Closed")

	var listed struct{ Tools []struct{ Name string } }
	if err := json.Unmarshal(sitetest.Start(t).Request("tools/list", args{}).Response(), &listed); err != nil || len(listed.Tools) == 0 {
		t.Fatalf("listing the tools: %v", err)
	}
	for _, tool := range listed.Tools {
		if !c.used[tool.Name] {
			t.Errorf("the conversation does not use %s", tool.Name)
		}
	}
}

func TestAPackedPluginOutlivesItsTroubles(t *testing.T) {
	t.Parallel()
	origin, h := browsertest.Serve(t, shop), newHarness(t, "headless")
	h.succeed(h.command("dsh", "plugin", "--profile", "headless", "add", "./"+h.succeed(h.command("npm", "pack", "--silent", h.stage()))))
	h.rows = []args{{"id": "sitehand", "config": args{"disabledTools": "site_inject, Browser_Run_Code", "snapshotMaxChars": 30}}}
	h.addScript("rival", args{})
	moved := must(filepath.EvalSymlinks(t.TempDir()))
	h.addScript("working-directory", args{"dir": moved})
	c := h.startHeadless()

	if offered := c.offered(); slices.Contains(offered, "site_inject") || slices.Contains(offered, "browser_run_code") {
		t.Errorf("a disabled tool is among %v", offered)
	}
	c.fail("browser_open", args{"url": origin}, "BROWSER_UNAVAILABLE", "sitehand cannot be run", "PATH")
	if err := os.Symlink(sitetest.Binary(), filepath.Join(h.path, "sitehand")); err != nil {
		t.Fatal(err)
	}
	id := c.open(origin)
	c.call("site_text", nil, "The rival answers.")
	c.call("browser_status", nil, "site_text is not sitehand's")
	c.call("browser_snapshot", args{"pageId": id}, filepath.Join(moved, "captures"))
	if shot := c.call("browser_screenshot", args{"pageId": id}, "reads only text"); strings.Contains(shot, "<image>") {
		t.Error("a model that reads only text was sent an image")
	}

	hub := client.New(config.Config{Home: h.sitehandHome}, "")
	defer hub.Close()
	if err := syscall.Kill(must(hub.Hub(t.Context())).PID, syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	c.send("browser_snapshot", args{"pageId": id})
	if lost := c.result(); !regexp.MustCompile(`^Error: (BROWSER_UNAVAILABLE|PAGE_NOT_FOUND)`).MatchString(lost) {
		t.Errorf("after the hub's crash: %s", lost)
	}
	c.open(origin)

	c.finish()
	<-h.model.dshEnded
	sitetest.Eventually(t, "the browser has ended with DSH", func() bool { return len(sitetest.Profiles(h.sitehandHome)) == 0 })
}

func TestWithNobodyToAskConfirmedIsTheModelsWord(t *testing.T) {
	t.Parallel()
	for _, mode := range []string{"workspace-write", "danger-full-access"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			theirs := standin.StartChromium(t)
			theirs.Open(t, browsertest.Serve(t, shop))
			h := newHarness(t, "headless", "SITEHAND_CDP="+theirs.Address, "DSH_PERMISSION_MODE="+mode)
			h.install()
			c := h.startHeadless()
			id := pageIDIn(c.call("browser_claim", nil, "Shop"))
			c.fail("browser_close", args{"pageId": id}, "DENIED", "confirmed: true")
			c.call("browser_close", args{"pageId": id, "confirmed": true}, "Closed")
		})
	}
}

func TestTheUsersToolsComeAndGo(t *testing.T) {
	t.Parallel()
	h := newHarness(t, "headless")
	h.install()
	for _, name := range []string{"early", "late"} {
		h.succeed(h.Command("plugin", "new", name, "--kind", "tool"))
	}
	h.succeed(h.Command("plugin", "add", "early"))
	saved := must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes([]byte(`{"disabledTools": "site_inject"}`)))
	if err := os.WriteFile(filepath.Join(h.home, "sitehand.json"), saved, 0o600); err != nil {
		t.Fatal(err)
	}
	c := h.startHeadless()
	if !slices.Contains(c.offered(), "early") || slices.Contains(c.offered(), "site_inject") {
		t.Errorf("the first turn is offered %v", c.offered())
	}
	c.open(browsertest.Serve(t, shop))
	c.call("early", nil, "Orders")

	h.succeed(h.Command("plugin", "add", "late"))
	h.succeed(h.Command("plugin", "remove", "early"))
	sitetest.Eventually(t, "DSH's list has followed", func() bool {
		c.call("browser_list", nil)
		return slices.Contains(c.offered(), "late") && !slices.Contains(c.offered(), "early")
	})
	c.call("late", nil, "Orders")
}

func TestNoToolRunsWhileTheSettingsCannotBeRead(t *testing.T) {
	t.Parallel()
	h := newHarness(t, "headless")
	h.install()
	if err := os.WriteFile(filepath.Join(h.home, "sitehand.json"), []byte(`{"disabledTools": "browser_list",}`), 0o600); err != nil {
		t.Fatal(err)
	}
	h.startHeadless().fail("browser_list", nil, "INVALID_ARGUMENT", "sitehand.json cannot be read")
}
