package inject

import (
	"context"
	"errors"
	"time"

	"github.com/sitehand/sitehand/hostapi/locate"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/internal/fault"
)

// WaitFor returns once something matches the selector.
func WaitFor(ctx context.Context, p *page.Page, selector string) error {
	for {
		count, err := locate.Count(ctx, p, selector, locate.Options{})
		if ctx.Err() != nil {
			return fault.New(fault.Timeout, "nothing matched %q in time, so the script did not run. Check it with a snapshot.", selector)
		}
		if count > 0 || err != nil && !errors.Is(err, page.ErrDocumentGone) {
			return err
		}
		time.Sleep(20 * time.Millisecond)
	}
}
