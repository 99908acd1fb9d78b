//go:build dsh

// Package dsh runs the plugin in a real DeepSeek Harness, whose model the tests play. `make test-dsh` installs it.
package dsh

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/sitehand/sitehand/internal/sitetest"
)

// patience is long, because a test fails on a result and never on a slow machine.
const patience = 4 * time.Minute

type args = sitetest.Args

func TestMain(m *testing.M) { sitetest.Main(m) }

// harness is one installation of DSH: its home, its profile and its model.
type harness struct {
	*sitetest.Shell
	t            testing.TB
	model        *model
	home         string
	sitehandHome string
	profile      string
	// rows patch the profile.
	rows []args
	// path goes before PATH.
	path string
}

func newHarness(t testing.TB, profile string, env ...string) *harness {
	t.Helper()
	h := &harness{t: t, model: newModel(t), home: t.TempDir(), profile: profile, path: t.TempDir()}
	h.sitehandHome = sitetest.Home(t, "home") // staging replaces a folder of it
	h.Shell = sitetest.NewShell(t, append([]string{
		"SITEHAND_HOME=" + h.sitehandHome,
		"DSH_HOME=" + h.home, "DSH_AGENTS_HOME=" + t.TempDir(), "DSH_TELEMETRY_DISABLED=1", "TMPDIR=" + t.TempDir(),
		"DEEPSEEK_BASE_URL=" + h.model.url, "DEEPSEEK_SEARCH_BASE_URL=" + h.model.url, "DEEPSEEK_API_KEY=scripted",
		"PATH=" + h.path + ":" + os.Getenv("PATH"), "npm_config_update_notifier=false",
	}, env...)...)
	return h
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// command prepares any program, in the harness's workspace and environment.
func (h *harness) command(program string, arguments ...string) *exec.Cmd {
	command := exec.Command(program, arguments...)
	command.Dir, command.Env = h.Workspace, h.Command().Env
	return command
}

func (h *harness) succeed(command *exec.Cmd) string {
	h.t.Helper()
	output := h.Run(command)
	if output.Code != 0 {
		h.t.Fatalf("%s: %+v", command, output)
	}
	return strings.TrimSpace(output.Stdout)
}

func (h *harness) stage() (dir string) {
	h.t.Helper()
	var staged struct{ Dir string }
	if err := json.Unmarshal([]byte(h.succeed(h.Command("dsh", "--json"))), &staged); err != nil {
		h.t.Fatal(err)
	}
	return staged.Dir
}

func (h *harness) install() {
	h.t.Helper()
	h.succeed(h.Command("dsh", "--install", "--profile", h.profile))
}

// addScript loads a plugin of one file from testdata.
func (h *harness) addScript(name string, config args) {
	file := must(filepath.Abs(filepath.Join("testdata", name+".mjs")))
	h.rows = append(h.rows, args{"insert": []args{{"id": name, "name": file, "config": config}}})
}

// start runs DSH until the test ends, and returns what it prints.
func (h *harness) start(arguments ...string) io.Reader {
	h.t.Helper()
	patch := filepath.Join(h.home, "patch.yml")
	if err := os.WriteFile(patch, must(json.Marshal(append([]args{}, h.rows...))), 0o600); err != nil {
		h.t.Fatal(err)
	}
	dsh := h.command("dsh", append([]string{"--profile", h.profile, "--patch", patch}, arguments...)...)
	stdout, printed := io.Pipe()
	dsh.Stdout, dsh.Stderr, dsh.WaitDelay = printed, os.Stderr, patience
	if err := dsh.Start(); err != nil {
		h.t.Fatal(err)
	}
	go func() {
		printed.CloseWithError(dsh.Wait())
		close(h.model.dshEnded)
	}()
	h.t.Cleanup(func() {
		stdout.Close()
		_ = dsh.Process.Signal(syscall.SIGTERM) // it may have ended
		<-h.model.dshEnded
	})
	return stdout
}

// startHeadless returns the one conversation, at the model's first turn.
func (h *harness) startHeadless() *conversation {
	h.t.Helper()
	go io.Copy(io.Discard, h.start("Follow the script.")) //nolint:errcheck // the model sees all that matters
	return h.model.next(h.t)
}

// startWeb returns the address of DSH's page.
func (h *harness) startWeb() string {
	h.t.Helper()
	stdout := h.start("--no-open", "--host", "127.0.0.1", "--port", "0")
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if url := regexp.MustCompile(`http://127\.0\.0\.1:\d+`).FindString(lines.Text()); url != "" {
			go io.Copy(io.Discard, stdout) //nolint:errcheck // the model sees all that matters
			return url
		}
	}
	h.t.Fatal("DSH ended before it served its page")
	return ""
}
