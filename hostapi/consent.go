package hostapi

import (
	"net"

	"golang.org/x/net/publicsuffix"

	"github.com/sitehand/sitehand/drivers"
	"github.com/sitehand/sitehand/hostapi/workspace"
	"github.com/sitehand/sitehand/internal/fault"
)

// siteOf is the unit of consent: a registrable domain, or a host and port where there is none.
func siteOf(url string) string {
	host := workspace.Host(url)
	name, _, err := net.SplitHostPort(host)
	if err != nil {
		name = host
	}
	if site, err := publicsuffix.EffectiveTLDPlusOne(name); err == nil && net.ParseIP(name) == nil {
		return site
	}
	return host
}

// consent guards a session's first tab on each site in the user's own browser.
func (s *Session) consent(browser drivers.Browser, url, doing string, confirmed bool) error {
	if !browser.Info().Personal || url == "about:blank" {
		return nil
	}
	s.Host.mu.Lock()
	defer s.Host.mu.Unlock()
	if !confirmed && !s.sites[siteOf(url)] {
		return needsConfirmation(doing + " uses the user's own signed-in browser")
	}
	s.sites[siteOf(url)] = true
	return nil
}

// NeedsConfirmation ends the message of every refusal that `confirmed: true` would lift.
const NeedsConfirmation = "Ask the user, then call again with confirmed: true."

func needsConfirmation(why string) error {
	return fault.New(fault.Denied, "%s. %s", why, NeedsConfirmation)
}
