package plugins

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/jsonx"
)

// Add checks the plugin in dir, an absolute path, copies it in and puts it to use. One that is refused changes nothing.
func (s *Set) Add(ctx context.Context, dir string) (Plugin, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return Plugin{}, failure(filepath.Base(dir), fmt.Errorf("%w. Name the folder that holds its %s.", err, ManifestFile))
	}
	defer root.Close()
	source := &folder{FS: root.FS(), files: map[string][]byte{}}
	text, err := source.ReadFile(ManifestFile)
	if err != nil {
		return Plugin{}, failure(filepath.Base(dir), err)
	}
	manifest, err := parseManifest(text)
	if err != nil {
		return Plugin{}, failure(filepath.Base(dir), fmt.Errorf("%s: %w", ManifestFile, err))
	}
	r := &receipt{Plugin: Plugin{Manifest: manifest, Source: dir}}
	if err := s.install(ctx, r, source); err != nil {
		if !fault.Is(err, fault.PluginError) { // as a module's is, which has the name in it
			err = failure(r.Name, err)
		}
		return Plugin{}, err
	}
	return r.Plugin, nil
}

// drafts holds plugins while they are checked.
func (s *Set) drafts() string { return filepath.Join(s.root, ".drafts") }

func (s *Set) install(ctx context.Context, r *receipt, source *folder) error {
	if err := r.gather(ctx, source); err != nil {
		return err
	}
	if err := os.MkdirAll(s.drafts(), 0o700); err != nil {
		return unwritable(err)
	}
	draft, err := os.MkdirTemp(s.drafts(), "")
	if err != nil {
		return unwritable(err)
	}
	defer os.RemoveAll(draft)
	r.dir = draft
	if err := r.write(source.files); err != nil {
		return unwritable(err)
	}
	for _, file := range r.Provides.modules() {
		if err := s.compile(ctx, r.module(file)); err != nil {
			return err
		}
	}
	return s.adopt(r)
}

// gather reads all that the manifest names, and has each tool declare itself.
func (r *receipt) gather(ctx context.Context, source *folder) error {
	if len(r.Provides.modules()) > 0 && len(r.Grants.Sites) == 0 {
		return errors.New(`its module would never run, since it is granted no site. Add "grants": {"sites": ["*"]}, or a narrower list.`)
	}
	for _, file := range r.Provides.modules() {
		if err := source.readModule(file); err != nil {
			return err
		}
	}
	for _, entry := range r.Provides.Tools {
		name, declaration, err := declare(ctx, source, entry)
		if err != nil {
			return err
		}
		r.Tools, r.Declarations = append(r.Tools, name), append(r.Declarations, declaration)
	}
	return r.makeTools()
}

func (r *receipt) write(files map[string][]byte) error {
	encoded, err := jsonx.Marshal(r)
	return errors.Join(err, WriteFiles(filepath.Join(r.dir, filesFolder), files), os.WriteFile(filepath.Join(r.dir, receiptFile), encoded, 0o644))
}
