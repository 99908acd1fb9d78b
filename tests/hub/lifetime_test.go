package hub_test

import (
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
	var commands []*exec.Cmd
	for range 6 {
		command := shell.Command("call", "browser_list")
		command.Stderr = os.Stderr
		must(t, command.Start())
		commands = append(commands, command)
	}
	for _, command := range commands {
		must(t, command.Wait())
	}
	if hubs := hubsStarted(t, home); len(hubs) != 1 {
		t.Errorf("started %v", hubs)
	}
}

func TestLongNonASCIIHomeAndSessionName(t *testing.T) {
	t.Parallel()
	home := sitetest.Home(t, strings.Repeat("浏览器 的家/", 20))
	origin, _ := site(t)
	shell := sitetest.NewShell(t, "SITEHAND_HOME="+home, "SITEHAND_SESSION="+strings.Repeat("会话", 300))
	shell.WriteFile("open.json", `{"url": "`+origin+`"}`)
	mustMatch(t, mustExit(t, 0, shell.CLI("call", "browser_open", "@open.json")), "Form")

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

func TestNewerBuildTakesOverOnlyAnIdleHub(t *testing.T) {
	t.Parallel()
	home, inHome := ownHome(t)
	newer := filepath.Join(t.TempDir(), "sitehand")
	must(t, exec.Command("cp", sitetest.Binary(), newer).Run())
	must(t, os.Chtimes(newer, time.Time{}, time.Now().Add(time.Hour)))

	c := sitetest.Start(t, inHome)
	doctor := func() sitetest.Output {
		command := c.Command("doctor", "--only", "hub")
		command.Path = newer
		return c.Run(command)
	}
	mustMatch(t, mustExit(t, 1, doctor()), "is an older build, and still has clients or pages")
	c.Close()
	// Each visit keeps the old hub from idling out, so only making way ends it.
	sitetest.Eventually(t, "the newer build has taken over", func() bool { return doctor().Code == 0 })
	log, err := os.ReadFile(wire.LogPath(home))
	must(t, err)
	mustMatch(t, string(log), `(?s)a newer build takes over.*hub started`)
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
