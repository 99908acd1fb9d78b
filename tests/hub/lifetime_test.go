package hub_test

import (
	"bufio"
	"errors"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/sitetest"
	"github.com/sitehand/sitehand/runtime/wire"
)

func TestNothingOutlivesTheLastClient(t *testing.T) {
	t.Parallel()
	for name, leave := range map[string]func(*sitetest.Client){
		"input closed": (*sitetest.Client).Close,
		"killed":       func(c *sitetest.Client) { must(t, c.Relay.Process.Kill()) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			home, inHome := ownHome(t)
			origin, reached := site(t)
			c := sitetest.Start(t, inHome)
			c.Send("browser_navigate", args{"pageId": c.Open(origin), "url": origin + "/hang"})
			<-reached
			if len(sitetest.Profiles(home)) != 1 || len(sitetest.Processes(home)) < 2 {
				t.Fatalf("want a hub, a browser and its profile: %q, %q", sitetest.Processes(home), sitetest.Profiles(home))
			}
			leave(c)
			sitetest.Eventually(t, "the hub, the browser and its profile have gone", func() bool {
				return len(sitetest.Processes(home))+len(sitetest.Profiles(home)) == 0
			})
		})
	}
}

func TestRelayOutlivesAKilledHub(t *testing.T) {
	t.Parallel()
	home, inHome := ownHome(t)
	origin, reached := site(t)
	c := sitetest.Start(t, inHome)
	page := c.Open(origin)
	pending := c.Send("browser_navigate", args{"pageId": page, "url": origin + "/hang"})
	<-reached
	hub, err := os.FindProcess(hubsStarted(t, home)[0])
	must(t, err)
	must(t, hub.Kill())

	mustMatch(t, pending.Wait().Text, `^BROWSER_UNAVAILABLE: sitehand's hub stopped during the call.*hub\.log`)
	sitetest.Eventually(t, "the browser has gone", func() bool { return len(sitetest.Processes(home)) == 0 })
	c.Fail("browser_close", args{"pageId": page}, fault.PageNotFound)
	if left := sitetest.Profiles(home); len(left) > 0 {
		t.Errorf("the new hub did not sweep %q", left)
	}
	c.Open(origin)
}

func TestClientsThatStartTogetherShareOneHub(t *testing.T) {
	t.Parallel()
	home, inHome := ownHome(t)
	shell := sitetest.NewShell(t, inHome)
	// Each stays connected, or a late one could find that the hub has idled out.
	var answers []*bufio.Reader
	for range 6 {
		relay := shell.Command("mcp")
		relay.Stderr = os.Stderr
		input, err := relay.StdinPipe()
		must(t, err)
		output, err := relay.StdoutPipe()
		must(t, errors.Join(err, relay.Start()))
		defer func() { must(t, errors.Join(input.Close(), relay.Wait())) }()
		_, err = io.WriteString(input, `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{}}}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"browser_list"}}
`)
		must(t, err)
		answers = append(answers, bufio.NewReader(output))
	}
	for _, answer := range answers {
		for _, want := range []string{"protocolVersion", `"count":0`} {
			line, _ := answer.ReadString('\n')
			sitetest.Has(t, line, want)
		}
	}
	if hubs := hubsStarted(t, home); len(hubs) != 1 {
		t.Errorf("started %v", hubs)
	}
}

func TestLongNonASCIIHomeWorkspaceAndSessionName(t *testing.T) {
	t.Parallel()
	home := sitetest.Home(t, strings.Repeat("浏览器 的家/", 20))
	origin, _ := site(t)
	shell := sitetest.NewShell(t, "SITEHAND_HOME="+home, "SITEHAND_SESSION="+strings.Repeat("会话", 300))
	folder := strings.Repeat("我的 项目 #1 (100%)/", 30)
	shell.Workspace = filepath.Dir(shell.WriteFile(folder+"open.json", `{"url": "`+origin+`"}`))
	mustMatch(t, mustExit(t, 0, shell.CLI("call", "browser_open", "@open.json")), "Form")
	sitetest.Has(t, mustExit(t, 0, shell.CLI("call", "browser_screenshot")), filepath.Join(shell.Workspace, "captures", "shots"))
	local := url.URL{Scheme: "file", Path: shell.WriteFile("页 1.html", "<title>Local</title>")}
	sitetest.Has(t, mustExit(t, 0, shell.CLI("call", "browser_navigate", "url="+local.String())), "— Local")

	for path, want := range map[string]os.FileMode{wire.RunDir(home): 0o700, filepath.Join(wire.RunDir(home), "hub.sock"): 0o600} {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm() != want {
			t.Errorf("%s is open to others: %v", path, err)
		}
	}
	mustMatch(t, mustExit(t, 0, shell.CLI("stop")), "Stopped the hub")
	if left := sitetest.Profiles(home); len(left) > 0 {
		t.Errorf("stop returned before %q had gone", left)
	}
	mustMatch(t, mustExit(t, 0, shell.CLI("stop")), "No hub is running")
}

func TestAnUpgradeLeavesABusyHubAloneAndTakesOverAnIdleOne(t *testing.T) {
	t.Parallel()
	home, inHome := ownHome(t)
	origin, _ := site(t)
	shell, program := sitetest.NewShell(t, inHome), filepath.Join(t.TempDir(), "sitehand")
	install := func(built time.Time) {
		must(t, exec.Command("cp", sitetest.Binary(), program+".new").Run())
		must(t, errors.Join(os.Chtimes(program+".new", time.Time{}, built), os.Rename(program+".new", program)))
	}
	installed := func(words ...string) sitetest.Output {
		command := shell.Command(words...)
		command.Path = program
		return shell.Run(command)
	}
	// A hub that idles out between two commands is never asked to make way, so it may take another try.
	sitetest.Eventually(t, "a hub has made way", func() bool {
		install(time.Now())
		mustExit(t, 0, installed("stop"))
		mustExit(t, 0, installed("call", "browser_open", "url="+origin))
		install(time.Now().Add(time.Hour))
		sitetest.Has(t, mustExit(t, 1, installed("doctor", "--only", "hub")), "is an older build, and still has clients or pages")
		// The hub's file has gone, and it must still start a worker.
		sitetest.Has(t, mustExit(t, 0, installed("call", "browser_run_code", "code=return page.title()")), "Form")
		mustExit(t, 0, installed("call", "browser_close"))
		sitetest.Eventually(t, "the newer build serves", func() bool { return installed("doctor", "--only", "hub").Code == 0 })
		log, err := os.ReadFile(wire.LogPath(home))
		must(t, err)
		return strings.Contains(string(log), "a newer build takes over")
	})
}

func TestHubThatCannotStartSaysWhy(t *testing.T) {
	t.Parallel()
	shell := sitetest.NewShell(t)
	file := shell.WriteFile("file", "")
	mustMatch(t, mustExit(t, 1, shell.CLI("call", "browser_list", "--home", filepath.Join(file, "home"))),
		"not a directory.*SITEHAND_HOME")

	home := filepath.Dir(shell.WriteFile("home/run", "a file where the hub wants a folder"))
	mustMatch(t, mustExit(t, 1, shell.CLI("call", "browser_list", "--home", home)),
		`^BROWSER_UNAVAILABLE: sitehand's hub did not start: mkdir .*run: not a directory\. Its log is .*hub\.log`)
}
