package launch_test

import (
	"context"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/storage"

	"github.com/sitehand/sitehand/drivers"
	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/drivers/launch"
	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/internal/sitetest"
)

func TestAProfileKeepsSessionCookiesPastItsLastWindow(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	options := launch.Options{Executable: browsertest.FullExecutable(), Headless: true, Home: t.TempDir(), Profile: "work"}
	b, err := launch.Start(ctx, options)
	check(err)
	defer func() { b.Close() }()

	signInAndClose := func(cookie string, windows int, closeTab func(context.Context, string) error) {
		var tabs []drivers.Tab
		for range windows {
			tab, err := b.Open(ctx, drivers.OpenRequest{})
			check(err)
			tabs = append(tabs, tab)
		}
		_, err := cdp.Do(ctx, b.Root(), storage.SetCookies,
			storage.SetCookiesParams{Cookies: []*network.CookieParam{{Name: cookie, Value: "1", URL: "http://127.0.0.1/"}}})
		check(err)
		var closing sync.WaitGroup
		for _, tab := range tabs {
			closing.Go(func() {
				if err := closeTab(ctx, tab.ID); err != nil {
					t.Error(err)
				}
			})
		}
		closing.Wait()
		sitetest.Eventually(t, "the windows have closed", func() bool {
			left, err := b.Tabs(ctx)
			return err == nil && len(left) == 0
		})
	}
	signInAndClose("closed-by-sitehand", 2, b.CloseTab)
	signInAndClose("closed-by-hand", 1, func(ctx context.Context, id string) error {
		b.NoteCookies(ctx)
		return b.Browser.CloseTab(ctx, id)
	})
	b.Close()

	again, err := launch.Start(ctx, options)
	check(err)
	b = again
	jar, err := cdp.Do(ctx, b.Root(), storage.GetCookies, storage.GetCookiesParams{})
	check(err)
	if len(jar.Cookies) != 2 {
		t.Errorf("of 2 cookies, the profile kept %+v", jar.Cookies)
	}
}
