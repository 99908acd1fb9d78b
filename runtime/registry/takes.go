package registry

import "slices"

// Takes reports whether there is a tool of that name with such an argument.
func (r *Registry) Takes(name, argument string) bool {
	tool, err := r.Find(name, nil)
	return err == nil && slices.ContainsFunc(tool.Input.Properties, func(p Property) bool { return p.Name == argument })
}
