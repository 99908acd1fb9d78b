package plugins

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/suggest"
	"github.com/sitehand/sitehand/runtime/registry"
	wasmplugins "github.com/sitehand/sitehand/scripts/plugins"
)

// Compiler compiles modules into the cache, and refuses one that does not speak the ABI.
type Compiler func(ctx context.Context, modules ...wasmplugins.Module) error

// Set is the plugins of a running hub, which alone changes those of its home. It is safe for concurrent use.
type Set struct {
	root    string
	tools   *registry.Registry
	compile Compiler

	mu     sync.RWMutex
	byName map[string]*receipt
}

// Load puts the home's plugins to use. One that cannot be used is logged, and holds up no other.
func Load(home string, tools *registry.Registry, compile Compiler) *Set {
	s := &Set{root: rootOf(home), tools: tools, compile: compile, byName: map[string]*receipt{}}
	_ = os.RemoveAll(s.drafts()) // of a hub that was killed; what stays is tried again at the next start
	receipts, err := readReceipts(s.root)
	if err != nil {
		slog.Warn("no plugin is in use", "problem", err)
	}
	for _, r := range receipts {
		if r.Problem == "" {
			err = s.checkToolNames(r)
			if err == nil {
				err = s.offer(r)
			}
			if err != nil {
				r.Tools, r.Problem = nil, wordsOf(err)
			}
		}
		if s.byName[r.Name] = r; r.Problem != "" {
			slog.Warn("a plugin is not in use", "plugin", r.Name, "problem", r.Problem)
		}
	}
	return s
}

// ModulesFor returns the modules whose plugins are granted the address, by name.
func (s *Set) ModulesFor(address string) (rankers, serializers []wasmplugins.Module) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	for _, name := range slices.Sorted(maps.Keys(s.byName)) {
		r := s.byName[name]
		if r.Problem != "" || !r.Grants.cover(address) {
			continue
		}
		if r.Provides.Rank != "" {
			rankers = append(rankers, r.module(r.Provides.Rank))
		}
		if r.Provides.Serialize != "" {
			serializers = append(serializers, r.module(r.Provides.Serialize))
		}
	}
	return rankers, serializers
}

// Remove takes a plugin out of use and deletes its copy. Calls that have started go on.
func (s *Set) Remove(name string) (Plugin, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := s.byName[name]
	switch {
	case r == nil && len(s.byName) == 0:
		return Plugin{}, fault.New(fault.PluginError, "there is no plugin %.80q, nor any other. Add one with `sitehand plugin add DIR`.", name)
	case r == nil:
		return Plugin{}, fault.New(fault.PluginError, "there is no plugin %.80q. %s", name, suggest.Instead(name, slices.Sorted(maps.Keys(s.byName))))
	}
	if err := s.withdraw(r); err != nil {
		return Plugin{}, failure(name, err)
	}
	return r.Plugin, nil
}

// adopt moves a checked draft into place. It replaces a plugin of that name that came from the same folder.
func (s *Set) adopt(r *receipt) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	earlier := s.byName[r.Name]
	if earlier != nil && earlier.Problem == "" && earlier.Source != r.Source {
		return fmt.Errorf("that name is taken already, by the plugin from %s. Rename this one, or run `sitehand plugin remove %s`.", earlier.Source, r.Name)
	}
	if err := s.checkToolNames(r); err != nil {
		return err
	}
	if earlier != nil {
		if err := s.withdraw(earlier); err != nil {
			return err
		}
	}
	dir := filepath.Join(s.root, r.Name)
	if err := os.Rename(r.dir, dir); err != nil {
		return unwritable(err)
	}
	r.dir, s.byName[r.Name] = dir, r
	return s.offer(r)
}

// checkToolNames counts the names of the plugin's earlier version as free.
func (s *Set) checkToolNames(r *receipt) error {
	earlier := s.byName[r.Name]
	for i, name := range r.Tools {
		_, unknown := s.tools.Find(name, nil)
		taken := unknown == nil && (earlier == nil || !slices.Contains(earlier.Tools, name))
		if taken || slices.Contains(r.Tools[:i], name) {
			return fmt.Errorf("there is a tool named %s already. Choose another name.", name)
		}
	}
	return nil
}

// offer registers all of a plugin's tools, or none.
func (s *Set) offer(r *receipt) (err error) {
	tools := make([]*registry.Tool, len(r.Declarations))
	for i := range tools {
		if tools[i], err = r.tool(i); err != nil {
			return err
		}
	}
	for _, tool := range tools {
		err = errors.Join(err, s.tools.Add(tool))
	}
	return err
}

func (s *Set) withdraw(r *receipt) error {
	if err := os.RemoveAll(r.dir); err != nil {
		return unwritable(err)
	}
	delete(s.byName, r.Name)
	for _, name := range r.Tools {
		s.tools.Remove(name)
	}
	return nil
}

func unwritable(err error) error {
	return fmt.Errorf("%w. Check that sitehand's home is writable and that its disk has room.", err)
}
