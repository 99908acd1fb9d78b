package hostapi

import (
	"fmt"
	"slices"
)

const maxNotices = 100

// notices are the lines that end a reply. Each is told once, however often a loop or a page brings it about.
type notices []string

func (n *notices) add(lines ...string) {
	for _, line := range lines {
		switch {
		case len(*n) > maxNotices || slices.Contains(*n, line):
		case len(*n) == maxNotices:
			*n = append(*n, "More has happened than a reply can tell. browser_list shows the pages.")
		default:
			*n = append(*n, line)
		}
	}
}

// Notify adds a line to the session's next reply.
func (s *Session) Notify(text string) {
	s.Host.mu.Lock()
	defer s.Host.mu.Unlock()
	s.notices.add(text)
}

// Notify adds a line to the reply.
func (c *Call) Notify(text string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.notices.add(text)
}

// Notices returns the call's own lines, and takes what has happened in the session that no reply has told yet.
func (c *Call) Notices() []string {
	c.mu.Lock()
	lines := slices.Clone(c.notices)
	c.mu.Unlock()
	s := c.Session
	s.Host.mu.Lock()
	lines.add(s.notices...)
	s.notices = nil
	s.Host.mu.Unlock()
	for _, p := range s.Pages() {
		for _, event := range p.TakeNews() {
			lines.add(fmt.Sprint(event))
		}
	}
	return lines
}
