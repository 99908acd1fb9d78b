package scripts

import (
	"fmt"
	"io/fs"
	"strings"
	"sync"

	"github.com/sitehand/sitehand/internal/build"
)

var pageLinks = sync.OnceValues(linkPageModules)

// PageModules returns the modules that a page must load before it can call the exported function.
// Each one's source is a script that may be run any number of times.
func PageModules(function string) ([]Module, error) {
	links, err := pageLinks()
	if err == nil && links[function] == nil {
		err = fmt.Errorf("no page script exports %s", function)
	}
	return links[function], err
}

func linkPageModules() (map[string][]Module, error) {
	modules, stamp := map[string]Module{}, build.Stamp()
	read := func(name string) (module Module, err error) {
		module, known := modules[name]
		if !known {
			module, err = readModule(Files, name)
			module.Source = loadingOnce(module, stamp)
			modules[name] = module
		}
		return module, err
	}
	byExport := map[string][]Module{}
	return byExport, fs.WalkDir(Files, "page", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		linked, err := link(name, read)
		for _, export := range modules[name].Exports {
			byExport[export] = linked
		}
		return err
	})
}

// loadingOnce wraps a module so that it leaves nothing but its exports, as globals, and those only at its end.
// One that is stopped halfway can then be run again, which a top-level `const` would forbid for good.
// One that this build has loaded, as in a tab that was attached before, keeps its state.
func loadingOnce(module Module, stamp string) string {
	mark := fmt.Sprintf("%q", module.Path+" "+stamp)
	return "if(!Object.hasOwn(globalThis," + mark + "))(function(){" + useStrict + compact(strings.TrimPrefix(module.Source, useStrict)) +
		"Object.assign(globalThis,{" + strings.Join(append(module.Exports, mark+":true"), ",") + "})})();"
}
