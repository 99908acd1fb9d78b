package hostapi

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"slices"
	"time"

	"github.com/sitehand/sitehand/drivers"
	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/internal/fault"
)

const pageIDPrefix = "dshpg-"

// How a session came by a page.
const (
	sourceOpen  = "open"
	sourceClaim = "claim"
	sourcePopup = "discovered"
)

// ownedPage is a page with its owner. The host's lock guards it.
type ownedPage struct {
	*page.Page
	host   *Host
	owner  *Session
	source string
	// ours says that sitehand opened the tab, or a page of ours did, so it may be closed unasked.
	ours  bool
	order int
	since time.Time
	// lastTurn closes when the page's queue is empty.
	lastTurn chan struct{}
}

func (o *ownedPage) join() turn {
	o.host.mu.Lock()
	defer o.host.mu.Unlock()
	place := turn{begins: o.lastTurn, ends: make(chan struct{})}
	o.lastTurn = place.ends
	return place
}

func (o *ownedPage) session() *Session {
	o.host.mu.Lock()
	defer o.host.mu.Unlock()
	return o.owner
}

func (s *Session) newPageID() string {
	var random [4]byte
	_, _ = rand.Read(random[:]) // it cannot fail
	id := pageIDPrefix + s.tag + "-" + hex.EncodeToString(random[:])
	s.redactor.Allow(id)
	return id
}

// adopt starts following a tab for the session. It does not block.
func (s *Session) adopt(browser drivers.Browser, tab drivers.Tab, session *cdp.Session, source string, opener *ownedPage) *ownedPage {
	h := s.Host
	owned := &ownedPage{host: h, owner: s, source: source, ours: source == sourceOpen, since: time.Now(), lastTurn: make(chan struct{})}
	close(owned.lastTurn)
	options := page.Options{
		ID: s.newPageID(), Browser: browser, Tab: tab, Session: session,
		MayRead: func(url string) error { return owned.session().Workspace().MayRead(url) },
		KeepDownload: func(name string, file drivers.DownloadEnded) (string, int64, error) {
			return keepDownload(owned.session(), name, file)
		},
	}
	if opener != nil {
		options.Opener, owned.ours = opener.Page, opener.ours
	}
	page.New(options, func(p *page.Page) {
		owned.Page = p
		for _, prepare := range pagePreparers {
			prepare(s, p)
		}
	})
	h.mu.Lock()
	h.lastPage++
	owned.order, h.pages[owned.ID] = h.lastPage, owned
	h.mu.Unlock()
	session.AfterEnd(func() { h.pageEnded(owned) })
	h.changes.Emit(struct{}{})
	return owned
}

var pagePreparers []func(*Session, *page.Page)

// OnNewPage has prepare called for each page before it runs, popups included. Call it from init; prepare must not block.
func OnNewPage(prepare func(*Session, *page.Page)) { pagePreparers = append(pagePreparers, prepare) }

// rename gives a page a new id under a new owner. The caller has its turn.
func (s *Session) rename(owned *ownedPage, source string) {
	h := s.Host
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.pages, owned.ID)
	owned.owner.lose(owned, fault.New(fault.PageNotFound, "it was claimed again, and has a new id."))
	owned.ID, owned.owner, owned.source = s.newPageID(), s, source
	h.pages[owned.ID] = owned
}

func (h *Host) forget(owned *ownedPage) {
	h.mu.Lock()
	known := h.pages[owned.ID] == owned
	if known {
		delete(h.pages, owned.ID)
		owned.owner.lose(owned, lossCause(owned))
	}
	h.mu.Unlock()
	if known {
		h.changes.Emit(struct{}{})
	}
}

// lose notes why a page went, and moves the current page on. The caller holds the host's lock.
func (s *Session) lose(owned *ownedPage, cause error) {
	if len(s.lost) >= maxPagesPerSession {
		clear(s.lost)
	}
	s.lost[owned.ID] = cause
	if s.current != owned {
		return
	}
	s.current, s.lost[""] = nil, cause
	for _, other := range s.Host.pagesWhere(func(o *ownedPage) bool { return o.owner == s && o != owned }) {
		if s.current == nil || other.Page == owned.Opener() {
			s.current = other
		}
	}
}

// pagesWhere returns live pages, oldest first. The caller holds the lock.
func (h *Host) pagesWhere(wanted func(*ownedPage) bool) []*ownedPage {
	var pages []*ownedPage
	for _, owned := range h.pages {
		if wanted(owned) && owned.Err() == nil {
			pages = append(pages, owned)
		}
	}
	slices.SortFunc(pages, func(a, b *ownedPage) int { return a.order - b.order })
	return pages
}

func (s *Session) ownedPages() []*ownedPage {
	s.Host.mu.Lock()
	defer s.Host.mu.Unlock()
	return s.Host.pagesWhere(func(o *ownedPage) bool { return o.owner == s })
}

// Pages returns the session's pages, oldest first.
func (s *Session) Pages() []*page.Page {
	var pages []*page.Page
	for _, owned := range s.ownedPages() {
		pages = append(pages, owned.Page)
	}
	return pages
}

// pageOfTab returns whoever's page is on the tab, or nil.
func (h *Host) pageOfTab(browser drivers.Browser, tabID string) *ownedPage {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, owned := range h.pagesWhere(func(o *ownedPage) bool { return o.Browser() == browser && o.Tab().ID == tabID }) {
		return owned
	}
	return nil
}

// letGo closes the tab, or only detaches from it, and returns once the page is gone.
func (h *Host) letGo(ctx context.Context, owned *ownedPage, closeTab bool) error {
	// The tab of a page that has ended may be another page's by now. If it is nobody's, it can still be closed.
	if owned.Err() == nil || closeTab && h.pageOfTab(owned.Browser(), owned.Tab().ID) == nil {
		if err := endTab(ctx, owned.Browser(), owned.Tab().ID, closeTab); err != nil && owned.Err() == nil {
			return err
		}
	}
	select {
	case <-owned.Page.Session().Done():
		h.forget(owned)
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// discard ends a page that no call can use, even if its browser does not answer. With closeOurs, a tab of ours closes.
func (h *Host) discard(owned *ownedPage, closeOurs bool) {
	ctx, cancel := context.WithTimeout(context.Background(), cleanupTimeout)
	defer cancel()
	if err := h.letGo(ctx, owned, closeOurs && owned.ours); err != nil {
		owned.Page.Session().End(err)
	}
}
