// Package scripts embeds sitehand's JavaScript and links its modules, so that it needs no build step.
package scripts

import (
	"embed"
	"fmt"
	"io/fs"
	"strings"
	"sync"
)

// Files holds tools/ (one handler a tool), lib/ (what runs in goja) and page/ (what runs in the browser).
//
//go:embed tools lib page
var Files embed.FS

var (
	pageExports = sync.OnceValues(indexPageExports)
	pageLinks   sync.Map // entry path to []Module
)

// PageModules returns the modules that a page must load before it can call the exported function.
func PageModules(function string) ([]Module, error) {
	exports, err := pageExports()
	if err != nil {
		return nil, err
	}
	entry, ok := exports[function]
	if !ok {
		return nil, fmt.Errorf("no page script exports %s", function)
	}
	if linked, ok := pageLinks.Load(entry); ok {
		return linked.([]Module), nil
	}
	linked, err := Link(Files, entry)
	for i := range linked {
		linked[i].Source = useStrict + compact(strings.TrimPrefix(linked[i].Source, useStrict))
	}
	if err == nil {
		pageLinks.Store(entry, linked)
	}
	return linked, err
}

func indexPageExports() (map[string]string, error) {
	exports := map[string]string{}
	err := fs.WalkDir(Files, "page", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		module, err := readModule(Files, name)
		for _, export := range module.Exports {
			exports[export] = name
		}
		return err
	})
	return exports, err
}
