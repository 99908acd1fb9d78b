// Package pagetest opens pages for the tests of packages below the host API. One browser serves a test binary.
package pagetest

import (
	"context"
	"errors"
	"log"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/sitehand/sitehand/drivers"
	"github.com/sitehand/sitehand/drivers/launch"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/internal/browsertest"
)

var browser func() (*launch.Browser, error)

// Main runs a package's tests, and then ends the browser. Call it from TestMain.
func Main(m *testing.M) {
	home, err := os.MkdirTemp("", "sitehand-test-")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(home)
	var started *launch.Browser
	browser = sync.OnceValues(func() (*launch.Browser, error) {
		started, err = launch.Start(context.Background(), launch.Options{Executable: browsertest.Executable(), Headless: true, Home: home})
		return started, err
	})
	m.Run()
	if started != nil {
		started.Close()
	}
}

// Open returns a loaded page with cookies of its own, which closes with the test.
func Open(t testing.TB, url string) *page.Page {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	b, err := browser()
	must(err)
	jar, err := b.NewContext(ctx)
	must(err)
	tab, err := b.Open(ctx, drivers.OpenRequest{Context: jar})
	must(err)
	t.Cleanup(func() {
		if err := errors.Join(b.CloseTab(context.Background(), tab.ID), b.CloseContext(context.Background(), jar)); err != nil {
			t.Log(err)
		}
	})
	session, err := b.Attach(ctx, tab.ID)
	must(err)
	p := page.New(page.Options{
		ID: tab.ID, Browser: b, Tab: tab, Session: session,
		KeepDownload: func(_ string, file drivers.DownloadEnded) (string, int64, error) { return file.Path, 0, nil },
	}, nil)
	must(p.Ready(ctx))
	_, err = p.Navigate(ctx, url, page.Load)
	must(err)
	return p
}
