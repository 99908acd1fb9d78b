package hostapi

import (
	"fmt"
	"strings"

	"github.com/sitehand/sitehand/internal/fault"
)

// PageRef names a page by its id or its tab number. With neither it is the session's current page.
type PageRef struct {
	PageID string `json:"pageId"`
	Tab    *int   `json:"tab"`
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
			return nil, fault.New(fault.InvalidArgument, "%.80q is not a pageId. %s", id, s.openPagesAdvice())
		}
		owned, missing = h.pages[id], fmt.Sprintf("no open page has the id %.80s.", id)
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
	var cause error
	if owned != nil {
		cause = lossCause(owned)
	} else if id != "" || ref.Tab == nil {
		cause = s.lost[id]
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
