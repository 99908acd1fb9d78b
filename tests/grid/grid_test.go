//go:build grid

// Package grid tests sitehand on a real Selenium Grid. `make test-grid` installs one and runs it.
package grid

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/sitetest"
)

func TestMain(m *testing.M) { sitetest.Main(m) }

const jar = "../../.cache/selenium/selenium-server-4.20.0.jar"

// lastPort starts below the range that the system hands out, where any program could be given a port while Java starts.
var lastPort = 20_000 + os.Getpid()%500*20

func freePort(t *testing.T) string {
	t.Helper()
	for range 100 {
		lastPort++
		if listener, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(lastPort)); err == nil {
			listener.Close()
			return strconv.Itoa(lastPort)
		}
	}
	t.Fatalf("no port is free up to %d", lastPort)
	return ""
}

// selenium starts a role of the Grid, and returns a way to kill it with its browsers.
func selenium(t *testing.T, role string, args ...string) (kill func()) {
	t.Helper()
	command := exec.Command("java", append([]string{"-XX:TieredStopAtLevel=1", "-jar", jar, role, "--host", "127.0.0.1"}, args...)...)
	command.Env = append(os.Environ(), "SE_OFFLINE=true", "TMPDIR="+t.TempDir())
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	kill = sync.OnceFunc(func() {
		_ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL)
		_ = command.Wait()
	})
	t.Cleanup(kill)
	return kill
}

func nodeFlags(t *testing.T, slots int) []string {
	t.Helper()
	driver, err := exec.LookPath("chromedriver")
	if err != nil {
		t.Fatal(err)
	}
	return []string{
		"--detect-drivers", "false", "--override-max-sessions", "true", "--max-sessions", strconv.Itoa(slots), "--driver-configuration",
		"display-name=chrome", "max-sessions=" + strconv.Itoa(slots), "webdriver-executable=" + driver,
		fmt.Sprintf(`stereotype={"browserName":"chrome","goog:chromeOptions":{"binary":%q}}`, browsertest.FullExecutable()),
	}
}

// awaitSlots waits until the Grid has so many slots, and so many of them in use.
func awaitSlots(t *testing.T, grid string, total, used int) {
	t.Helper()
	sitetest.Eventually(t, fmt.Sprintf("%d of %d slots are in use", used, total), func() bool {
		response, err := http.Get(grid + "/status")
		if err != nil {
			return false
		}
		defer response.Body.Close()
		status, _ := io.ReadAll(response.Body)
		slots := strings.Count(string(status), `"lastStarted"`)
		return slots == total && slots-strings.Count(string(status), `"session": null`) == used
	})
}

