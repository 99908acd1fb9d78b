package hostapi

import "github.com/sitehand/sitehand/hostapi/page"

// HeldPages returns the pages whose turn the call has now.
func (c *Call) HeldPages() []*page.Page {
	c.mu.Lock()
	defer c.mu.Unlock()
	var pages []*page.Page
	for owned, place := range c.turns {
		select {
		case <-place.begins:
			pages = append(pages, owned.Page)
		default:
		}
	}
	return pages
}
