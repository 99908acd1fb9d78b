package attach

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/sitehand/sitehand/drivers"
	"github.com/sitehand/sitehand/drivers/cdp"
)

// A tab that is frozen never says that it is hidden. Once one is known to be visible, the others get less time.
const (
	visiblePatience   = 15 * time.Second
	runnersUpPatience = 2 * time.Second
)

// Visible implements drivers.Browser. CDP does not say which tab is in front, so each is asked.
// An attached tab always says yes, and so comes after the others, the newest first.
func (b *Browser) Visible(ctx context.Context, _ string) ([]drivers.Tab, error) {
	tabs, err := b.Tabs(ctx)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, visiblePatience)
	defer cancel()
	var driven []drivers.Tab
	var asking sync.WaitGroup
	slices.Reverse(tabs)
	for i, tab := range tabs {
		b.mu.Lock()
		isDriven := b.driven[target.ID(tab.ID)]
		b.mu.Unlock()
		if isDriven {
			driven = append(driven, tab)
		} else if strings.HasPrefix(tab.URL, "http") || strings.HasPrefix(tab.URL, "file:") {
			asking.Go(func() {
				if tabs[i].Active = b.isVisible(ctx, target.ID(tab.ID)); tabs[i].Active {
					time.AfterFunc(runnersUpPatience, cancel)
				}
			})
		}
	}
	asking.Wait()
	return append(slices.DeleteFunc(tabs, func(tab drivers.Tab) bool { return !tab.Active }), driven...), nil
}

func (b *Browser) isVisible(ctx context.Context, id target.ID) bool {
	attached, err := cdp.Do(ctx, b.Root(), target.AttachToTarget, target.AttachToTargetParams{TargetID: id, Flatten: new(true)})
	session := b.conn.Session(attached.SessionID)
	if err != nil || session == nil {
		return false
	}
	defer session.End(context.Canceled)
	defer cdp.Start(b.Root(), target.DetachFromTarget, target.DetachFromTargetParams{SessionID: session.ID})
	hidden, err := cdp.Do(ctx, session, runtime.Evaluate, runtime.EvaluateParams{Expression: "document.hidden"})
	return err == nil && string(hidden.Result.Value) == "false"
}
