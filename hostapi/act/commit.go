package act

import (
	"context"
	"errors"

	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/internal/fault"
)

// WatchCommit is Watch by Playwright's rules: it waits only until a navigation of the main frame that the action
// began has arrived or come to nothing, and leaves the rest to the script.
func WatchCommit(ctx context.Context, p *page.Page, action func() error) error {
	w := &watcher{page: p, leaving: map[*page.Frame]page.Mark{}}
	defer p.Listen(w.note)()
	if err := action(); err != nil {
		return err
	}
	mark := read(w, func() page.Mark { return w.leaving[p.Main()] })
	if mark == (page.Mark{}) {
		return nil
	}
	if mark.AwaitDeparture(ctx); errors.Is(mark.AwaitOutcome(ctx), context.DeadlineExceeded) {
		return fault.New(fault.Timeout, "the input arrived, but the server has not answered the navigation that it began. Do not repeat it.")
	}
	return nil
}
