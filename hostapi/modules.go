package hostapi

import (
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/scripts/plugins"
)

// UserModules are the wasm modules that the user has added.
type UserModules interface {
	// ModulesFor returns those that may see a page at the address, in the order in which they run.
	ModulesFor(address string) (rankers, serializers []plugins.Module)
}

func (c *Call) userModules(p *page.Page) (rankers, serializers []plugins.Module) {
	if added := Service[UserModules](c.Session.Host); added != nil {
		return added.ModulesFor(p.URL())
	}
	return nil, nil
}
