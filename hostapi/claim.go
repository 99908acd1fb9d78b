package hostapi

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/sitehand/sitehand/drivers"
	"github.com/sitehand/sitehand/hostapi/traffic"
	"github.com/sitehand/sitehand/internal/fault"
)

func init() { Register("page.claim", claimPage) }

type claimArgs struct {
	Browser   string `json:"browser"`
	Confirmed bool   `json:"confirmed"`
}

type claimResult struct {
	openResult
	Replaced string `json:"replacedExistingPageId,omitzero"`
}

// askedTab is the tab that a claim was last refused for want of confirmation.
type askedTab struct{ atomic.Pointer[drivers.Tab] }

func claimPage(ctx context.Context, call *Call, args claimArgs) (claimResult, error) {
	s := call.Session
	link, err := call.connect(ctx, args.Browser, ForClaim)
	if err != nil {
		return claimResult{}, err
	}
	visible, err := link.browser().Visible(ctx, s.ID)
	if err != nil {
		return claimResult{}, err
	}
	if visible = s.reachable(link, visible); len(visible) == 0 {
		return claimResult{}, fault.New(fault.PageNotFound,
			"the %s browser shows no web page. Ask the user to bring one to the front, or use browser_open.", link.browser().Info().Kind)
	}
	// The user's yes is for the tab that the refusal named. To give it they may well have gone to another.
	asked := SessionState(s, func() *askedTab { return &askedTab{} })
	if named := asked.Swap(nil); named != nil && args.Confirmed && named.ID != visible[0].ID {
		return claimResult{}, fault.New(fault.PageNotFound,
			"the tab that was asked about is no longer the one in front. Claim it with site_tabs, as tabId %d.", named.Number)
	}
	var result claimResult
	if owned := s.Host.pageOfTab(link.browser(), visible[0].ID); owned != nil && owned.session() == s {
		if err := call.takeTurn(ctx, owned); err != nil {
			return claimResult{}, err
		}
		result.Replaced = owned.ID
		s.rename(owned, sourceClaim)
	}
	owned, err := call.claim(ctx, link, visible[0], args.Confirmed || !link.browser().Info().Personal)
	if err != nil {
		if strings.HasSuffix(err.Error(), NeedsConfirmation) {
			asked.Store(&visible[0])
		}
		return claimResult{}, err
	}
	result.openResult = openResult{describeArrival(owned.Page, owned.Facts(ctx)), link.browser().Info().Kind, owned.Tab().Number}
	return result, nil
}

// claim makes a tab the session's current page.
func (c *Call) claim(ctx context.Context, link *browserLink, tab drivers.Tab, confirmed bool) (*ownedPage, error) {
	s, browser := c.Session, link.browser()
	owned := s.Host.pageOfTab(browser, tab.ID)
	if owned != nil && owned.session() == s {
		s.makeCurrent(owned)
		return owned, nil
	}
	if owned != nil && !owned.session().Lends {
		return nil, foreignTab(tab)
	}
	if !confirmed && !tab.Connected && !browser.Info().Exclusive {
		return nil, needsConfirmation(fmt.Sprintf("The user has not connected the tab %q (%s)", tab.Title, tab.URL))
	}
	if err := s.Workspace().MayRead(tab.URL); err != nil {
		return nil, err
	}
	arrived, err := s.reserve()
	if err != nil {
		return nil, err
	}
	owned, err = s.follow(ctx, browser, tab, sourceClaim)
	if arrived(); err != nil {
		return nil, err
	}
	if owned.session() == s {
		err = c.awaitReady(ctx, owned)
	} else {
		err = c.takeOver(ctx, owned)
	}
	if err != nil {
		return nil, err
	}
	s.makeCurrent(owned)
	return owned, s.consent(browser, tab.URL, "", true)
}

// takeOver moves a page that is held for the user to the call's session.
func (c *Call) takeOver(ctx context.Context, owned *ownedPage) error {
	if owned.session().Lends {
		if err := c.takeTurn(ctx, owned); err != nil {
			return err
		}
	}
	switch owner := owned.session(); {
	case owner.Lends:
		owner.learnTyping() // so that it is handed over too
		traffic.Of(owned.Page).HandOver(c.Session.redactor)
		c.Session.rename(owned, sourceClaim)
	case owner != c.Session:
		return foreignTab(owned.Tab())
	}
	return nil
}

func foreignTab(tab drivers.Tab) error {
	return fault.New(fault.PageForeignSession, "tab %d belongs to another session. Open a page of your own with browser_open.", tab.Number)
}

// reachable keeps the tabs that share the session's cookies.
func (s *Session) reachable(link *browserLink, tabs []drivers.Tab) []drivers.Tab {
	s.Host.mu.Lock()
	defer s.Host.mu.Unlock()
	return slices.DeleteFunc(tabs, func(tab drivers.Tab) bool {
		if link.jar != "" {
			return tab.Context != link.jar
		}
		for other := range s.Host.sessions {
			theirs := other.links[link.shared.key]
			if theirs != nil && isClosed(theirs.ready) && theirs.jar != "" && theirs.jar == tab.Context {
				return true
			}
		}
		return false
	})
}
