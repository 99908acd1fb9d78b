// Package registry holds the tools, and takes a call from its arguments to a redacted, capped reply.
package registry

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/sitehand/sitehand/hostapi"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/suggest"
	"github.com/sitehand/sitehand/scripts"
)

// Registry is a set of tools that may change while it is in use.
type Registry struct {
	mu       sync.RWMutex
	tools    map[string]func() *Tool
	watchers []func()
}

// Builtin returns a registry of the tools in scripts/tools. Each is compiled on first need, as all of them
// would hold up a new hub's first call by 10 ms.
func Builtin() *Registry {
	r := &Registry{tools: map[string]func() *Tool{}}
	entries, _ := fs.Glob(scripts.Files, "tools/*.js") // the pattern is sound
	for _, entry := range entries {
		name := strings.TrimSuffix(path.Base(entry), ".js")
		r.tools[name] = sync.OnceValue(func() *Tool {
			tool, err := Load(scripts.Files, entry)
			if err != nil || tool.Name != name {
				panic(fmt.Sprintf("%s does not declare the tool %s: %v", entry, name, err))
			}
			return tool
		})
	}
	return r
}

// Add registers a tool whose name is free.
func (r *Registry) Add(tool *Tool) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.tools[tool.Name] != nil {
		return fault.New(fault.PluginError, "there is a tool named %s already. Choose another name.", tool.Name)
	}
	r.tools[tool.Name] = func() *Tool { return tool }
	for _, changed := range r.watchers {
		changed()
	}
	return nil
}

// Remove drops a tool. Calls that have started go on.
func (r *Registry) Remove(name string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.tools, name)
	for _, changed := range r.watchers {
		changed()
	}
}

// Watch reports each tool that is added or removed from now on. changed must not use the registry.
func (r *Registry) Watch(changed func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.watchers = append(r.watchers, changed)
}

// Has reports whether a name is taken.
func (r *Registry) Has(name string) bool {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.tools[name] != nil
}

// Takes reports whether there is a tool of that name with such an argument.
func (r *Registry) Takes(name, argument string) bool {
	tool, err := r.Find(name, nil)
	return err == nil && tool.Input.Properties.Find(argument) != nil
}

// enabled needs r.mu.
func (r *Registry) enabled(disabled []string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(r.tools)), func(name string) bool { return slices.Contains(disabled, name) })
}

// Definitions lists the tools that are not disabled, by name.
func (r *Registry) Definitions(disabled []string) []Definition {
	r.mu.RLock()
	defer r.mu.RUnlock()
	definitions := []Definition{}
	for _, name := range r.enabled(disabled) {
		definitions = append(definitions, r.tools[name]().Definition())
	}
	return definitions
}

// Find returns the named tool, unless it is disabled.
func (r *Registry) Find(name string, disabled []string) (*Tool, error) {
	r.mu.RLock()
	defer r.mu.RUnlock()
	switch tool := r.tools[name]; {
	case tool == nil:
		return nil, notATool(name, r.enabled(disabled))
	case slices.Contains(disabled, name):
		return nil, fault.New(fault.Denied, "%s is turned off by the disabledTools setting. Ask the user to turn it on.", name)
	default:
		return tool(), nil
	}
}

func notATool(name string, names []string) error {
	return fault.New(fault.InvalidArgument, "%s is not a tool. %s", describe(name), suggest.Instead(name, names))
}

// RunIn runs a tool for a script, inside that script's call and deadline. Its result is not redacted or capped.
func (r *Registry) RunIn(ctx context.Context, call *hostapi.Call, name string, arguments json.RawMessage) (fields json.RawMessage, text string, err error) {
	tool, err := r.Find(name, call.Session.Settings().DisabledTools)
	if err != nil {
		return nil, "", err
	}
	args, err := ParseArguments(arguments)
	if err == nil {
		err = tool.complete(args)
	}
	if err != nil {
		return nil, "", err
	}
	out, err := tool.run(ctx, call, args, true)
	return out.Fields, out.Text, err
}
