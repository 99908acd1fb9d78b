// Package standin puts a real Chromium in the place of a user's own browser, or of DSH Desktop.
package standin

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sitehand/sitehand/drivers"
	"github.com/sitehand/sitehand/drivers/launch"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/internal/sitetest"
)

// Chromium is a browser that sitehand knows only by its port.
type Chromium struct {
	// Address is its host and port, and SocketPath the path of its CDP socket.
	Address, SocketPath string

	browser drivers.Browser
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// StartChromium runs a browser until the test ends.
func StartChromium(t testing.TB) *Chromium {
	t.Helper()
	home := t.TempDir()
	browser, err := launch.Start(t.Context(), launch.Options{
		Executable: browsertest.Executable(), Headless: true, Home: home, Flags: []string{"--remote-debugging-port=0"},
	})
	must(t, err)
	t.Cleanup(browser.Close)
	var record []string
	sitetest.Eventually(t, "Chromium has recorded its port", func() bool {
		files, _ := filepath.Glob(filepath.Join(launch.ScratchRoot(home), "*", "profile", "DevToolsActivePort"))
		text, _ := os.ReadFile(strings.Join(files, ""))
		record = strings.Fields(string(text))
		return len(record) == 2
	})
	return &Chromium{Address: "127.0.0.1:" + record[0], SocketPath: record[1], browser: browser}
}

// Open opens a tab as the user would, and waits for it to load.
func (c *Chromium) Open(t testing.TB, url string) *page.Page {
	t.Helper()
	opened, err := c.newTab(t.Context())
	must(t, err)
	_, err = opened.Navigate(t.Context(), url, page.Load)
	must(t, err)
	return opened
}

func (c *Chromium) newTab(ctx context.Context) (*page.Page, error) {
	tab, err := c.browser.Open(ctx, drivers.OpenRequest{})
	if err != nil {
		return nil, err
	}
	session, err := c.browser.Attach(ctx, tab.ID)
	if err != nil {
		return nil, err
	}
	opened := page.New(page.Options{Browser: c.browser, Tab: tab, Session: session}, nil)
	return opened, opened.Ready(ctx)
}

// Shows reports whether a tab is at the URL.
func (c *Chromium) Shows(t testing.TB, url string) bool {
	t.Helper()
	tabs, err := c.browser.Tabs(t.Context())
	must(t, err)
	return slices.ContainsFunc(tabs, func(tab drivers.Tab) bool { return tab.URL == url })
}
