// Package many tests the commands that take many URLs or bundles, and the profiles that keep a login for them.
package many

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/sitetest"
)

func TestMain(m *testing.M) { sitetest.Main(m) }

type batchReport struct {
	Failed  int
	Results []struct {
		URL, Dir, State string
		Error           *fault.Error
	}
}

func decode(t *testing.T, output sitetest.Output, code int) (report batchReport) {
	t.Helper()
	if err := json.Unmarshal([]byte(output.Stdout), &report); err != nil || output.Code != code {
		t.Fatalf("exit %d, %v\n%s%s", output.Code, err, output.Stdout, output.Stderr)
	}
	return report
}

func TestManyURLsAndThenTheirBundles(t *testing.T) {
	var redeployed atomic.Bool
	origin := browsertest.ServeHandler(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/gone" {
			w.WriteHeader(http.StatusGone)
		}
		id := "buy"
		if redeployed.Load() && r.URL.Path == "/b" {
			id = "purchase"
		}
		_, _ = io.WriteString(w, `<!doctype html><title>Page `+r.URL.Path+`</title><button id=`+id+`>Buy</button>`)
	}))
	shell := sitetest.NewShell(t, "SITEHAND_SETTLE_MS=0")
	list := shell.WriteFile("urls.txt", "\ufeff# pages\r\n"+origin+"/b#part\r\n\r\nhttp://nowhere.invalid/ # gone\r\n"+origin+"/c?token=abcdef0123456789\r\n")
	output := shell.CLI("capture", origin+"/a", "--list", list, "--parallel", "3", "--json")
	report := decode(t, output, 1)
	if report.Failed != 1 || report.Results[2].Error.Code != fault.NavigationFailed || strings.Contains(output.Stdout, "abcdef0123456789") {
		t.Fatalf("the report is %s", output.Stdout)
	}
	for index, title := range map[int]string{0: "Page /a", 1: "Page /b", 3: "Page /c"} {
		if meta, err := os.ReadFile(filepath.Join(report.Results[index].Dir, "meta.json")); !strings.Contains(string(meta), title) {
			t.Errorf("bundle %d is not of %s: %v", index, title, err)
		}
	}

	if gone := shell.CLI("capture", origin+"/a", origin+"/gone"); !strings.Contains(gone.Stdout, "HTTP status 410") {
		t.Errorf("an error page went unremarked:\n%s", gone.Stdout)
	}

	redeployed.Store(true)
	checked := shell.CLI("check", report.Results[0].Dir, report.Results[1].Dir, "absent", "--parallel", "2")
	if checked.Code != 1 || !strings.Contains(checked.Stdout, "#purchase") || !strings.Contains(checked.Stdout, "1 of 3 ok, 1 drift, 1 failed.") {
		t.Errorf("exit %d:\n%s%s", checked.Code, checked.Stdout, checked.Stderr)
	}
	if output := shell.CLI("capture", "--list", shell.WriteFile("empty.txt", "# none\n")); output.Code != 2 {
		t.Errorf("an empty list exits %d", output.Code)
	}
}

func TestAnInterruptKeepsFinishedBundles(t *testing.T) {
	reached := make(chan struct{}, 1)
	origin := browsertest.ServeHandler(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/stuck" {
			reached <- struct{}{}
			<-r.Context().Done()
		}
		_, _ = io.WriteString(w, "<title>Done</title>")
	}))
	shell := sitetest.NewShell(t, "SITEHAND_SETTLE_MS=0")
	command := shell.Command("capture", origin+"/first", origin+"/stuck", origin+"/never")
	finished := make(chan sitetest.Output)
	var printed strings.Builder
	command.Stdout = &printed
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		_ = command.Wait()
		finished <- sitetest.Output{Stdout: printed.String(), Code: command.ProcessState.ExitCode()}
	}()
	<-reached
	if err := command.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if output := <-finished; output.Code != 1 || !strings.Contains(output.Stdout, "1 of 3 ok, 2 interrupted.") {
		t.Errorf("exit %d:\n%s", output.Code, output.Stdout)
	}
	if bundles, _ := filepath.Glob(filepath.Join(shell.Workspace, "captures", "*", "*")); len(bundles) != 1 {
		t.Errorf("the bundles are %q", bundles)
	}
	if listed := shell.CLI("call", "browser_list"); !strings.Contains(listed.Stdout, `"count": 0`) {
		t.Errorf("pages were left:\n%s", listed.Stdout)
	}
}

