package cdp

// Refuse fails a pending command with cause, for a transport that knows more than CDP's own error can say.
func (c *Conn) Refuse(id int64, cause error) {
	c.mu.Lock()
	pending := c.calls[id]
	delete(c.calls, id)
	c.mu.Unlock()
	if pending != nil {
		pending.finish(nil, cause)
	}
}
