package plugins

import (
	"cmp"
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
	reading sync.WaitGroup

	mu     sync.RWMutex
	byName map[string]*receipt
}

// Open starts to read the home's plugins, so that this overlaps with the rest of a hub's start. Serve must follow.
func Open(home string) *Set {
	s := &Set{root: rootOf(home), byName: map[string]*receipt{}}
	s.reading.Go(func() {
		_ = os.RemoveAll(s.drafts()) // of a hub that was killed; what stays is tried again at the next start
		receipts, err := readReceipts(s.root)
		if err != nil {
			slog.Warn("no plugin is in use", "problem", err)
		}
		for _, r := range receipts {
			s.byName[r.Name] = r
		}
	})
	return s
}

// Serve puts the plugins to use. One that cannot be used is logged, and holds up no other.
func (s *Set) Serve(tools *registry.Registry, compile Compiler) {
	s.reading.Wait()
	s.tools, s.compile = tools, compile
	for _, r := range s.sorted() {
		// A later sitehand may have given one of its own tools a plugin's name.
		if err := s.checkToolNames(r, nil); err != nil {
			r.Tools, r.tools, r.Problem = nil, nil, err.Error()
		}
		if err := s.offer(r); err != nil || r.Problem != "" {
			slog.Warn("a plugin is not in use", "plugin", r.Name, "problem", r.Problem, "error", err)
		}
	}
}

func (s *Set) sorted() []*receipt {
	return slices.SortedFunc(maps.Values(s.byName), func(a, b *receipt) int { return cmp.Compare(a.Name, b.Name) })
}

// ModulesFor returns the modules whose plugins are granted the address, by name.
func (s *Set) ModulesFor(address string) (rankers, serializers []wasmplugins.Module) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	for _, r := range s.sorted() {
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
	if err := s.checkToolNames(r, earlier); err != nil {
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

// checkToolNames counts the names of the plugin's earlier version, which may be nil, as free.
func (s *Set) checkToolNames(r, earlier *receipt) error {
	for i, name := range r.Tools {
		taken := s.tools.Has(name) && (earlier == nil || !slices.Contains(earlier.Tools, name))
		if taken || slices.Contains(r.Tools[:i], name) {
			return fmt.Errorf("there is a tool named %s already. Choose another name.", name)
		}
	}
	return nil
}

func (s *Set) offer(r *receipt) (err error) {
	for _, tool := range r.tools {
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
