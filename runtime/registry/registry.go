// Package registry holds the tools, and takes a call from its arguments to a redacted, capped reply.
package registry

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"sync"

	"github.com/sitehand/sitehand/hostapi"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/suggest"
	"github.com/sitehand/sitehand/scripts"
)

// Registry is a set of tools that may change while it is in use.
type Registry struct {
	mu       sync.RWMutex
	tools    map[string]*Tool
	watchers []func(name string, tool *Tool)
}

// Builtin returns a registry of the tools in scripts/tools.
func Builtin() (*Registry, error) {
	entries, err := fs.Glob(scripts.Files, "tools/*.js")
	if err != nil {
		return nil, err
	}
	r := &Registry{tools: map[string]*Tool{}}
	for _, entry := range entries {
		tool, err := Load(scripts.Files, entry)
		if err == nil {
			err = r.Add(tool)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", entry, err)
		}
	}
	return r, nil
}

// Add registers a tool whose name is free.
func (r *Registry) Add(tool *Tool) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.tools[tool.Name] != nil {
		return fault.New(fault.PluginError, "there is a tool named %s already. Choose another name.", tool.Name)
	}
	r.tools[tool.Name] = tool
	for _, changed := range r.watchers {
		changed(tool.Name, tool)
	}
	return nil
}

// Remove drops a tool. Calls that have started go on.
func (r *Registry) Remove(name string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.tools, name)
	for _, changed := range r.watchers {
		changed(name, nil)
	}
}

// Watch reports every present and future tool, and nil for one that is removed. changed must not use the registry.
func (r *Registry) Watch(changed func(name string, tool *Tool)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.watchers = append(r.watchers, changed)
	for name, tool := range r.tools {
		changed(name, tool)
	}
}

// Definitions lists the tools that are not disabled, by name.
func (r *Registry) Definitions(disabled []string) []Definition {
	r.mu.RLock()
	defer r.mu.RUnlock()
	definitions := []Definition{}
	for _, name := range slices.Sorted(maps.Keys(r.tools)) {
		if !slices.Contains(disabled, name) {
			definitions = append(definitions, r.tools[name].Definition())
		}
	}
	return definitions
}

// Find returns the named tool, unless it is disabled.
func (r *Registry) Find(name string, disabled []string) (*Tool, error) {
	r.mu.RLock()
	tool := r.tools[name]
	r.mu.RUnlock()
	switch {
	case tool == nil:
		var names []string
		for _, tool := range r.Definitions(disabled) {
			names = append(names, tool.Name)
		}
		return nil, notATool(name, names)
	case slices.Contains(disabled, name):
		return nil, fault.New(fault.Denied, "%s is turned off by the disabledTools setting. Ask the user to turn it on.", name)
	}
	return tool, nil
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
