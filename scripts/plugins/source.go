package plugins

import "embed"

// SDK holds the source of the packages that a module in Go imports, so that a new plugin builds offline.
//
//go:embed sdk record/*.go netlog
var SDK embed.FS
