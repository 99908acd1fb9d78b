package hostapi

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"sync"

	"github.com/sitehand/sitehand/drivers"
	"github.com/sitehand/sitehand/internal/fault"
)

// browserLink is one session's use of a browser.
type browserLink struct {
	shared *sharedBrowser
	// ready closes once jar and err are set.
	ready chan struct{}
	jar   string
	err   error
}

func (l *browserLink) browser() drivers.Browser { return l.shared.browser }

func (l *browserLink) live() bool { return isClosed(l.ready) && l.err == nil && !l.shared.dead() }

func sessionEnded() error {
	return fault.New(fault.BrowserUnavailable, "the session has ended, or let go of its browser. Open a page with browser_open.")
}

// connect returns the session's link to the browser that the call names or implies, connecting if need be.
func (c *Call) connect(ctx context.Context, kind string, purpose Purpose) (*browserLink, error) {
	s := c.Session
	connector, err := s.connectorFor(kind, purpose)
	if err != nil {
		return nil, err
	}
	plan, err := connector.Plan(s)
	if err != nil {
		return nil, err
	}
	link, replaced, err := s.link(plan)
	if err != nil {
		return nil, err
	}
	select {
	case <-link.ready:
	case <-ctx.Done():
		return nil, fault.New(fault.BrowserUnavailable, "the %s browser was not ready in time. Try again, or run `sitehand doctor`.", connector.Kind)
	}
	if link.err == nil && replaced {
		c.Notify("The " + connector.Kind + " browser had gone, and was started or reached again. Its earlier pageIds no longer work.")
	}
	return link, link.err
}

func (s *Session) link(plan Plan) (link *browserLink, replaced bool, err error) {
	h := s.Host
	h.mu.Lock()
	defer h.mu.Unlock()
	if isClosed(s.ended) {
		return nil, false, sessionEnded()
	}
	if old := s.links[plan.Key]; old != nil {
		if !isClosed(old.ready) || old.live() {
			return old, false, nil
		}
		replaced = old.err == nil
		go h.release(old.shared)
	}
	link = &browserLink{shared: h.share(plan, s.Settings().AttachTimeoutMs), ready: make(chan struct{})}
	s.links[plan.Key] = link
	go func() {
		defer close(link.ready)
		<-link.shared.connected
		if link.err = link.shared.err; link.err == nil {
			ctx, cancel := withTimeout(context.Background(), s.Settings().AttachTimeoutMs)
			defer cancel()
			link.jar, link.err = link.browser().NewContext(ctx)
		}
	}()
	return link, replaced, nil
}

// liveLinks returns the session's connected browsers, in the order of their keys.
func (s *Session) liveLinks() []*browserLink {
	s.Host.mu.Lock()
	defer s.Host.mu.Unlock()
	var links []*browserLink
	for _, link := range s.links {
		if link.live() {
			links = append(links, link)
		}
	}
	slices.SortFunc(links, func(a, b *browserLink) int { return cmp.Compare(a.shared.key, b.shared.key) })
	return links
}

// disconnect ends the session's use of the chosen browsers. Tabs that it opened are closed if closeOurs,
// and always in a launched browser, where nobody could get to them again.
func (s *Session) disconnect(chosen func(*browserLink) bool, closeOurs bool) {
	var ending sync.WaitGroup
	s.Host.mu.Lock()
	for key, link := range s.links {
		if chosen(link) {
			delete(s.links, key)
			ending.Go(func() {
				if isClosed(link.ready) {
					s.leave(link, closeOurs)
				} else {
					go link.discardJar() // releasing may be what ends its wait
				}
				s.Host.release(link.shared)
			})
		}
	}
	s.Host.mu.Unlock()
	ending.Wait()
}

func (s *Session) leave(link *browserLink, closeOurs bool) {
	if !link.live() {
		return
	}
	var leaving sync.WaitGroup
	for _, owned := range s.ownedPages() {
		if owned.Browser() == link.browser() {
			leaving.Go(func() { s.Host.discard(owned, closeOurs || link.browser().Info().Exclusive) })
		}
	}
	leaving.Wait()
	link.discardJar()
}

func (l *browserLink) discardJar() {
	if <-l.ready; !l.live() {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), cleanupTimeout)
	defer cancel()
	if err := l.browser().CloseContext(ctx, l.jar); err != nil && l.live() {
		slog.Warn("a session's cookies were not discarded", "error", err)
	}
}

// linkTo returns nil if the session does not use the browser.
func (s *Session) linkTo(browser drivers.Browser) *browserLink {
	for _, link := range s.liveLinks() {
		if link.browser() == browser {
			return link
		}
	}
	return nil
}

// releaseScarce gives back a Grid slot or a named profile on which the session has no page and no call.
func (s *Session) releaseScarce() {
	scarce := slices.DeleteFunc(s.liveLinks(), func(link *browserLink) bool { return !link.browser().Info().Scarce })
	if len(scarce) == 0 {
		return
	}
	s.disconnect(func(link *browserLink) bool {
		return slices.Contains(scarce, link) && s.calls.Load() == 0 &&
			len(s.Host.pagesWhere(func(o *ownedPage) bool { return o.owner == s && o.Browser() == link.browser() })) == 0
	}, true)
}