func TestStandalone(t *testing.T) {
	const idleTimeout = 20 * time.Second
	port := freePort(t)
	selenium(t, "standalone", append([]string{"--port", port, "--session-timeout", strconv.Itoa(int(idleTimeout.Seconds()))}, nodeFlags(t, 2)...)...)
	grid := "http://127.0.0.1:" + port
	awaitSlots(t, grid, 2, 0)

	behind, _ := url.Parse(grid)
	guarded := browsertest.ServeHandler(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "grid-key-1" {
			http.Error(w, "who are you?", http.StatusUnauthorized)
			return
		}
		http.StripPrefix("/sel", httputil.NewSingleHostReverseProxy(behind)).ServeHTTP(w, r)
	}))
	setting := func(password string) string {
		return "SITEHAND_GRID=" + strings.Replace(guarded, "//", "//team:"+password+"@", 1) + "/sel"
	}
	origin := browsertest.Serve(t, map[string]string{
		"/": `<title>On the Grid</title><input type=file onchange="files[0].text().then((text) => document.title = text)">
		<a download=a.txt href="data:,words">Save</a><button onclick="document.title = confirm('Sure?')">Ask</button>`,
	})
	open := sitetest.Args{"url": origin}
	if refused := sitetest.Start(t, setting("wrong-key-1")).Fail("browser_open", open, fault.BrowserUnavailable); !strings.Contains(refused.Text, "401") || strings.Contains(refused.Text, "wrong-key-1") {
		t.Errorf("a wrong password gave: %s", refused.Text)
	}

	first, second := sitetest.Start(t, setting("grid-key-1")), sitetest.Start(t, setting("grid-key-1"))
	first.Open(origin)
	lastUsed := time.Now()
	page := second.Open(origin)
	awaitSlots(t, grid, 2, 2)
	says := func(result sitetest.Result, phrase string) {
		t.Helper()
		if !strings.Contains(result.Text, phrase) || strings.Contains(result.Text+string(result.JSON), "grid-key-1") {
			t.Errorf("want %q and no password in:\n%s", phrase, result.Text)
		}
	}
	says(second.Call("browser_status", nil), `"attached": true`)
	says(second.Call("site_act", sitetest.Args{"steps": []sitetest.Args{
		{"op": "upload", "selector": "input", "files": []string{second.WriteFile("note.txt", "sent along")}},
		{"op": "wait", "state": "settle"}, {"op": "eval", "expression": "document.title"},
	}}), "sent along")
	says(second.Call("browser_click", sitetest.Args{"pageId": page, "ref": "a"}), "on its own machine")
	says(second.Call("browser_click", sitetest.Args{"pageId": page, "ref": "button"}), "Sure?")
	second.Call("browser_dialog", sitetest.Args{"pageId": page, "accept": true})

	hasty := sitetest.Start(t, setting("grid-key-1"), "SITEHAND_ATTACH_TIMEOUT_MS=1500")
	// On a busy machine the time may run out before the Grid has answered at all.
	sitetest.Eventually(t, "a full Grid is named", func() bool {
		return strings.Contains(hasty.Fail("browser_open", open, fault.BrowserUnavailable).Text, "no free slot")
	})
	third := sitetest.Start(t, setting("grid-key-1"))
	waiting := third.Send("browser_open", open)
	second.Call("browser_close", sitetest.Args{"pageId": page})
	says(waiting.Wait(), "On the Grid")
	third.Close()
	awaitSlots(t, grid, 2, 1)
	second.Fail("browser_open", sitetest.Args{"url": "http://nowhere.invalid"}, fault.NavigationFailed)
	awaitSlots(t, grid, 2, 1)

	// The node looks for idle sessions only now and then.
	time.Sleep(time.Until(lastUsed.Add(idleTimeout + 15*time.Second)))
	says(first.Call("site_text", nil), "Save")
	first.Close()
	awaitSlots(t, grid, 2, 0)
}

func TestAHubWithTwoNodesLosesOne(t *testing.T) {
	port := freePort(t)
	grid := "http://127.0.0.1:" + port
	bus := []string{"--publish-events", "tcp://127.0.0.1:" + freePort(t), "--subscribe-events", "tcp://127.0.0.1:" + freePort(t)}
	selenium(t, "hub", append([]string{"--port", port}, bus...)...)
	node := func() func() {
		return selenium(t, "node", append(append([]string{"--port", freePort(t), "--grid-url", grid}, bus...), nodeFlags(t, 1)...)...)
	}
	node()
	killNode := node()
	awaitSlots(t, grid, 2, 0)

	// The first two pages are held until both nodes have one.
	var both sync.WaitGroup
	both.Add(2)
	origin := browsertest.ServeHandler(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/held" {
			both.Done()
			both.Wait()
			killNode()
		}
		_, _ = io.WriteString(w, "<title>Page</title><button>Go</button>")
	}))
	shell := sitetest.NewShell(t, "SITEHAND_GRID="+grid, "SITEHAND_SETTLE_MS=0")
	output := shell.CLI("capture", origin+"/held", origin+"/held?too", origin+"/3", origin+"/4", origin+"/5", "--parallel", "3", "--json")
	var report struct {
		Failed  int
		Results []struct{ Error *fault.Error }
	}
	if err := json.Unmarshal([]byte(output.Stdout), &report); err != nil || output.Code != 1 || report.Failed != 1 {
		t.Fatalf("exit %d, %v\n%s%s", output.Code, err, output.Stdout, output.Stderr)
	}
	if lost := cmp.Or(report.Results[0].Error, report.Results[1].Error); lost == nil || lost.Code != fault.BrowserUnavailable {
		t.Errorf("the lost node's URL gave %v", lost)
	}
	if bundles, _ := filepath.Glob(filepath.Join(shell.Workspace, "captures", "*", "*")); len(bundles) != 4 {
		t.Errorf("the bundles are %q", bundles)
	}
}
