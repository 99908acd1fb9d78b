package scripts_test

import (
	"bufio"
	"os"
	"strings"
	"testing"

	"github.com/sitehand/sitehand/internal/sitetest"
)

func TestRunCommand(t *testing.T) {
	origin, shell := serveSite(t), sitetest.NewShell(t)
	for _, c := range []struct {
		source string
		exit   int
		words  string
	}{
		{`return page.title()`, 0, `"value": "Home"`},
		{userscript("@run-at document-start", "return typeof app"), 0, `"value": "undefined"`},
		{"\nthrow new Error('boom')", 1, "line 2"},
	} {
		out := shell.CLI("run", shell.WriteFile("script.js", c.source), "--url", origin, "--json")
		if sitetest.Has(t, out.Stdout, c.words); out.Code != c.exit {
			t.Errorf("%s: %+v", c.source, out)
		}
	}
	for _, usage := range [][]string{{"run", "script.js"}, {"run", "none.js", "--url", origin}} {
		if out := shell.CLI(usage...); out.Code != 2 {
			t.Errorf("%q: %+v", usage, out)
		}
	}
}

func TestWatchRunsEachSaveInANewDocument(t *testing.T) {
	origin, shell := serveSite(t), sitetest.NewShell(t)
	version := func(mark string) string { return userscript("@match *://*/*", `return document.title += "`+mark+`"`) }
	path := shell.WriteFile("mod.user.js", version("1"))
	command := shell.Command("run", path, "--url", origin+"/#part", "--watch")
	output, err := command.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	command.Stderr = command.Stdout
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	lines := bufio.NewScanner(output)
	// On a busy machine one save can be seen as two, so a run may repeat the one before it.
	previous := `"Home1"`
	await := func(want string) {
		t.Helper()
		for lines.Scan() && !strings.Contains(lines.Text(), want) {
			if line := lines.Text(); !strings.Contains(line, previous) && (strings.Contains(line, "Value:") || strings.Contains(line, "ERROR")) {
				break
			}
		}
		sitetest.Has(t, lines.Text(), want)
		previous = want
	}
	await(`"Home1"`)
	shell.WriteFile("mod.user.js", version(`"`))
	await("SyntaxError")
	if err := os.Rename(shell.WriteFile("draft", version("2")), path); err != nil {
		t.Fatal(err)
	}
	await(`"Home2"`)
	if err := command.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if err := command.Wait(); err != nil {
		t.Errorf("after Ctrl-C: %v", err)
	}
}
