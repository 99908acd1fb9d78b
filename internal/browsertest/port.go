package browsertest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sitehand/sitehand/drivers/launch"
)

// WithPort starts a full browser that also has a debugging port, as a user's own would. It ends with the test.
func WithPort(t testing.TB) (browser *launch.Browser, port string) {
	t.Helper()
	home := t.TempDir()
	browser, err := launch.Start(t.Context(), launch.Options{
		Executable: FullExecutable(), Headless: true, Home: home, Flags: []string{"--remote-debugging-port=0"},
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(browser.Close)
	for t.Context().Err() == nil && browser.Err() == nil {
		files, _ := filepath.Glob(filepath.Join(launch.ScratchRoot(home), "*", "profile", "DevToolsActivePort")) // the pattern is well formed
		for _, file := range files {
			if record, _ := os.ReadFile(file); strings.Contains(string(record), "\n") {
				return browser, strings.Fields(string(record))[0]
			}
		}
		time.Sleep(10 * time.Millisecond) // the file is written in the background, with no word
	}
	t.Fatal("the browser opened no port")
	return nil, ""
}
