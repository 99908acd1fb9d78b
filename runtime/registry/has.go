package registry

// Has reports whether a name is taken. Unlike Find, it spends nothing on suggesting another.
func (r *Registry) Has(name string) bool {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.tools[name] != nil
}
