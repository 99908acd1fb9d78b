package hub

import (
	"github.com/sitehand/sitehand/hostapi"
	"github.com/sitehand/sitehand/runtime/script"
)

func init() {
	addService(func(h *Hub) (stop func()) {
		hostapi.Provide[script.Tools](h.host, h.tools)
		return script.Workers.Stop
	})
}
