package page

import (
	"context"
	"time"
)

// AwaitFirstDocument waits until a popup has left the blank document that it starts with, if it is going to.
func (p *Page) AwaitFirstDocument(ctx context.Context) error {
	if err := p.Ready(ctx); err != nil {
		return err
	}
	// Nothing says that a popup will stay blank, so one that has not set out soon is taken to.
	const startPatience = 200 * time.Millisecond
	brief, cancel := context.WithTimeout(ctx, startPatience)
	defer cancel()
	_ = p.Await(brief, func() bool { return p.main.Navigating() || p.URL() != "about:blank" && p.URL() != "" })
	return p.main.WaitFor(ctx, Commit)
}
