package hub

import (
	"path/filepath"

	"github.com/sitehand/sitehand/hostapi"
	"github.com/sitehand/sitehand/hostapi/capture"
	"github.com/sitehand/sitehand/runtime/wasm"
)

func init() {
	addService(func(h *Hub) (stop func()) {
		runner := wasm.NewRunner(filepath.Join(h.home, "cache", "wasm"))
		hostapi.Provide[capture.Runner](h.host, runner)
		h.servePlugins(runner.Check)
		return runner.Close
	})
}
