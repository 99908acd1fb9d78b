package hostapi

import (
	"context"
	"sync"

	"github.com/sitehand/sitehand/drivers"
)

// sharedBrowser is a browser and the count of sessions that use it, which the host's lock guards.
type sharedBrowser struct {
	key   string
	users int
	// connected closes once browser and err are set.
	connected chan struct{}
	browser   drivers.Browser
	err       error
	// close returns once the browser has let go of its profile or slot.
	close func()
}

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

// share is called with the lock held. Connecting outlives the call that asked, as others may be waiting too.
func (h *Host) share(plan Plan, timeoutMs int) *sharedBrowser {
	previous := h.browsers[plan.Key]
	if previous != nil && previous.users > 0 && !previous.dead() {
		previous.users++
		return previous
	}
	ctx, cancel := withTimeout(context.Background(), timeoutMs)
	shared := &sharedBrowser{key: plan.Key, users: 1, connected: make(chan struct{})}
	h.browsers[plan.Key] = shared
	var stopListening func()
	shared.close = sync.OnceFunc(func() {
		cancel()
		if <-shared.connected; shared.err == nil {
			stopListening()
			shared.browser.Close()
		}
	})
	go func() {
		defer close(shared.connected)
		defer cancel()
		if previous != nil {
			previous.close() // it may still hold the profile, even if it has died
		}
		if shared.browser, shared.err = plan.Connect(ctx); shared.err == nil {
			stopListening = shared.browser.Listen(func(event drivers.Event) { h.adoptPopup(shared.browser, event) })
		}
	}()
	return shared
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
	shared.close()
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.browsers[shared.key] == shared {
		delete(h.browsers, shared.key)
	}
}
