package soak

import (
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"

	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/sitetest"
)

// endlessWork keeps every part busy, so that a fault finds one of them in the middle of something.
const endlessWork = `page.setDefaultTimeout(100000); await page.evaluate(() => fetch("/started"));
for (;;) { await page.click("#add"); await site.capture({ settleMs: 0 }); }`

// scene is a client at work in a home of its own.
type scene struct {
	t       *testing.T
	home    string
	env     []string
	client  *sitetest.Client
	url     string
	page    string
	started chan struct{}
	random  *rand.Rand
}

func newScene(t *testing.T, env ...string) *scene {
	t.Helper()
	s := &scene{t: t, home: sitetest.WarmHome(t), started: make(chan struct{}, 1), random: rand.New(rand.NewPCG(*seed, 0))}
	s.url = browsertest.ServeHandler(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/started" {
			s.started <- struct{}{}
		}
		pages(w, r)
	})) + "/?worker"
	s.env = append([]string{"SITEHAND_HOME=" + s.home, "SITEHAND_BROWSER=launched"}, env...)
	s.client = sitetest.Start(t, s.env...)
	s.page = s.client.Open(s.url)
	s.client.Call("site_capture", args{"settleMs": 0})
	return s
}

// strike runs the fault at a random moment of the work, and returns the call that was under way.
func (s *scene) strike(fault func()) sitetest.Pending {
	pending := s.client.Send("browser_run_code", args{"pageId": s.page, "code": endlessWork})
	select {
	case <-s.started:
	case <-time.After(time.Minute):
		s.t.Fatalf("the work did not start: %s", pending.Wait().Text)
	}
	time.Sleep(time.Duration(s.random.IntN(300)) * time.Millisecond)
	fault()
	return pending
}

func (s *scene) kill(which func(string) bool) func() {
	return func() {
		hub := hubOf(s.t, s.home).PID
		victims := below(s.t, hub, which)
		s.signal(syscall.SIGKILL, victims)
		s.awaitEnd(hub, victims)
	}
}

func (s *scene) signal(signal syscall.Signal, victims []procfs.Proc) {
	if len(victims) == 0 {
		s.t.Fatal("there was no such process")
	}
	for _, victim := range victims {
		_ = syscall.Kill(victim.PID, signal) // one may have ended with another
	}
}

// awaitEnd also waits for the hub to collect its own children, which is how it learns of their end.
func (s *scene) awaitEnd(hub int, processes []procfs.Proc) {
	s.t.Helper()
	sitetest.Eventually(s.t, "the processes have ended", func() bool {
		return !slices.ContainsFunc(processes, func(p procfs.Proc) bool {
			stat, err := p.Stat()
			return err == nil && (stat.State != "Z" || stat.NumThreads > 1 || stat.PPID == hub)
		})
	})
}

// killHub also sees that the hub's browser and workers go with it.
func (s *scene) killHub() {
	hub := hubOf(s.t, s.home).PID
	children := below(s.t, hub, func(string) bool { return true })
	if err := syscall.Kill(hub, syscall.SIGKILL); err != nil {
		s.t.Fatal(err)
	}
	s.awaitEnd(hub, children)
}

func (s *scene) expect(result sitetest.Result, failed bool, phrases ...string) {
	s.t.Helper()
	found := slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(result.Text, phrase) })
	if !found || failed != (result.Code != "") || result.Code == fault.Timeout {
		s.t.Errorf("want one of %q in:\n%s", phrases, result.Text)
	}
}

func (s *scene) reopen(phrases ...string) {
	s.t.Helper()
	opened := s.client.Call("browser_open", args{"url": s.url})
	s.expect(opened, false, phrases...)
	s.page = opened.String("pageId")
}

// expectWholeBundles captures once more, and looks at every bundle that the workspace has.
func (s *scene) expectWholeBundles() {
	s.t.Helper()
	s.client.Call("site_capture", args{"pageId": s.page, "settleMs": 0})
	bundles, _ := filepath.Glob(filepath.Join(s.client.Workspace, "captures", "127*", "[^.]*")) // the pattern is well formed
	for _, bundle := range bundles {
		for _, name := range []string{"meta.json", "dom.json", "README.md", "report.html"} {
			if info, err := os.Stat(filepath.Join(bundle, name)); err != nil || info.Size() == 0 {
				s.t.Errorf("%s is half written: %v", bundle, err)
			}
		}
	}
}

func TestEachPartIsKilledAtWork(t *testing.T) {
	s := newScene(t)
	for range *rounds {
		s.expect(s.strike(s.kill(isWorker)).Wait(), true, "worker", "process")
		s.expectWholeBundles()

		s.expect(s.strike(s.kill(isRenderer)).Wait(), true, "crashed")
		s.expect(s.client.Call("browser_navigate", args{"pageId": s.page, "type": "reload"}), false, "worker")
		s.expectWholeBundles()

		s.expect(s.strike(s.kill(isBrowser)).Wait(), true, "browser ended", "connection to the browser ended")
		s.reopen("started or reached again")
		s.expectWholeBundles()

		s.expect(s.strike(s.killHub).Wait(), true, "hub")
		s.reopen("hub")
		s.expectWholeBundles()
		if profiles := sitetest.Profiles(s.home); len(profiles) != 1 {
			t.Errorf("the killed hub's profile was left: %q", profiles)
		}

		s.strike(func() { _ = s.client.Relay.Process.Kill() })
		sitetest.Eventually(t, "the client's browser has gone", func() bool { return len(sitetest.Profiles(s.home)) == 0 })
		s.client = sitetest.Start(t, append(s.env, "SITEHAND_WORKSPACE="+s.client.Workspace)...)
		s.reopen("Opened")
		s.expectWholeBundles()
	}
}

func TestTwoSessionsOnANamedProfileOutliveItsBrowser(t *testing.T) {
	s := newScene(t, "SITEHAND_PROFILE=work", "SITEHAND_EXECUTABLE="+browsertest.FullExecutable())
	other := sitetest.Start(t, s.env...)
	for range *rounds {
		page := other.OpenTab(s.url)
		s.expect(s.strike(s.kill(isBrowser)).Wait(), true, "browser ended", "connection to the browser ended")
		s.reopen("started or reached again")
		page.Refuse("browser_snapshot", nil, fault.PageNotFound, "ended")
		sitetest.Has(t, other.Fail("site_text", nil, fault.PageNotFound).Text, "no current page: ", "ended")
	}
}

func TestTheDiskFillsAtWork(t *testing.T) {
	s := newScene(t)
	limitFiles := func(bytes uint64) {
		if err := unix.Prlimit(hubOf(t, s.home).PID, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: bytes, Max: unix.RLIM_INFINITY}, nil); err != nil {
			t.Fatal(err)
		}
	}
	for range *rounds {
		s.expect(s.strike(func() { limitFiles(2000) }).Wait(), true, "disk is full")
		s.expect(s.client.Send("browser_screenshot", args{"pageId": s.page}).Wait(), true, "disk is full")
		s.expect(s.client.Call("browser_run_code", args{"pageId": s.page, "code": `return "word ".repeat(1e4)`}), false, "disk is full")
		limitFiles(unix.RLIM_INFINITY)
		s.expectWholeBundles()
	}
	if drafts, _ := filepath.Glob(filepath.Join(s.client.Workspace, "captures", "127*", ".*")); len(drafts) > 0 {
		t.Errorf("drafts were left: %q", drafts)
	}
	if files, _ := filepath.Glob(filepath.Join(s.client.Workspace, "captures", "[so]*", "*")); len(files) > 0 {
		t.Errorf("half of a shot or of a reply was left: %q", files)
	}
}
