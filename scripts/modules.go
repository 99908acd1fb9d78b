package scripts

import (
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strings"
)

// Module is an ES module turned into a classic script. Modules that are loaded
// together share one scope, so their top-level names must differ.
type Module struct {
	Path string
	// Source keeps the file's line numbers. A default export is the constant `defaultExport`.
	Source  string
	Exports []string
	imports []string
}

const useStrict = `"use strict";`

var (
	importStatement = regexp.MustCompile(`^import\s+(?:\{[^}]*\}\s+from\s+)?["']([^"']+)["'];?`)
	declaration     = regexp.MustCompile(`^(?:async )?(?:function\*?|class|const|let) ([\w$]+)`)
)

// Link returns the modules that entry needs, each after those it imports, and entry last.
func Link(files fs.FS, entry string) ([]Module, error) {
	return link(entry, func(name string) (Module, error) { return readModule(files, name) })
}

func link(entry string, read func(name string) (Module, error)) ([]Module, error) {
	var linked []Module
	seen := map[string]bool{}
	var visit func(name string) error
	visit = func(name string) error {
		if seen[name] {
			return nil
		}
		seen[name] = true
		module, err := read(name)
		if err != nil {
			return err
		}
		for _, imported := range module.imports {
			if err := visit(imported); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
		linked = append(linked, module)
		return nil
	}
	err := visit(entry)
	return linked, err
}

func readModule(files fs.FS, name string) (Module, error) {
	data, err := fs.ReadFile(files, name)
	if err != nil {
		return Module{}, err
	}
	module := Module{Path: name}
	var source strings.Builder
	source.WriteString(useStrict)
	for rest := string(data); rest != ""; {
		if strings.HasPrefix(rest, "import ") {
			if match := importStatement.FindStringSubmatch(rest); match != nil {
				module.imports = append(module.imports, path.Join(path.Dir(name), match[1]))
				source.WriteString(strings.Repeat("\n", strings.Count(match[0], "\n")))
				rest = rest[len(match[0]):]
				continue
			}
		}
		var line string
		line, rest, _ = strings.Cut(rest, "\n")
		if value, ok := strings.CutPrefix(line, "export default "); ok {
			line = "const defaultExport = " + value
		} else if declared, ok := strings.CutPrefix(line, "export "); ok {
			line = declared
			if match := declaration.FindStringSubmatch(line); match != nil {
				module.Exports = append(module.Exports, match[1])
			}
		}
		source.WriteString(line + "\n")
	}
	module.Source = source.String()
	return module, nil
}
