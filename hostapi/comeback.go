package hostapi

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/sitehand/sitehand/drivers/relay"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/hostapi/traffic"
	"github.com/sitehand/sitehand/internal/fault"
)

// A tab of the user's browser outlives the link to it, which a pause or a stopped worker ends.
// Its page is then away: it keeps its id and its owner, and is attached again when the link is back.

const (
	// maxAbsence is how long a page stays away for a link that is broken. For a pause there is no limit.
	maxAbsence = 30 * time.Second
	// comebackTimeout bounds attaching to a tab again.
	comebackTimeout = 10 * time.Second
)

// fate closes when a page that has ended is replaced or forgotten.
type fate struct{ settled chan struct{} }

func settled(owned *ownedPage) chan struct{} {
	return page.State(owned.Page, func() *fate { return &fate{make(chan struct{})} }).settled
}

func isAway(owned *ownedPage) bool {
	browser, relayed := owned.Browser().(*relay.Browser)
	return relayed && browser.Err() != nil && (owned.Err() == nil || errors.Is(owned.Err(), browser.Err()))
}

// lossCause says why a page went, if there is more to say than that it closed.
func lossCause(owned *ownedPage) error {
	if isAway(owned) {
		return fault.New(fault.PageNotFound, "its tab or its browser went while the extension was paused or not connected.")
	}
	if _, relayed := owned.Browser().(*relay.Browser); relayed {
		return owned.Err()
	}
	return owned.Browser().Err()
}

// pageEnded forgets a page whose CDP session has ended, once it cannot come back.
func (h *Host) pageEnded(owned *ownedPage) {
	defer close(settled(owned))
	defer h.forget(owned)
	if !isAway(owned) {
		return
	}
	if next := h.nextLink(owned.session()); next != nil && next.Continues(owned.Browser().(*relay.Browser)) {
		h.bringBack(owned, next)
	}
}

// nextLink returns nil if the link stays away, or the session ends first.
func (h *Host) nextLink(s *Session) *relay.Browser {
	bridge := Service[*relay.Bridge](h)
	var giveUp <-chan time.Time
	for {
		changed := bridge.Changed()
		browser, err := bridge.Peek(context.Background())
		switch {
		case err == nil:
			return browser
		case fault.Is(err, fault.Paused):
			giveUp = nil
		case giveUp == nil:
			giveUp = time.After(maxAbsence)
		}
		select {
		case <-changed:
		case <-giveUp:
			return nil
		case <-s.ended:
			return nil
		}
	}
}

func (h *Host) bringBack(away *ownedPage, browser *relay.Browser) {
	ctx, cancel := context.WithTimeout(context.Background(), comebackTimeout)
	defer cancel()
	s := away.session()
	back, err := s.takeTab(ctx, browser, away.Tab().ID, away.source)
	if err != nil || back.session() != s {
		return
	}
	back.Succeed(away.Page)
	h.mu.Lock()
	delete(h.pages, back.ID)
	back.ID, back.ours, back.order, back.since = away.ID, away.ours, away.order, away.since
	h.pages[back.ID] = back
	if s.current == away {
		s.current = back
	}
	h.mu.Unlock()
	if traffic.Of(away.Page).Recording() && back.Ready(ctx) == nil {
		_ = traffic.Of(back.Page).Start(ctx, s.redactor) // site_network says whether it is recording
	}
	if !s.Lends {
		s.Notify("Tab " + back.Tab().ID + " was attached again, after a pause or a broken link. " +
			"Its earlier refs, recorded requests and kept scripts are gone.")
	}
}

// expectComebacks keeps a new link's listings waiting until the pages that were away have their tabs again.
func (h *Host) expectComebacks(browser *relay.Browser) {
	browser.Chore(func() {
		var fates []chan struct{}
		h.mu.Lock()
		for _, owned := range h.pages {
			if owned.Browser() != browser && isAway(owned) {
				fates = append(fates, settled(owned))
			}
		}
		h.mu.Unlock()
		for _, fate := range fates {
			<-fate
		}
	})
}

// awaitComeback holds a call on a page that is away until it is back, or says why it is not.
func (s *Session) awaitComeback(ref PageRef) error {
	h, id := s.Host, strings.TrimSpace(ref.PageID)
	h.mu.Lock()
	owned := s.current
	if id != "" || ref.Tab != nil {
		owned = h.pages[id]
	}
	if id == "" && ref.Tab != nil {
		for _, other := range h.pages {
			if other.Tab().Number == *ref.Tab && isAway(other) {
				owned = other
			}
		}
	}
	h.mu.Unlock()
	if owned == nil || !isAway(owned) {
		return nil
	}
	if _, err := Service[*relay.Bridge](h).Browser(context.Background()); err != nil {
		return err
	}
	select {
	case <-settled(owned):
	case <-time.After(comebackTimeout):
	}
	return nil
}
