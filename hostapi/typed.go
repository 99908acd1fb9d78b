package hostapi

import (
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/hostapi/see"
)

func init() {
	OnNewPage(func(first *Session, p *page.Page) {
		see.OnPasswordEdit(p, func(value string) {
			owner := first.presentOwner(p)
			owner.typing().Edited(owner.redactor, value)
		})
	})
}

// presentOwner is the session itself, unless another has claimed the page since.
func (s *Session) presentOwner(p *page.Page) *Session {
	s.Host.mu.Lock()
	defer s.Host.mu.Unlock()
	if owned := s.Host.pages[p.ID]; owned != nil {
		return owned.owner
	}
	return s
}

func (s *Session) typing() *see.Typing {
	return SessionState(s, func() *see.Typing { return &see.Typing{} })
}
