// Package sitetest drives the real binary as its users do: over MCP and from a shell.
// The tests of one package share a hub and its browser; each client is a session with its own workspace.
package sitetest

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"github.com/sitehand/sitehand/drivers/launch"
	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/runtime/wire"
)

// patience is long, because a test fails on a result and never on a slow machine.
const patience = 3 * time.Minute

// scratch holds the package's binary, home and race reports.
var scratch string

func sharedHome() string { return filepath.Join(scratch, "home") }

// Main is a package's TestMain. It fails the run if a process, a temporary profile or a race report is left.
func Main(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "sitetest-"); err != nil {
		log.Fatal(err)
	}
	code := m.Run()
	stopUsersBrowser()
	if code != 0 {
		hubLog, _ := os.ReadFile(wire.LogPath(sharedHome())) // a hub may never have started
		fmt.Printf("The hub's log ends:\n%s", hubLog[max(0, len(hubLog)-4000):])
	}
	if err := errors.Join(retire(sharedHome()), raceReports(), os.RemoveAll(scratch)); err != nil {
		fmt.Println("FAIL:", err)
		code = 1
	}
	os.Exit(code)
}

// Home returns a home for a test that needs a hub to itself. Pass it on as "SITEHAND_HOME=" + home.
func Home(t testing.TB, name string) string {
	t.Helper()
	home := filepath.Join(t.TempDir(), name)
	t.Cleanup(func() {
		if err := retire(home); err != nil {
			t.Error(err)
		}
	})
	return home
}

// WarmHome is Home for a test that captures, and has no need to see the modules compiled afresh.
func WarmHome(t testing.TB) string {
	t.Helper()
	home := Home(t, "home")
	Binary()
	if err := errors.Join(os.MkdirAll(home, 0o700), os.Symlink(filepath.Join(sharedHome(), "cache"), filepath.Join(home, "cache"))); err != nil {
		t.Fatal(err)
	}
	return home
}

// Binary is the path of sitehand, built from this tree, and with the race detector if the test was.
func Binary() string { return binary() }

var binary = sync.OnceValue(func() string {
	path, err := build()
	if err != nil {
		log.Fatalf("building sitehand: %v", errors.Join(err, os.RemoveAll(scratch)))
	}
	return path
})

func build() (string, error) {
	if scratch == "" {
		return "", errors.New("the package's TestMain must call sitetest.Main")
	}
	goMod, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return "", err
	}
	root := filepath.Dir(string(bytes.TrimSpace(goMod)))
	dependOnSource(root)
	// Compiling the modules takes ten times as long under the race detector, so all packages share the result.
	cache := filepath.Join(root, ".cache", "sitetest", "compiled")
	if err := errors.Join(os.MkdirAll(cache, 0o755), os.MkdirAll(sharedHome(), 0o700), os.Symlink(cache, filepath.Join(sharedHome(), "cache"))); err != nil {
		return "", err
	}

	shared := filepath.Join(root, ".cache", "sitetest", "sitehand")
	args := []string{"build", "-buildvcs=false", "-ldflags=-s"}
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		shared, args = shared+"-race", append(args, "-race")
	}
	// Packages take turns, so that the first one links and the others find the binary up to date.
	lock := flock.New(shared + ".lock")
	if err := errors.Join(os.MkdirAll(filepath.Dir(shared), 0o755), lock.Lock()); err != nil {
		return "", err
	}
	defer lock.Close()
	compile := exec.Command("go", append(args, "-o", shared, "./cmd/sitehand")...)
	compile.Dir = root
	if output, err := compile.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w\n%s", err, output)
	}
	// The next package touches the shared file, which a hub would take for a newer build.
	own := filepath.Join(scratch, "sitehand")
	program, err := os.ReadFile(shared)
	return own, errors.Join(err, browsertest.WriteProgram(own, program))
}

// dependOnSource lists the binary's folders, so that `go test` does not reuse a result after they change.
func dependOnSource(root string) {
	for _, folder := range []string{"cmd", "drivers", "extension", "hostapi", "internal", "runtime", "scripts"} {
		_ = filepath.WalkDir(filepath.Join(root, folder), func(_ string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Name() == "node_modules" {
				return fs.SkipDir
			}
			return nil
		})
	}
}

// retire stops a home's hub, and reports what it leaves behind.
func retire(home string) error {
	if _, err := os.Stat(wire.RunDir(home)); err != nil {
		return nil
	}
	stop := exec.Command(Binary(), "stop", "--home", home)
	stop.Env = environment(nil)
	if output, err := stop.CombinedOutput(); err != nil {
		return fmt.Errorf("stopping the hub: %w: %s", err, output)
	}
	if !poll(func() bool { return len(Processes(home)) == 0 }) {
		return fmt.Errorf("processes outlived the hub: %q", Processes(home))
	}
	if left := Profiles(home); len(left) > 0 {
		return fmt.Errorf("temporary files outlived the hub: %q", left)
	}
	return nil
}

// Profiles lists the temporary profiles of a home.
func Profiles(home string) []string {
	entries, _ := os.ReadDir(launch.ScratchRoot(home)) // no folder is no profiles
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

// Processes lists the command lines of the processes that belong to a home. Only Linux shows them.
func Processes(home string) []string {
	var found []string
	folders, _ := filepath.Glob("/proc/[0-9]*") // the pattern is well formed
	for _, folder := range folders {
		// A process that has ended meanwhile reads as empty.
		line, _ := os.ReadFile(filepath.Join(folder, "cmdline"))
		if bytes.Contains(line, []byte(home)) {
			found = append(found, strings.ReplaceAll(string(line), "\x00", " "))
		}
	}
	return found
}

func raceReports() (err error) {
	reports, _ := filepath.Glob(filepath.Join(scratch, "race.*")) // the pattern is well formed
	for _, path := range reports {
		report, readErr := os.ReadFile(path)
		err = errors.Join(err, readErr, fmt.Errorf("sitehand has a data race:\n%s", report))
	}
	return err
}

// Eventually waits for something that happens in another process and sends no word.
func Eventually(t testing.TB, what string, happened func() bool) {
	t.Helper()
	if !poll(happened) {
		t.Fatalf("gave up waiting until %s", what)
	}
}

func poll(happened func() bool) bool {
	for deadline := time.Now().Add(patience / 3); time.Now().Before(deadline); time.Sleep(25 * time.Millisecond) {
		if happened() {
			return true
		}
	}
	return false
}
