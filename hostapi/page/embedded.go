package page

import (
	"context"

	cdppage "github.com/chromedp/cdproto/page"

	"github.com/sitehand/sitehand/drivers"
	"github.com/sitehand/sitehand/drivers/cdp"
)

// AwaitOpened waits for a page that its browser opened at a URL, and fails if that did not load.
func (p *Page) AwaitOpened(ctx context.Context) error {
	if err := p.main.WaitFor(ctx, Usable); err != nil {
		return err
	}
	ctx, done := p.Guard(ctx)
	defer done()
	// An error page may have come before the tab was attached, and so with no event.
	tree, err := cdp.Do(ctx, p.Session(), cdppage.GetFrameTree, cdp.Empty{})
	if err != nil {
		return err
	}
	p.update(func() []Event {
		p.main.load.errorPage = tree.FrameTree.Frame.UnreachableURL != ""
		return nil
	})
	return p.main.failIfErrorPage(ctx, nil)
}

// Stage readies a tab for the pointer or for a picture, in a browser where one out of sight is not.
func (p *Page) Stage(ctx context.Context, picture bool) error {
	if stager, ok := p.Browser().(drivers.Stager); ok {
		return stager.Stage(ctx, p.Tab().ID, picture)
	}
	return nil
}
