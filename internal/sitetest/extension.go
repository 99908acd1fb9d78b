package sitetest

import (
	"context"
	"encoding/json"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/internal/userbrowser"
)

// ThroughExtension reports whether SITEHAND_TEST_BROWSER asks for the tests to run in a user's browser, through the
// real extension. A test with a home of its own, or with SITEHAND_BROWSER=launched, still gets a launched one.
func ThroughExtension() bool { return os.Getenv("SITEHAND_TEST_BROWSER") == "extension" }

var (
	usersBrowser *userbrowser.Browser
	pairOnce     sync.Once
)

// modeEnvironment points a shell at the user's browser, which it starts and pairs on first need.
func modeEnvironment(extra []string) []string {
	ownChoice := func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains([]string{"SITEHAND_HOME", "SITEHAND_BROWSER", "SITEHAND_CDP", "SITEHAND_GRID", "SITEHAND_PROFILE"}, name)
	}
	if !ThroughExtension() || slices.ContainsFunc(extra, ownChoice) {
		return nil
	}
	pairOnce.Do(func() {
		if err := pairUsersBrowser(); err != nil {
			log.Fatalf("pairing the extension: %v", err)
		}
	})
	return []string{"SITEHAND_BROWSER=extension"}
}

func pairUsersBrowser() error {
	setUp := exec.Command(Binary(), "extension", "--json")
	setUp.Env, setUp.Stderr = environment(nil), os.Stderr
	output, err := setUp.Output()
	if err != nil {
		return err
	}
	var staged struct{ Dir, TokenFile string }
	if err := json.Unmarshal(output, &staged); err != nil {
		return err
	}
	usersBrowser, err = userbrowser.Start(userbrowser.Options{
		Executable: browsertest.FullExecutable(), Dir: filepath.Join(scratch, "user"), Extensions: []string{staged.Dir}, Window: UserHasWindow(),
	})
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	return usersBrowser.Pair(ctx, staged.TokenFile)
}

// UserHasWindow reports whether SITEHAND_TEST_WINDOW asks for the user's browser to have one, as under xvfb-run.
func UserHasWindow() bool { return os.Getenv("SITEHAND_TEST_WINDOW") != "" }

func stopUsersBrowser() {
	if usersBrowser != nil {
		usersBrowser.Quit()
	}
}

// consenting gives the consent that opening a tab in the user's browser needs, so that a test reads the same for both.
func consenting(tool string, args any) any {
	given, _ := args.(Args)
	if usersBrowser == nil || given == nil || tool != "browser_open" && (tool != "site_tabs" || given["action"] != "open") {
		return args
	}
	confirmed := Args{"confirmed": true}
	maps.Copy(confirmed, given)
	return confirmed
}
