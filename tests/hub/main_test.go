// Package hub_test holds the hub, the relay and the commands to their lifetimes and faults.
package hub_test

import (
	"net/http"
	"os"
	"regexp"
	"strconv"
	"testing"

	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/internal/sitetest"
	"github.com/sitehand/sitehand/runtime/wire"
)

func TestMain(m *testing.M) { sitetest.Main(m) }

type args = sitetest.Args

// site serves a form, and /hang, which never answers. reached hears of each request for that.
func site(t testing.TB) (origin string, reached <-chan struct{}) {
	hanging := make(chan struct{}, 16)
	pages := http.NewServeMux()
	pages.HandleFunc("/hang", func(_ http.ResponseWriter, r *http.Request) {
		hanging <- struct{}{}
		<-r.Context().Done()
	})
	pages.Handle("/", browsertest.Files(map[string]string{
		"/":      `<title>Form</title><input id="q" aria-label="Query"><button onclick="fetch('/api/search?q=' + q.value)">Go</button>`,
		"/other": `<title>Other</title>`,
	}))
	return browsertest.ServeHandler(t, pages), hanging
}

// ownHome returns a home with no hub yet, and the variable that selects it.
func ownHome(t *testing.T) (home, variable string) {
	home = sitetest.Home(t, "home")
	return home, "SITEHAND_HOME=" + home
}

// hubsStarted lists the process id of each hub that has served the home.
func hubsStarted(t *testing.T, home string) (pids []int) {
	t.Helper()
	log, err := os.ReadFile(wire.LogPath(home))
	must(t, err)
	for _, match := range regexp.MustCompile(`hub started pid=(\d+)`).FindAllSubmatch(log, -1) {
		pid, err := strconv.Atoi(string(match[1]))
		must(t, err)
		pids = append(pids, pid)
	}
	return pids
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func mustMatch(t *testing.T, text, pattern string) {
	t.Helper()
	if !regexp.MustCompile(pattern).MatchString(text) {
		t.Errorf("%q does not match %s", text, pattern)
	}
}

// mustExit checks a command's exit code, and returns all that it printed.
func mustExit(t *testing.T, code int, output sitetest.Output) string {
	t.Helper()
	if output.Code != code {
		t.Fatalf("want exit code %d, got %+v", code, output)
	}
	return output.Stdout + output.Stderr
}