// display returns a screen for windows that nobody sees.
func display(t *testing.T) string {
	t.Helper()
	server := exec.Command("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset")
	number, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatalf("this test needs Xvfb, which `make test` installs: %v", err)
	}
	t.Cleanup(func() {
		_ = server.Process.Signal(syscall.SIGTERM)
		_ = server.Wait()
	})
	line := make([]byte, 16)
	size, err := number.Read(line)
	if err != nil {
		t.Fatal(err)
	}
	return "DISPLAY=:" + strings.TrimSpace(string(line[:size]))
}

func TestALoginInAWindowServesLaterCaptures(t *testing.T) {
	signedIn := make(chan struct{}, 1)
	site := http.NewServeMux()
	site.HandleFunc("/login", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "sid", Value: "lasts-for-the-session", HttpOnly: true})
		http.Redirect(w, r, "/welcome", http.StatusFound)
	})
	site.HandleFunc("/welcome", func(http.ResponseWriter, *http.Request) { signedIn <- struct{}{} })
	site.HandleFunc("/orders", func(w http.ResponseWriter, r *http.Request) {
		if _, err := r.Cookie("sid"); err == nil {
			_, _ = io.WriteString(w, "<title>Your orders</title>")
		}
	})
	origin := browsertest.ServeHandler(t, site)
	env := []string{"SITEHAND_BROWSER=launched", "SITEHAND_SETTLE_MS=0", "SITEHAND_EXECUTABLE=" + browsertest.FullExecutable()}
	if runtime.GOOS == "linux" {
		env = append(env, display(t))
	}
	shell := sitetest.NewShell(t, env...)
	login := shell.Command("login", origin+"/login", "--profile", "work")
	keyboard, err := login.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	finished := make(chan sitetest.Output, 1)
	go func() { finished <- shell.Run(login) }()
	select {
	case <-signedIn:
	case output := <-finished:
		t.Fatalf("login ended early: %s", output.Stderr)
	}
	if busy := shell.CLI("capture", origin+"/orders", "--profile", "work"); busy.Code != 1 || !strings.Contains(busy.Stderr, "in use by sitehand (process ") {
		t.Errorf("a capture during the login gave exit %d: %s", busy.Code, busy.Stderr)
	}
	_, _ = io.WriteString(keyboard, "\n")
	if output := <-finished; output.Code != 0 {
		t.Fatal(output.Stderr)
	}
	// The second capture needs what the first one's browser has saved.
	for range 2 {
		var bundle struct{ Dir string }
		output := shell.CLI("capture", origin+"/orders", "--profile", "Work", "--json")
		_ = json.Unmarshal([]byte(output.Stdout), &bundle)
		if meta, _ := os.ReadFile(filepath.Join(bundle.Dir, "meta.json")); !strings.Contains(string(meta), "Your orders") {
			t.Fatalf("the capture was not signed in: %s%s", meta, output.Stderr)
		}
	}
	if output := shell.CLI("login", origin); output.Code != 2 {
		t.Errorf("a login without a profile exits %d", output.Code)
	}
	if runtime.GOOS == "linux" {
		blind := sitetest.NewShell(t, "DISPLAY=", "WAYLAND_DISPLAY=")
		sitetest.Has(t, blind.CLI("login", origin, "--profile", "work").Stderr, "no display", "capture --steps")
	}
}
