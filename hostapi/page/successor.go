package page

// Succeed makes the page the heir of an earlier one on the same tab: that one's refs are stale here, and never given again.
func (p *Page) Succeed(earlier *Page) {
	earlier.refs.mu.Lock()
	next := earlier.refs.next
	earlier.refs.mu.Unlock()
	p.refs.mu.Lock()
	defer p.refs.mu.Unlock()
	p.refs.next = max(p.refs.next, next)
}
