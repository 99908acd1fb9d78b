package soak

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sitehand/sitehand/internal/sitetest"
)

func TestCommandsOnAFullDiskLeaveNothingHalfDone(t *testing.T) {
	home := sitetest.Home(t, "home")
	shell := sitetest.NewShell(t, "SITEHAND_HOME="+home)
	succeeds := func(arguments ...string) {
		t.Helper()
		if output := shell.CLI(arguments...); output.Code != 0 {
			t.Errorf("%s: %+v", arguments, output)
		}
	}
	failsWhenFull := func(arguments ...string) {
		t.Helper()
		command := shell.Command(arguments...)
		command.Path, command.Args = "/bin/sh", append([]string{"sh", "-c", `ulimit -f 0; exec "$@"`, "sh"}, command.Args...)
		if output := shell.Run(command); output.Code == 0 || !strings.Contains(output.Stdout+output.Stderr, "Free some space") {
			t.Errorf("%s: %+v", arguments, output)
		}
	}

	succeeds("dsh")
	failsWhenFull("dsh")
	if plugin, err := os.ReadFile(filepath.Join(home, "dsh-sitehand", "index.js")); len(plugin) == 0 {
		t.Errorf("the staged plugin is lost: %v", err)
	}
	failsWhenFull("plugin", "new", "mine", "--kind", "tool")
	succeeds("plugin", "new", "mine", "--kind", "tool")
	failsWhenFull("doctor", "--only", "workspace")
}
