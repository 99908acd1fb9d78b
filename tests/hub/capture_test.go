package hub_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/sitehand/sitehand/internal/sitetest"
)

func mustHaveNoPage(t *testing.T, shell *sitetest.Shell) {
	t.Helper()
	mustMatch(t, mustExit(t, 0, shell.CLI("call", "browser_list", "--json")), `"count": 0`)
}

func TestCaptureRunsStepsAndClosesItsPage(t *testing.T) {
	t.Parallel()
	origin, _ := site(t)
	shell := sitetest.NewShell(t)
	shell.WriteFile("steps.json", "\uFEFF"+`[{"op": "fill", "selector": "#q", "value": "tea"}, {"op": "click", "selector": "button"}]`+"\r\n")
	var bundle struct {
		Dir   string
		Files []string
	}
	must(t, json.Unmarshal([]byte(mustExit(t, 0, shell.CLI("capture", origin, "--steps", "steps.json", "--json"))), &bundle))
	if filepath.Dir(filepath.Dir(bundle.Dir)) != filepath.Join(shell.Workspace, "captures") || !slices.Contains(bundle.Files, "screenshot.png") {
		t.Errorf("got %+v", bundle)
	}
	traffic, err := os.ReadFile(filepath.Join(bundle.Dir, "network.jsonl"))
	must(t, err)
	mustMatch(t, string(traffic), `/api/search\?q=tea`)
	mustHaveNoPage(t, shell)
}

func TestFailedCaptureLeavesNothing(t *testing.T) {
	t.Parallel()
	origin, reached := site(t)
	shell := sitetest.NewShell(t)
	mustMatch(t, mustExit(t, 1, shell.CLI("capture", deadAddress(t))), "^NAVIGATION_FAILED: ")
	mustMatch(t, mustExit(t, 2, shell.CLI("capture", origin, "--steps", `[{"op": "dance"}]`)), "^INVALID_ARGUMENT: .*dance")

	interrupted := shell.Command("capture", origin+"/hang")
	var said bytes.Buffer
	interrupted.Stderr = &said
	must(t, interrupted.Start())
	<-reached
	must(t, interrupted.Process.Signal(os.Interrupt))
	if interrupted.Wait() == nil {
		t.Error("an interrupted capture succeeded")
	}
	mustMatch(t, said.String(), "cancelled")

	mustHaveNoPage(t, shell)
	if left, _ := filepath.Glob(filepath.Join(shell.Workspace, "captures", "*", "*")); left != nil {
		t.Errorf("left %q", left)
	}
}
