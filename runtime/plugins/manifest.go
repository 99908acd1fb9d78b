// Package plugins checks, keeps and loads the plugins that a user adds: tools in JavaScript,
// and rank and serialize modules in WebAssembly.
package plugins

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	jsonv2 "github.com/go-json-experiment/json"

	"github.com/sitehand/sitehand/internal/fault"
)

const (
	// ManifestFile is what makes a folder a plugin.
	ManifestFile = "plugin.json"
	// ABI is the version of the tool interface and of the module ABI.
	ABI = 1

	maxTools = 20
)

// Manifest is a plugin's account of itself.
type Manifest struct {
	Name        string   `json:"name"`
	Version     string   `json:"version"`
	Description string   `json:"description,omitzero"`
	ABI         int      `json:"abi"`
	Provides    Provides `json:"provides"`
	Grants      Grants   `json:"grants"`
}

// Provides names a plugin's files, relative to its folder.
type Provides struct {
	Tools     []string `json:"tools,omitzero"`
	Rank      string   `json:"rank,omitzero"`
	Serialize string   `json:"serialize,omitzero"`
}

func (p Provides) modules() []string {
	return slices.DeleteFunc([]string{p.Rank, p.Serialize}, func(file string) bool { return file == "" })
}

var plainName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[a-z][a-z0-9_-]{0,63}$`) })

// CheckName refuses what cannot be the name of a plugin, and so of its folder.
func CheckName(name string) error {
	if !plainName().MatchString(name) {
		return fmt.Errorf("%.80q is not a plugin's name. Use up to 64 of a-z, 0-9, - and _, starting with a letter.", name)
	}
	return nil
}

func parseManifest(text []byte) (Manifest, error) {
	// The version comes first, since another one may have other keys.
	var versioned struct {
		ABI *int `json:"abi"`
	}
	err := json.Unmarshal(text, &versioned)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + strings.Count(string(text[:syntax.Offset]), "\n")
		return Manifest{}, fmt.Errorf("line %d is not JSON: %w. Mend it.", line, syntax)
	}
	if err == nil && versioned.ABI != nil && *versioned.ABI != ABI {
		return Manifest{}, fmt.Errorf(`it is for another ABI version, and this sitehand has version %d. Build it for that one, and set "abi": %[1]d.`, ABI)
	}
	var m Manifest
	if err := jsonv2.Unmarshal(text, &m, jsonv2.RejectUnknownMembers(true)); err != nil {
		return Manifest{}, explainJSON(err)
	}
	return m, m.tidy()
}

func explainJSON(err error) error {
	const next = "docs/plugins.md lists the keys."
	switch mismatch, ok := errors.AsType[*jsonv2.SemanticError](err); {
	case !ok:
		return fmt.Errorf("%w. Mend it.", err)
	case mismatch.JSONPointer == "":
		return errors.New("it is not a JSON object. " + next)
	case errors.Is(err, jsonv2.ErrUnknownName):
		return fmt.Errorf("%.80q is not a key. %s", mismatch.JSONPointer.LastToken(), next)
	default:
		return fmt.Errorf("%.80q has a value of the wrong type. %s", mismatch.JSONPointer[1:], next)
	}
}

// tidy checks the manifest, and spells its paths and sites in one way.
func (m *Manifest) tidy() error {
	switch {
	case m.ABI == 0:
		return fmt.Errorf(`abi is missing. Add "abi": %d.`, ABI)
	case m.Version == "":
		return errors.New(`version is missing. Add one, such as "version": "0.1.0".`)
	case len(m.Provides.Tools) == 0 && len(m.Provides.modules()) == 0:
		return errors.New("provides is empty. Give it tools, rank or serialize.")
	case len(m.Provides.Tools) > maxTools:
		return fmt.Errorf("it has more than %d tools. Split the plugin.", maxTools)
	}
	if err := CheckName(m.Name); err != nil {
		return err
	}
	files := []*string{&m.Provides.Rank, &m.Provides.Serialize}
	for i := range m.Provides.Tools {
		files = append(files, &m.Provides.Tools[i])
	}
	for _, file := range files {
		if *file == "" {
			continue
		}
		if *file = path.Clean(strings.ReplaceAll(*file, `\`, "/")); !fs.ValidPath(*file) {
			return fmt.Errorf("%.80q is outside the plugin's folder. Move the file into it.", *file)
		}
	}
	return m.Grants.tidy()
}

// failure is a PLUGIN_ERROR that names the plugin.
func failure(plugin string, cause error) error {
	return fault.New(fault.PluginError, "plugin %q: %s", plugin, wordsOf(cause))
}

// wordsOf is an error's text without its code.
func wordsOf(err error) string {
	if coded, ok := errors.AsType[*fault.Error](err); ok {
		return strings.Replace(err.Error(), string(coded.Code)+": ", "", 1)
	}
	return err.Error()
}
