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

// Purpose is the kind of call that needs a browser. The default browser depends on it.
type Purpose int

// The purposes.
const (
	ForOpen  Purpose = iota // browser_open
	ForClaim                // browser_claim
	ForTabs                 // site_tabs
)

// Connector reaches one kind of browser.
type Connector struct {
	Kind string
	// Rank orders the connectors: the first that is preferred is the default.
	Rank      int
	Preferred func(s *Session, purpose Purpose) bool
	// Plan says how to connect. Sessions whose plans have the same key share one browser.
	Plan func(s *Session) (Plan, error)
	// Status adds to the kind's row in browser_status. It may be nil.
	Status func(ctx context.Context, s *Session, row *BrowserStatus)
}

// Plan is a way to one browser.
type Plan struct {
	Key     string
	Connect func(ctx context.Context) (drivers.Browser, error)
}

var connectors []Connector

// RegisterConnector adds a kind of browser. Call it from init.
func RegisterConnector(connector Connector) {
	connectors = append(connectors, connector)
	slices.SortStableFunc(connectors, func(a, b Connector) int { return a.Rank - b.Rank })
}

// connectorFor never falls back: a page in the wrong browser would be signed out, and look like success.
func (s *Session) connectorFor(kind string, purpose Purpose) (Connector, error) {
	kind = cmp.Or(kind, s.Settings().Browser)
	for _, connector := range connectors {
		if connector.Kind == kind || kind == "" && connector.Preferred(s, purpose) {
			return connector, nil
		}
	}
	var kinds []string
	for _, connector := range connectors {
		kinds = append(kinds, connector.Kind)
	}
	return Connector{}, fault.New(fault.InvalidArgument, "%q is not a kind of browser. Choose one of %v.", kind, kinds)
}

// sharedBrowser is a browser and the count of sessions that use it, which the host's lock guards.
type sharedBrowser struct {
	key       string
	users     int
	connected chan struct{}
	closed    chan struct{}
	abandon   context.CancelFunc
	browser   drivers.Browser
	err       error
	stop      func()
}

// browserLink is one session's use of a browser.
type browserLink struct {
	shared *sharedBrowser
	// ready closes once jar and err are set.
	ready chan struct{}
	jar   string
	err   error
}

func (l *browserLink) browser() drivers.Browser { return l.shared.browser }

func isClosed(signal chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}

func (b *sharedBrowser) dead() bool {
	return isClosed(b.connected) && (b.err != nil || b.browser.Err() != nil)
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
	if s.closed {
		return nil, false, fault.New(fault.BrowserUnavailable, "the session has ended. Connect again.")
	}
	if old := s.links[plan.Key]; old != nil {
		if !isClosed(old.ready) || old.err == nil && !old.shared.dead() {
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

// share is called with the lock held. Connecting outlives the call that asked, as others may be waiting too.
func (h *Host) share(plan Plan, timeoutMs int) *sharedBrowser {
	previous := h.browsers[plan.Key]
	if previous != nil && previous.users > 0 && !previous.dead() {
		previous.users++
		return previous
	}
	ctx, cancel := withTimeout(context.Background(), timeoutMs)
	shared := &sharedBrowser{key: plan.Key, users: 1, connected: make(chan struct{}), closed: make(chan struct{}), abandon: cancel}
	h.browsers[plan.Key] = shared
	if previous != nil && previous.users > 0 {
		previous = nil
	}
	go func() {
		defer close(shared.connected)
		defer cancel()
		if previous != nil {
			<-previous.closed // it may still hold the profile
		}
		if shared.browser, shared.err = plan.Connect(ctx); shared.err == nil {
			shared.stop = shared.browser.Listen(func(event drivers.Event) { h.adoptPopup(shared.browser, event) })
		}
	}()
	return shared
}

func (h *Host) adoptPopup(browser drivers.Browser, event drivers.Event) {
	popup, ok := event.(drivers.Popup)
	if !ok {
		return
	}
	opener := h.pageOfTab(browser, popup.OpenerID)
	if opener == nil {
		return
	}
	if s := opener.session(); len(s.Pages()) < maxPagesPerSession {
		opener.AddPopup(s.adopt(browser, popup.Tab, popup.Session, sourcePopup, opener).Page)
	}
}

// release closes a browser after its last user.
func (h *Host) release(shared *sharedBrowser) {
	h.mu.Lock()
	shared.users--
	last := shared.users == 0
	h.mu.Unlock()
	if !last {
		return
	}
	shared.abandon()
	<-shared.connected
	if shared.err == nil {
		shared.stop()
		shared.browser.Close()
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.browsers[shared.key] == shared {
		delete(h.browsers, shared.key)
	}
	close(shared.closed)
}

// liveLinks returns the session's connected browsers, in the order of their keys.
func (s *Session) liveLinks() []*browserLink {
	s.Host.mu.Lock()
	defer s.Host.mu.Unlock()
	var links []*browserLink
	for _, link := range s.links {
		if isClosed(link.ready) && link.err == nil && !link.shared.dead() {
			links = append(links, link)
		}
	}
	slices.SortFunc(links, func(a, b *browserLink) int { return cmp.Compare(a.shared.key, b.shared.key) })
	return links
}

// disconnect ends the session's use of the chosen browsers. Tabs that it opened are closed if closeOurs,
// and always in a launched browser, where nobody could get to them again.
func (s *Session) disconnect(chosen func(*browserLink) bool, closeOurs bool) {
	live := s.liveLinks()
	var ending sync.WaitGroup
	s.Host.mu.Lock()
	for key, link := range s.links {
		if chosen(link) {
			delete(s.links, key)
			ending.Go(func() {
				if slices.Contains(live, link) {
					s.leave(link, closeOurs || link.browser().Info().Exclusive)
				}
				s.Host.release(link.shared)
			})
		}
	}
	s.Host.mu.Unlock()
	ending.Wait()
}

func (s *Session) leave(link *browserLink, closeOurs bool) {
	ctx, cancel := context.WithTimeout(context.Background(), cleanupTimeout)
	defer cancel()
	var leaving sync.WaitGroup
	for _, owned := range s.ownedPages() {
		if owned.Browser() == link.browser() {
			leaving.Go(func() {
				if err := s.Host.letGo(ctx, owned, closeOurs && owned.ours); err != nil {
					owned.Page.Session().End(err)
				}
			})
		}
	}
	leaving.Wait()
	if err := link.browser().CloseContext(ctx, link.jar); err != nil {
		slog.Warn("a session's cookies were not discarded", "error", err)
	}
}
