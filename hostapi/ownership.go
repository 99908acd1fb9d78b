package hostapi

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/sitehand/sitehand/drivers"
	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/hostapi/workspace"
	"github.com/sitehand/sitehand/internal/fault"
)

const (
	maxPagesPerSession = 100
	pageIDPrefix       = "dshpg-"
)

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

// PageRef names a page by its id or its tab number. With neither it is the session's current page.
type PageRef struct {
	PageID string `json:"pageId"`
	Tab    *int   `json:"tab"`
}

func (s *Session) newPageID() string {
	var random [4]byte
	_, _ = rand.Read(random[:]) // it cannot fail
	return pageIDPrefix + s.tag + "-" + hex.EncodeToString(random[:])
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
	s.current = nil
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

// CurrentPageID is the id of the page that was last opened, claimed or chosen, or "".
func (s *Session) CurrentPageID() string {
	s.Host.mu.Lock()
	defer s.Host.mu.Unlock()
	if s.current == nil {
		return ""
	}
	return s.current.ID
}

func (s *Session) makeCurrent(owned *ownedPage) {
	s.Host.mu.Lock()
	defer s.Host.mu.Unlock()
	if s.Host.pages[owned.ID] == owned {
		s.current = owned
	}
}

func (s *Session) find(ref PageRef) (*ownedPage, error) {
	if err := s.awaitComeback(ref); err != nil {
		return nil, err
	}
	h, id := s.Host, strings.TrimSpace(ref.PageID)
	h.mu.Lock()
	defer h.mu.Unlock()
	owned, missing := s.current, "this session has no current page."
	switch {
	case id != "":
		if !strings.HasPrefix(id, pageIDPrefix) {
			return nil, fault.New(fault.InvalidArgument, "%q is not a pageId. %s", id, s.openPagesAdvice())
		}
		owned, missing = h.pages[id], "no open page has the id "+id+"."
	case ref.Tab != nil:
		owned, missing = nil, fmt.Sprintf("tab %d is not attached. Claim it with site_tabs.", *ref.Tab)
		for _, other := range h.pagesWhere(func(o *ownedPage) bool { return o.Tab().Number == *ref.Tab }) {
			owned = other
		}
	}
	switch {
	case owned != nil && owned.owner != s:
		return nil, fault.New(fault.PageForeignSession, "that page belongs to another session. %s", s.openPagesAdvice())
	case owned != nil && ref.Tab != nil && owned.Tab().Number != *ref.Tab:
		return nil, fault.New(fault.InvalidArgument, "pageId and tab name different pages. Give only one.")
	case owned != nil && owned.Err() == nil:
		return owned, nil
	}
	cause := s.lost[id]
	if owned != nil {
		cause = lossCause(owned)
	}
	if cause != nil {
		missing = strings.TrimSuffix(missing, ".") + ": " + fault.From(cause).Message
	}
	return nil, fault.New(fault.PageNotFound, "%s %s", missing, s.openPagesAdvice())
}

// openPagesAdvice is called with the host's lock held.
func (s *Session) openPagesAdvice() string {
	advice := "Open a page with browser_open."
	for index, owned := range s.Host.pagesWhere(func(o *ownedPage) bool { return o.owner == s }) {
		if index == 0 {
			advice = "Use one of this session's pages:"
		}
		advice += fmt.Sprintf("\n%d: %s (%s)", index, owned.URL(), owned.ID)
	}
	return advice
}

// letGo closes the tab, or only detaches from it, and returns once the page is gone.
func (h *Host) letGo(ctx context.Context, owned *ownedPage, closeTab bool) error {
	browser, tabID := owned.Browser(), owned.Tab().ID
	end := browser.Detach
	if closeTab {
		end = browser.CloseTab
	}
	if err := end(ctx, tabID); err != nil && owned.Err() == nil {
		return err
	}
	select {
	case <-owned.Page.Session().Done():
		h.forget(owned)
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func keepDownload(s *Session, name string, file drivers.DownloadEnded) (path string, size int64, err error) {
	source, err := os.Open(file.Path)
	if err != nil {
		return "", 0, fault.New(fault.Denied,
			"the browser saved it on its own disk, which sitehand cannot read. Fetch the URL from browser_run_code instead.")
	}
	if file.Temporary {
		defer os.Remove(file.Path)
	}
	defer source.Close()
	if path, err = s.Workspace().SaveFrom("", workspace.Downloads, s.redactor.Text(name), source); err != nil {
		return "", 0, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return "", 0, workspace.FileError(err)
	}
	return path, info.Size(), nil
}

func (s *Session) takeNews() []string {
	s.Host.mu.Lock()
	lines := s.notices
	s.notices = nil
	s.Host.mu.Unlock()
	for _, p := range s.Pages() {
		for _, event := range p.TakeNews() {
			lines = append(lines, fmt.Sprint(event))
		}
	}
	return lines
}
