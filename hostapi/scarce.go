package hostapi

import "slices"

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
