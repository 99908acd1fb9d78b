package launch

import (
	"context"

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
