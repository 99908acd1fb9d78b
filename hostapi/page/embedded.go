package page

import (
	"context"

	"github.com/sitehand/sitehand/drivers"
)

// AwaitOpened waits for a page that its browser opened at a URL, and fails if that did not load.
func (p *Page) AwaitOpened(ctx context.Context) error {
	return p.main.failIfErrorPage(ctx, p.main.WaitFor(ctx, Usable))
}

// Stage readies a tab for the pointer or for a picture, in a browser where one out of sight is not.
func (p *Page) Stage(ctx context.Context, picture bool) error {
	if stager, ok := p.Browser().(drivers.Stager); ok {
		return stager.Stage(ctx, p.Tab().ID, picture)
	}
	return nil
}
