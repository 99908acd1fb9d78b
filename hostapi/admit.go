package hostapi

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/sitehand/sitehand/drivers"
	"github.com/sitehand/sitehand/internal/fault"
)

const maxPagesPerSession = 100

// reserve keeps a place under the limit, until arrived is called, for a page that is on its way.
func (s *Session) reserve() (arrived func(), err error) {
	h := s.Host
	h.mu.Lock()
	defer h.mu.Unlock()
	if s.arriving+len(h.pagesWhere(func(o *ownedPage) bool { return o.owner == s })) >= maxPagesPerSession {
		return nil, fault.New(fault.Limit, "this session has %d pages open. Close one with browser_close.", maxPagesPerSession)
	}
	s.arriving++
	return func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		s.arriving--
	}, nil
}

// follow returns the tab's page, which is a new one of the session's unless another was first.
func (s *Session) follow(ctx context.Context, browser drivers.Browser, tab drivers.Tab, source string) (*ownedPage, error) {
	followed, err, _ := s.Host.attaching.Do(fmt.Sprintf("%p %s", browser, tab.ID), func() (any, error) {
		if owned := s.Host.pageOfTab(browser, tab.ID); owned != nil {
			return owned, nil
		}
		session, err := browser.Attach(ctx, tab.ID)
		if err != nil {
			return nil, err
		}
		owned := s.adopt(browser, tab, session, source, nil)
		return owned, s.keepIfLinked(owned)
	})
	owned, _ := followed.(*ownedPage)
	return owned, err
}

// keepIfLinked discards a page that came after the session had let go of its browser, as nothing else would.
func (s *Session) keepIfLinked(owned *ownedPage) error {
	if s.linkTo(owned.Browser()) != nil {
		return nil
	}
	go s.Host.discard(owned, true)
	return cmp.Or(owned.Browser().Err(), sessionEnded())
}

// awaitReady takes a new page's turn, and discards the page if it does not answer.
func (c *Call) awaitReady(ctx context.Context, owned *ownedPage) error {
	err := c.takeTurn(ctx, owned)
	if err == nil {
		patient, cancel := withTimeout(ctx, c.Session.Settings().RequestTimeoutMs)
		defer cancel()
		err = owned.Ready(patient)
	}
	if err == nil || fault.Is(err, fault.DialogOpen) {
		return nil
	}
	go c.Session.Host.discard(owned, true)
	if errors.Is(err, context.DeadlineExceeded) {
		return fault.New(fault.Timeout, "the tab does not answer: it may be asleep, busy or showing a dialog. Focus or reload it, then try again.")
	}
	return err
}

// adoptPopup gives a popup to the owner of its opener. It does not block.
func (h *Host) adoptPopup(browser drivers.Browser, event drivers.Event) {
	popup, ok := event.(drivers.Popup)
	if !ok {
		return
	}
	opener := h.pageOfTab(browser, popup.OpenerID)
	if opener == nil {
		go refusePopup(browser, popup.Tab.ID, browser.Info().Exclusive)
		return
	}
	s := opener.session()
	arrived, err := s.reserve()
	if err != nil {
		s.Notify(fmt.Sprintf("A new page was refused, as this session has %d open. Close some with browser_close.", maxPagesPerSession))
		go refusePopup(browser, popup.Tab.ID, opener.ours)
		return
	}
	owned := s.adopt(browser, popup.Tab, popup.Session, sourcePopup, opener)
	if arrived(); s.keepIfLinked(owned) == nil {
		opener.AddPopup(owned.Page)
	}
}

func refusePopup(browser drivers.Browser, tabID string, ours bool) {
	ctx, cancel := context.WithTimeout(context.Background(), cleanupTimeout)
	defer cancel()
	_ = endTab(ctx, browser, tabID, ours) // it may have closed itself
}

// endTab closes a tab, or only detaches from it.
func endTab(ctx context.Context, browser drivers.Browser, tabID string, closeTab bool) error {
	if closeTab {
		return browser.CloseTab(ctx, tabID)
	}
	return browser.Detach(ctx, tabID)
}
