package page

import (
	"sync"

	"github.com/chromedp/cdproto/network"

	"github.com/sitehand/sitehand/drivers/cdp"
)

type cacheBypass struct {
	mu          sync.Mutex
	holders     int
	stopSending func()
}

// BypassCache has the page ask the server for everything, until every caller has called its stop. It does not wait.
func (p *Page) BypassCache() (stop func()) {
	set := func(target Target, disabled bool) {
		if target.IsFrame() {
			cdp.Start(target.Session, network.SetCacheDisabled, network.SetCacheDisabledParams{CacheDisabled: disabled})
		}
	}
	bypass := State(p, func() *cacheBypass { return &cacheBypass{} })
	bypass.mu.Lock()
	defer bypass.mu.Unlock()
	if bypass.holders++; bypass.holders == 1 {
		bypass.stopSending = p.EachTarget(func(target Target) { set(target, true) })
	}
	return sync.OnceFunc(func() {
		bypass.mu.Lock()
		defer bypass.mu.Unlock()
		if bypass.holders--; bypass.holders == 0 {
			bypass.stopSending()
			for _, target := range p.Targets() {
				set(target, false)
			}
		}
	})
}
