//go:build unix

package launch_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/chromedp/cdproto/target"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/drivers/launch"
	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/sitetest"
)

func writeProgram(t *testing.T, dir, name, script string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte("#!/bin/sh\n"+script), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestFindPrefersTheShellOnlyWhereAllowed(t *testing.T) {
	dir := t.TempDir()
	env := launch.Env{"PATH=/absent", "PATH=" + dir}
	edge, shell := writeProgram(t, dir, "microsoft-edge", ""), writeProgram(t, dir, "chrome-headless-shell", "")
	for allowShell, want := range map[bool]string{true: shell, false: edge} {
		if got, err := launch.Find("", env, allowShell); got != want {
			t.Errorf("found %s, %v", got, err)
		}
	}
	if _, err := launch.Find("chromium", env, true); !fault.Is(err, fault.BrowserUnavailable) {
		t.Errorf("a missing executable gave %v", err)
	}
}

func TestAFailedStartSaysWhyAndLeavesNothing(t *testing.T) {
	home := t.TempDir()
	_, err := launch.Start(t.Context(), launch.Options{Executable: writeProgram(t, t.TempDir(), "broken", "echo libnss is missing >&2; exit 1"), Home: home})
	if !fault.Is(err, fault.BrowserUnavailable) || !strings.Contains(err.Error(), "libnss is missing") {
		t.Errorf("the error is %v", err)
	}
	if left, _ := os.ReadDir(launch.ScratchRoot(home)); len(left) > 0 {
		t.Errorf("%s was left", left[0].Name())
	}
}

func TestABrowserThatIsTooOldIsRefusedByName(t *testing.T) {
	for product, tooOld := range map[string]bool{
		"Chrome/133.0.6943.141": true, "HeadlessChrome/99.0.4844.51": true, "Edg/133.0.3065.92": true,
		"Chrome/134.0.6998.35": false, "Other/2.0": false,
	} {
		home := t.TempDir()
		program := writeProgram(t, t.TempDir(), "browser",
			`head -c 1 <&3 >/dev/null; printf '{"id":1,"result":{"product":"`+product+`"}}\0' >&4; exec cat <&3 >/dev/null`)
		b, err := launch.Start(t.Context(), launch.Options{Executable: program, Home: home})
		if err == nil {
			b.Close()
		}
		refused := fault.Is(err, fault.BrowserUnavailable) && strings.Contains(err.Error(), program+" is "+product+", which is too old")
		if tooOld && !refused || !tooOld && err != nil {
			t.Errorf("%s gave %v", product, err)
		}
		if left, _ := os.ReadDir(launch.ScratchRoot(home)); len(left) > 0 {
			t.Errorf("%s left %s", product, left[0].Name())
		}
	}
}

func TestAHugeCommandIsRefusedAndTheBrowserAnswersOn(t *testing.T) {
	b, err := launch.Start(t.Context(), launch.Options{Executable: browsertest.Executable(), Headless: true, Home: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	defer b.Close()
	_, err = cdp.Do(t.Context(), b.Root(), target.CreateTarget, target.CreateTargetParams{URL: strings.Repeat("x", 101<<20)})
	if !fault.Is(err, fault.Limit) {
		t.Errorf("the error is %v", err)
	}
	if _, err := b.Tabs(t.Context()); err != nil {
		t.Error(err)
	}
}

func TestABrowserThatFreezesIsEnded(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	b, err := launch.Start(t.Context(), launch.Options{Executable: browsertest.Executable(), Headless: true, Home: home})
	if err != nil {
		t.Fatal(err)
	}
	defer b.Close()
	if err := syscall.Kill(-b.PID(), syscall.SIGSTOP); err != nil {
		t.Fatal(err)
	}
	b.Root().Conn().CloseWhenSilent(10 * time.Millisecond)
	for err == nil {
		_, err = b.Tabs(t.Context())
	}
	if !fault.Is(err, fault.BrowserUnavailable) || !strings.Contains(err.Error(), "has not answered") {
		t.Errorf("the error is %v", err)
	}
	sitetest.Eventually(t, "the profile has gone with its browser", func() bool { return len(sitetest.Profiles(home)) == 0 })
}

func TestAProfileHasOneHolderAndOutlivesADeadOne(t *testing.T) {
	options := launch.Options{Executable: browsertest.FullExecutable(), Headless: true, Home: t.TempDir(), Profile: "Work"}
	data := filepath.Join(options.Home, "profiles", "work")
	if err := errors.Join(os.MkdirAll(data, 0o700), os.Symlink("another-machine-1", filepath.Join(data, "SingletonLock"))); err != nil {
		t.Fatal(err)
	}
	first, err := launch.Start(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	defer first.Close()
	options.Profile = "work"
	if _, err := launch.Start(t.Context(), options); err == nil || !strings.Contains(err.Error(), "in use by sitehand (process ") {
		t.Errorf("a second start gave %v", err)
	}
	options.Profile = "../work"
	if _, err := launch.Start(t.Context(), options); !fault.Is(err, fault.InvalidArgument) {
		t.Errorf("a path as a name gave %v", err)
	}
}
