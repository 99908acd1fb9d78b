package hostapi

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/net/publicsuffix"

	"github.com/sitehand/sitehand/drivers"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/hostapi/traffic"
	"github.com/sitehand/sitehand/hostapi/workspace"
	"github.com/sitehand/sitehand/internal/fault"
)

func init() {
	Register("page.open", openPage)
	Register("page.claim", claimPage)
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
		// The caller gets no pageId, so it could never close the tab.
		cleanup, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanupTimeout)
		defer cancel()
		return openResult{}, errors.Join(err, s.Host.letGo(cleanup, owned, true))
	}
	s.makeCurrent(owned)
	return openResult{arrived, link.browser().Info().Kind, owned.Tab().Number}, nil
}

func (c *Call) newTab(ctx context.Context, link *browserLink, url string) (*ownedPage, error) {
	if err := c.Session.checkRoom(); err != nil {
		return nil, err
	}
	tab, err := link.browser().Open(ctx, drivers.OpenRequest{Context: link.jar, URL: url, SessionID: c.Session.ID})
	if err != nil {
		return nil, err
	}
	return c.attach(ctx, link.browser(), tab, sourceOpen)
}

func (s *Session) checkRoom() error {
	if len(s.Pages()) >= maxPagesPerSession {
		return fault.New(fault.Limit, "this session has %d pages open. Close one with browser_close.", maxPagesPerSession)
	}
	return nil
}

func (c *Call) attach(ctx context.Context, browser drivers.Browser, tab drivers.Tab, source string) (*ownedPage, error) {
	session, err := browser.Attach(ctx, tab.ID)
	if err != nil {
		return nil, err
	}
	owned := c.Session.adopt(browser, tab, session, source, nil)
	if err = c.takeTurn(ctx, owned); err == nil {
		patient, cancel := withTimeout(ctx, c.Session.Settings().RequestTimeoutMs)
		defer cancel()
		err = owned.Ready(patient)
	}
	if err == nil || fault.Is(err, fault.DialogOpen) {
		return owned, nil
	}
	go func() {
		cleanup, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanupTimeout)
		defer cancel()
		_ = c.Session.Host.letGo(cleanup, owned, source == sourceOpen) // the page ends either way
		session.End(err)
	}()
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fault.New(fault.Timeout, "the tab does not answer: it may be asleep, busy or showing a dialog. Focus or reload it, then try again.")
	}
	return nil, err
}

// NewPageBeside opens a blank page with the same browser and cookies as another of the session's.
func (c *Call) NewPageBeside(ctx context.Context, beside *page.Page) (*page.Page, error) {
	for _, link := range c.Session.liveLinks() {
		if link.browser() == beside.Browser() {
			owned, err := c.newTab(ctx, link, "about:blank")
			if err != nil {
				return nil, err
			}
			return owned.Page, nil
		}
	}
	return nil, fault.New(fault.BrowserUnavailable, "the page's browser has gone. Open a page with browser_open.")
}

// siteOf is the unit of consent: a registrable domain, or a host and port where there is none.
func siteOf(url string) string {
	host := workspace.Host(url)
	name, _, err := net.SplitHostPort(host)
	if err != nil {
		name = host
	}
	if site, err := publicsuffix.EffectiveTLDPlusOne(name); err == nil && net.ParseIP(name) == nil {
		return site
	}
	return host
}

// consent guards a session's first tab on each site in the user's own browser.
func (s *Session) consent(browser drivers.Browser, url, doing string, confirmed bool) error {
	if !browser.Info().Personal || url == "about:blank" {
		return nil
	}
	s.Host.mu.Lock()
	defer s.Host.mu.Unlock()
	if !confirmed && !s.sites[siteOf(url)] {
		return needsConfirmation(doing + " uses the user's own signed-in browser")
	}
	s.sites[siteOf(url)] = true
	return nil
}

// NeedsConfirmation ends the message of every refusal that `confirmed: true` would lift.
const NeedsConfirmation = "Ask the user, then call again with confirmed: true."

func needsConfirmation(why string) error {
	return fault.New(fault.Denied, "%s. %s", why, NeedsConfirmation)
}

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
		return nil, fault.New(fault.PageForeignSession, "tab %d belongs to another session. Open a page of your own with browser_open.", tab.Number)
	}
	if !confirmed && !tab.Connected && !browser.Info().Exclusive {
		return nil, needsConfirmation(fmt.Sprintf("The user has not connected the tab %q (%s)", tab.Title, tab.URL))
	}
	err := errors.Join(s.Workspace().MayRead(tab.URL), s.checkRoom(), s.consent(browser, tab.URL, "", true))
	if err == nil && owned == nil {
		owned, err = c.attach(ctx, browser, tab, sourceClaim)
	} else if err == nil {
		if err = c.takeTurn(ctx, owned); err == nil && !owned.session().Lends {
			return c.claim(ctx, link, tab, confirmed) // another session was first
		} else if err == nil {
			traffic.Of(owned.Page).HandOver(s.redactor)
			s.rename(owned, sourceClaim)
		}
	}
	if err != nil {
		return nil, err
	}
	s.makeCurrent(owned)
	return owned, nil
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
