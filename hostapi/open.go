package hostapi

import (
	"context"
	"time"

	"github.com/sitehand/sitehand/drivers"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/internal/fault"
)

func init() {
	Register("page.open", openPage)
	Register("page.close", closePage)
}

type openArgs struct {
	URL       string `json:"url"`
	Browser   string `json:"browser"`
	Confirmed bool   `json:"confirmed"`
}

type openResult struct {
	arrival
	Browser string `json:"browser"`
	Tab     int    `json:"tab"`
}

func openPage(ctx context.Context, call *Call, args openArgs) (placedPage, error) {
	opened, err := call.open(ctx, args, ForOpen)
	return call.Session.placed(opened), err
}

func (c *Call) open(ctx context.Context, args openArgs, purpose Purpose) (openResult, error) {
	s := c.Session
	url, err := s.Workspace().CheckURL(args.URL)
	if err != nil {
		return openResult{}, err
	}
	c.placed()
	link, err := c.connect(ctx, args.Browser, purpose)
	if err != nil {
		return openResult{}, err
	}
	if err := s.consent(link.browser(), url, "Opening "+url, args.Confirmed); err != nil {
		return openResult{}, err
	}
	owned, err := c.newTab(ctx, link, url)
	if err != nil {
		return openResult{}, err
	}
	arrived, err := c.arrive(ctx, owned.Page, func(ctx context.Context) (page.Navigation, error) {
		if owned.Tab().URL != "about:blank" || url == "about:blank" {
			return page.Navigation{}, owned.AwaitOpened(ctx)
		}
		return owned.Navigate(ctx, url, page.Usable)
	})
	if err != nil {
		s.Host.discard(owned, true) // the caller gets no pageId, so it could never close the tab
		return openResult{}, err
	}
	s.makeCurrent(owned)
	return openResult{arrived, link.browser().Info().Kind, owned.Tab().Number}, nil
}

// newTabTimeout bounds the making of a tab that no call waits for any more.
const newTabTimeout = 2 * time.Minute

// newTab does not stop halfway when ctx ends, since only the browser's answer names the tab to close.
func (c *Call) newTab(ctx context.Context, link *browserLink, url string) (*ownedPage, error) {
	s := c.Session
	arrived, err := s.reserve()
	if err != nil {
		return nil, err
	}
	var owned *ownedPage
	made := make(chan error)
	go func() {
		making, cancel := context.WithTimeout(context.WithoutCancel(ctx), newTabTimeout)
		defer cancel()
		tab, err := link.browser().Open(making, drivers.OpenRequest{Context: link.jar, URL: url, SessionID: s.ID})
		if err == nil {
			owned, err = s.follow(making, link.browser(), tab, sourceOpen)
		}
		arrived()
		if err == nil && owned.session() != s {
			err = fault.New(fault.PageForeignSession, "another session claimed the tab as it opened. Open the page again.")
		}
		select {
		case made <- err:
		case <-ctx.Done():
			if err == nil {
				s.Host.discard(owned, true)
			}
		}
	}()
	select {
	case err = <-made:
	case <-ctx.Done():
		err = context.Cause(ctx)
	}
	if err != nil {
		return nil, err
	}
	return owned, c.awaitReady(ctx, owned)
}

// NewPageBeside opens a blank page with the same browser and cookies as another of the session's.
func (c *Call) NewPageBeside(ctx context.Context, beside *page.Page) (*page.Page, error) {
	link := c.Session.linkTo(beside.Browser())
	if link == nil {
		return nil, fault.New(fault.BrowserUnavailable, "the page's browser has gone. Open a page with browser_open.")
	}
	owned, err := c.newTab(ctx, link, "about:blank")
	if err != nil {
		return nil, err
	}
	return owned.Page, nil
}

type closeArgs struct {
	PageRef
	Confirmed bool `json:"confirmed"`
}

type pageIDResult struct {
	PageID string `json:"pageId"`
}

func closePage(ctx context.Context, call *Call, args closeArgs) (pageIDResult, error) {
	id, err := call.ClosePage(ctx, args.PageRef, args.Confirmed)
	return pageIDResult{id}, err
}

// ClosePage closes a tab without waiting for its turn, and returns the id that it had.
func (c *Call) ClosePage(ctx context.Context, ref PageRef, confirmed bool) (string, error) {
	owned, err := c.Session.find(ref)
	if err != nil {
		return "", err
	}
	c.placed()
	if !owned.ours && !confirmed {
		return "", needsConfirmation("sitehand did not open " + owned.URL() + ", and closing it may lose the user's work")
	}
	return owned.ID, c.Session.Host.letGo(ctx, owned, true)
}
