package launch

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	cdptypes "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/storage"

	"github.com/sitehand/sitehand/drivers/attach"
	"github.com/sitehand/sitehand/drivers/cdp"
)

const (
	// sessionCookieLife is how long a profile keeps a cookie that a browser would drop when it closes.
	sessionCookieLife = 30 * 24 * time.Hour
	// noteEvery is less than a person takes to see that they are signed in and close the window.
	noteEvery = 500 * time.Millisecond
)

// cookieKeeper gives session cookies an expiry, since many logins consist of nothing else.
// Chrome drops them with its last window, even if it goes on running. They are not written earlier,
// as that could undo a value that an open page has just renewed.
type cookieKeeper struct {
	browser *attach.Browser

	mu sync.Mutex
	// noted is the jar as it last was with a window open.
	noted []*network.Cookie
	// closing has the tabs that were asked to close, and may still be listed.
	closing map[string]bool
}

// beforeClosing keeps the cookies if no other tab will stay.
func (k *cookieKeeper) beforeClosing(ctx context.Context, tabID string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	tabs, err := k.browser.Tabs(ctx)
	closing := map[string]bool{}
	for _, tab := range tabs {
		if tab.ID == tabID || k.closing[tab.ID] {
			closing[tab.ID] = true
		}
	}
	if k.closing = closing; err == nil && len(closing) == len(tabs) {
		err = k.keepPresent(ctx)
	}
	k.report(err)
}

// beforeQuitting keeps the cookies, whether or not a window is left.
func (k *cookieKeeper) beforeQuitting(ctx context.Context) {
	k.note(ctx)
	k.mu.Lock()
	defer k.mu.Unlock()
	k.report(k.keepPresent(ctx))
}

// watchWindows polls, as no event comes before a person closes a window, nor when a cookie changes.
// Chrome's own setting for keeping them also loads the last tabs again, and only its user may set it on Windows or macOS.
func (k *cookieKeeper) watchWindows() {
	ticker := time.NewTicker(noteEvery)
	defer ticker.Stop()
	for {
		select {
		case <-k.browser.Root().Done():
			return
		case <-ticker.C:
			ctx, cancel := context.WithTimeout(context.Background(), flushTimeout)
			k.note(ctx)
			cancel()
		}
	}
}

// note reads the jar while there is a window, and puts it back once there is none.
func (k *cookieKeeper) note(ctx context.Context) {
	k.mu.Lock()
	defer k.mu.Unlock()
	// In this order, a listed tab shows that the jar was still whole.
	jar, jarErr := cdp.Do(ctx, k.browser.Root(), storage.GetCookies, storage.GetCookiesParams{})
	tabs, tabsErr := k.browser.Tabs(ctx)
	switch err := errors.Join(jarErr, tabsErr); {
	case err != nil:
		k.report(err)
	case len(tabs) > 0:
		k.noted = jar.Cookies
	default:
		k.report(k.keep(ctx, k.noted))
	}
}

func (k *cookieKeeper) keepPresent(ctx context.Context) error {
	jar, err := cdp.Do(ctx, k.browser.Root(), storage.GetCookies, storage.GetCookiesParams{})
	if err != nil {
		return err
	}
	return k.keep(ctx, jar.Cookies)
}

func (k *cookieKeeper) keep(ctx context.Context, cookies []*network.Cookie) (err error) {
	k.noted = nil
	// Each is set alone, so that one which Chrome will not take back does not cost the others.
	var pending []cdp.Pending[cdp.Empty]
	for _, cookie := range cookies {
		if !cookie.Session || cookie.PartitionKeyOpaque {
			continue
		}
		param := &network.CookieParam{
			Name: cookie.Name, Value: cookie.Value, Path: cookie.Path, Domain: cookie.Domain,
			Secure: cookie.Secure, HTTPOnly: cookie.HTTPOnly, SameSite: cookie.SameSite, Priority: cookie.Priority,
			SourceScheme: cookie.SourceScheme, SourcePort: cookie.SourcePort, PartitionKey: cookie.PartitionKey,
			Expires: cdptypes.TimeSinceEpoch(time.Now().Add(sessionCookieLife).Unix()),
		}
		pending = append(pending, cdp.Start(k.browser.Root(), storage.SetCookies, storage.SetCookiesParams{Cookies: []*network.CookieParam{param}}))
	}
	for _, set := range pending {
		_, setErr := set.Wait(ctx)
		err = errors.Join(err, setErr)
	}
	return err
}

func (k *cookieKeeper) report(err error) {
	if err != nil && k.browser.Err() == nil {
		slog.Warn("the profile's session cookies were not kept", "error", err)
	}
}
