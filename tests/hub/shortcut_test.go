package hub_test

import (
	"os"
	"strings"
	"testing"

	"github.com/sitehand/sitehand/internal/sitetest"
)

func TestARunningHubTakesACallBeforeLibrariesAreSetUp(t *testing.T) {
	t.Parallel()
	origin, _ := site(t)
	shell := sitetest.NewShell(t)
	mustExit(t, 0, shell.CLI("call", "browser_open", "url="+origin))
	shell.WriteFile("title.js", "return page.title()")

	for name, test := range map[string]struct {
		args     []string
		variable string
		code     int
		prints   string
		taken    bool
	}{
		"words":       {args: []string{"browser_run_code", "code=return 'é' +\n await page.title()"}, prints: "éForm", taken: true},
		"JSON":        {args: []string{"browser_run_code", `{"code": "return page.title()"}`, "--json"}, prints: `"output": "Form"`, taken: true},
		"empty word":  {args: []string{"browser_list", ""}, code: 2, prints: "neither a JSON object", taken: true},
		"bad flag":    {args: []string{"browser_list", "--nope"}, code: 2, prints: "unknown flag", taken: true},
		"its session": {args: []string{"browser_snapshot"}, variable: "SITEHAND_SESSION=other", code: 1, prints: "has no page", taken: true},
		"its setting": {args: []string{"browser_list"}, variable: "SITEHAND_DISABLED_TOOLS=browser_list", code: 1, prints: "DENIED", taken: true},
		"a file":      {args: []string{"browser_run_code", "code@title.js"}, prints: "Form"},
		"other user":  {args: []string{"browser_list"}, variable: "HOME=" + t.TempDir(), prints: origin},
	} {
		t.Run(name, func(t *testing.T) {
			command := shell.Command(append([]string{"call"}, test.args...)...)
			command.Env = append(command.Env, "GODEBUG=inittrace=1")
			if test.variable != "" {
				command.Env = append(command.Env, test.variable)
			}
			printed := mustExit(t, test.code, shell.Run(command))
			if !strings.Contains(printed, test.prints) || strings.Contains(printed, "init reflect ") == test.taken {
				t.Errorf("want %q, and taken by the hub to be %v:\n%s", test.prints, test.taken, printed)
			}
		})
	}
}

func TestACallWhoseHubDiesIsNotRepeated(t *testing.T) {
	t.Parallel()
	home, inHome := ownHome(t)
	origin, reached := site(t)
	shell := sitetest.NewShell(t, inHome)
	mustExit(t, 0, shell.CLI("call", "browser_open", "url="+origin))
	hub, err := os.FindProcess(hubsStarted(t, home)[0])
	must(t, err)
	go func() {
		<-reached
		_ = hub.Kill() // the call would hang if it failed
	}()
	mustMatch(t, mustExit(t, 1, shell.CLI("call", "browser_navigate", "url="+origin+"/hang")), "hub stopped during the call")
	if hubs := hubsStarted(t, home); len(hubs) != 1 {
		t.Errorf("started %v", hubs)
	}
	sitetest.Eventually(t, "the browser has gone", func() bool { return len(sitetest.Processes(home)) == 0 })
	mustExit(t, 0, shell.CLI("call", "browser_open", "url="+origin))
}
