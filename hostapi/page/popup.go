package page

import (
	"context"

	"github.com/sitehand/sitehand/drivers"
)

// AwaitFirstDocument waits until a popup has left the blank document that it starts with, if it is going to.
func (p *Page) AwaitFirstDocument(ctx context.Context) error {
	if err := p.Ready(ctx); err != nil {
		return err
	}
	// Nothing says that a popup will stay blank, so one that has not set out soon is taken to.
	p.main.Within(ctx, startPatience, func() bool { return p.main.Navigating() || p.URL() != "about:blank" && p.URL() != "" })
	return p.main.WaitFor(ctx, Commit)
}

// expectTab claims the tab that the frame has just asked for. The browser makes it before it passes on the frame's next answer.
func (f *Frame) expectTab(url string) {
	if matcher, ok := f.page.Browser().(drivers.PopupMatcher); ok {
		f.afterFlush(matcher.ExpectPopup(f.page.Tab().ID, url))
	}
}
