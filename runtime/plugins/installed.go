package plugins

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/jsonx"
	"github.com/sitehand/sitehand/runtime/registry"
	wasmplugins "github.com/sitehand/sitehand/scripts/plugins"
)

// An added plugin is a folder of the home's `plugins`, with these two in it.
const (
	receiptFile = "added.json"
	filesFolder = "files"
)

// Plugin is one that has been added.
type Plugin struct {
	Manifest
	// Source is the folder from which it was added.
	Source string `json:"source"`
	// Tools are in the order of Provides.Tools.
	Tools []string `json:"tools"`
	// Problem says why it is not in use.
	Problem string `json:"problem,omitzero"`
}

// receipt is all that a hub needs to offer a plugin, so that starting reads one file for each and runs none of its code.
type receipt struct {
	Plugin
	Declarations []json.RawMessage `json:"declarations"`

	dir   string
	tools []*registry.Tool
}

func rootOf(home string) string { return filepath.Join(home, "plugins") }

// List returns the plugins of a home, by name. It needs no hub.
func List(home string) ([]Plugin, error) {
	receipts, err := readReceipts(rootOf(home))
	plugins := make([]Plugin, len(receipts))
	for i, r := range receipts {
		plugins[i] = r.Plugin
	}
	return plugins, err
}

func readReceipts(root string) ([]*receipt, error) {
	entries, err := os.ReadDir(root)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fault.New(fault.PluginError, "the plugins cannot be listed: %w. Make that a folder which you can read.", err)
	}
	var receipts []*receipt
	for _, entry := range entries {
		if !entry.IsDir() || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		r := &receipt{dir: filepath.Join(root, entry.Name())}
		if err := r.read(); err != nil {
			r = &receipt{dir: r.dir}
			r.Name, r.Problem = entry.Name(), fmt.Sprintf("%v. Add it again, or remove it.", err)
		}
		receipts = append(receipts, r)
	}
	return receipts, nil
}

func (r *receipt) read() error {
	data, err := os.ReadFile(filepath.Join(r.dir, receiptFile))
	switch {
	case err != nil:
		return err
	case jsonx.Unmarshal(data, r) != nil || r.Name != filepath.Base(r.dir) || len(r.Declarations) != len(r.Provides.Tools):
		return errors.New(receiptFile + " is damaged")
	case r.ABI != ABI:
		return fmt.Errorf("it is for ABI version %d, and this sitehand has version %d", r.ABI, ABI)
	}
	return r.makeTools()
}

func (r *receipt) module(file string) wasmplugins.Module {
	return wasmplugins.Module{Name: r.Name, Path: filepath.Join(r.dir, filesFolder, filepath.FromSlash(file))}
}

// String is a plugin as a person is shown it.
func (p Plugin) String() string {
	if p.Problem != "" {
		return p.Name + "\n  not in use: " + p.Problem
	}
	var provided []string
	for _, tool := range p.Tools {
		provided = append(provided, "the tool "+tool)
	}
	if p.Provides.Rank != "" {
		provided = append(provided, "a rank module")
	}
	if p.Provides.Serialize != "" {
		provided = append(provided, "a serialize module")
	}
	return fmt.Sprintf("%s %s\n  provides %s\n  grants   %s\n  from     %s", p.Name, p.Version, strings.Join(provided, ", "), p.Grants, p.Source)
}
