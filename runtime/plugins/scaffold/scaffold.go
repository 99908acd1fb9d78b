// Package scaffold writes a small plugin that works as it is, with all that it needs to be checked and built offline.
package scaffold

import (
	"embed"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/suggest"
	"github.com/sitehand/sitehand/runtime/plugins"
	"github.com/sitehand/sitehand/scripts"
	wasmplugins "github.com/sitehand/sitehand/scripts/plugins"
)

// templates has a folder for each kind, and one for what the two in Go share. Each name ends in .tmpl,
// so that no tool takes them for the project's own source, or a go.mod for the start of another module.
//
//go:embed templates
var templates embed.FS

// Written is a new plugin.
type Written struct {
	Dir string `json:"dir"`
	// Next are the commands that put it to use.
	Next []string `json:"next"`
}

// Write makes a plugin of that kind in dir, which gives it its name and must be new or empty.
func Write(dir, kind string) (Written, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return Written{}, err
	}
	name := filepath.Base(absolute)
	if kinds := []string{"tool", "rank", "serialize"}; !slices.Contains(kinds, kind) {
		return Written{}, fault.New(fault.InvalidArgument, "%q is not a kind of plugin. %s", kind, suggest.Instead(kind, kinds))
	}
	if err := plugins.CheckName(name); err != nil {
		return Written{}, fault.New(fault.InvalidArgument, "%w", err)
	}
	switch entries, err := os.ReadDir(dir); {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return Written{}, fault.New(fault.PluginError, "plugin %q: %w. Choose another name or folder.", name, err)
	case len(entries) > 0:
		return Written{}, fault.New(fault.PluginError, "plugin %q: %s has files in it already. Choose another name.", name, absolute)
	}

	toolName := strings.ReplaceAll(name, "-", "_")
	filled := strings.NewReplacer("$NAME", name, "$TOOL", toolName, "$KIND", kind)
	files, add := fileSet{}, "sitehand plugin add "+dir
	written := Written{Dir: absolute}
	err = files.copy(templates, "templates/"+kind, ".", filled)
	if kind == "tool" {
		err = errors.Join(err, files.copy(scripts.Types, ".", "sitehand", nil))
		written.Next = []string{add, "sitehand call " + toolName}
	} else {
		err = errors.Join(err, files.copy(templates, "templates/go", ".", filled), files.copy(wasmplugins.SDK, ".", "sitehand/scripts/plugins", nil))
		written.Next = []string{"go -C " + dir + " generate", add, "sitehand capture URL"}
	}
	if err == nil {
		err = plugins.WriteFiles(dir, files)
	}
	if err != nil {
		for file := range files {
			top, _, _ := strings.Cut(file, "/")
			_ = os.RemoveAll(filepath.Join(dir, top)) // so that the command can be run again
		}
		return Written{}, fault.New(fault.PluginError, "plugin %q cannot be written: %w. Free some space, or choose another name or folder.", name, err)
	}
	return written, nil
}

type fileSet map[string][]byte

// copy takes a folder's files but for its tests, and fills them in if they are templates.
func (set fileSet) copy(files fs.FS, from, to string, filled *strings.Replacer) error {
	return fs.WalkDir(files, from, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasSuffix(name, "_test.go") {
			return err
		}
		data, err := fs.ReadFile(files, name)
		name, isTemplate := strings.CutSuffix(strings.TrimPrefix(name, from+"/"), ".tmpl")
		if isTemplate {
			data = []byte(filled.Replace(string(data)))
		}
		set[path.Join(to, name)] = data
		return err
	})
}
