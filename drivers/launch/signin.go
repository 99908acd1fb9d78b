package launch

import (
	"context"
	"errors"
	"time"

	cdptypes "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/storage"
	"github.com/chromedp/cdproto/target"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/internal/notify"
)

// SignIn shows a window at the URL for a person to use, calls shown, and returns when its last tab
// has closed or ctx has ended. Either way the profile keeps the login.
func SignIn(ctx context.Context, options Options, url string, shown func()) error {
	// Nothing drives this window, and some sign-in pages refuse one that says otherwise.
	options.Flags = append(options.Flags, "--disable-blink-features=AutomationControlled")
	b, err := Start(ctx, options)
	if err != nil {
		return err
	}
	defer b.Close()
	var closed notify.Signal
	cdp.On(b.Root(), target.TargetDestroyed, func(*target.EventTargetDestroyed) { closed.Wake() })
	if _, err := cdp.Do(ctx, b.Root(), target.CreateTarget, target.CreateTargetParams{URL: url, NewWindow: new(true)}); err != nil {
		return err
	}
	shown()
	for {
		next := closed.Next()
		if tabs, err := b.Tabs(ctx); err != nil || len(tabs) == 0 {
			return nil // the browser has gone, which is how a person says that they are done
		}
		select {
		case <-next:
		case <-b.gone:
		case <-ctx.Done():
		}
	}
}

// sessionCookieLife is how long a profile keeps a cookie that a browser would drop when it closes.
const sessionCookieLife = 30 * 24 * time.Hour

// keepSessionCookies gives those cookies an expiry, since many logins consist of nothing else.
func (b *Browser) keepSessionCookies(ctx context.Context) error {
	jar, err := cdp.Do(ctx, b.Root(), storage.GetCookies, storage.GetCookiesParams{})
	// Each is set alone, so that one which Chrome will not take back does not cost the others.
	var pending []cdp.Pending[cdp.Empty]
	for _, cookie := range jar.Cookies {
		if !cookie.Session || cookie.PartitionKeyOpaque {
			continue
		}
		param := &network.CookieParam{
			Name: cookie.Name, Value: cookie.Value, Path: cookie.Path, Domain: cookie.Domain,
			Secure: cookie.Secure, HTTPOnly: cookie.HTTPOnly, SameSite: cookie.SameSite, Priority: cookie.Priority,
			SourceScheme: cookie.SourceScheme, SourcePort: cookie.SourcePort, PartitionKey: cookie.PartitionKey,
			Expires: cdptypes.TimeSinceEpoch(time.Now().Add(sessionCookieLife).Unix()),
		}
		pending = append(pending, cdp.Start(b.Root(), storage.SetCookies, storage.SetCookiesParams{Cookies: []*network.CookieParam{param}}))
	}
	for _, set := range pending {
		_, setErr := set.Wait(ctx)
		err = errors.Join(err, setErr)
	}
	return err
}
