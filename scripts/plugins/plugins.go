// Package plugins embeds sitehand's own wasm modules, and names modules for those that run them.
package plugins

import (
	_ "embed"
	"fmt"

	"github.com/sitehand/sitehand/internal/fault"
)

//go:generate go run ./build rank serialize

var (
	//go:embed rank.wasm
	rankCode []byte
	//go:embed serialize.wasm
	serializeCode []byte
)

// Module names a wasm module.
type Module struct {
	Name string
	// Path is the file of a user's module. A built-in one has none.
	Path string
}

// The built-in modules.
var (
	Rank      = Module{Name: "rank"}
	Serialize = Module{Name: "serialize"}
)

// Code returns the code of a built-in module, and nil for any other.
func (m Module) Code() []byte {
	switch m {
	case Rank:
		return rankCode
	case Serialize:
		return serializeCode
	}
	return nil
}

// Failure is a PLUGIN_ERROR that names the module. The cause completes "module NAME ...".
func (m Module) Failure(cause string, args ...any) error {
	next := "Mend the plugin, or remove it."
	if m.Path == "" {
		next = "Try a smaller part of the page with `selector` or `maxNodes`, or run `sitehand doctor`."
	}
	return fault.New(fault.PluginError, "module %q %s. %s", m.Name, fmt.Sprintf(cause, args...), next)
}
