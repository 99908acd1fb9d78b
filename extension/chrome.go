// Package extension holds what runs inside other programs, for the binary to stage in its home.
package extension

import (
	"embed"
	"encoding/json"
	"io/fs"
	"sync"
)

// The prefix takes in _locales.
//
//go:embed all:chrome
var chrome embed.FS

// Chrome is the extension for Chrome and Edge.
func Chrome() fs.FS {
	files, _ := fs.Sub(chrome, "chrome") // the name is valid
	return files
}

// ChromeVersion is the manifest's. The hub works with no other, so it goes up whenever either side needs more of the other.
var ChromeVersion = sync.OnceValue(func() string {
	var manifest struct{ Version string }
	data, _ := chrome.ReadFile("chrome/manifest.json") // it is embedded
	if err := json.Unmarshal(data, &manifest); err != nil {
		panic(err)
	}
	return manifest.Version
})
