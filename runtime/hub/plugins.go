package hub

import (
	"context"
	"errors"
	"log/slog"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sitehand/sitehand/hostapi"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/jsonx"
	"github.com/sitehand/sitehand/runtime/plugins"
	"github.com/sitehand/sitehand/runtime/wire"
)

// servePlugins puts the home's plugins to use, and lets a shell add and remove them.
func (h *Hub) servePlugins(compile plugins.Compiler) {
	set := h.plugins
	set.Serve(h.tools, compile)
	hostapi.Provide[hostapi.UserModules](h.host, set)
	remove := func(_ context.Context, name string) (plugins.Plugin, error) { return set.Remove(name) }
	if err := errors.Join(h.onPluginChange(wire.MethodAddPlugin, set.Add), h.onPluginChange(wire.MethodRemovePlugin, remove)); err != nil {
		slog.Error("plugins cannot be changed", "error", err)
	}
}

type pluginParams struct {
	mcp.ParamsBase
	Plugin string `json:"plugin"`
}

// onPluginChange answers as a tool does, with the plugin as its text and its fields.
func (h *Hub) onPluginChange(method string, change func(context.Context, string) (plugins.Plugin, error)) error {
	return mcp.AddReceivingCustomMethod(h.server, method, func(ctx context.Context, _ *mcp.ServerSession, params *pluginParams) (*callResult, error) {
		if params == nil || clientOf(ctx).hello.Session == "" {
			return &callResult{ToolResult: wire.Failure(fault.New(fault.Denied, "plugins are changed from a shell. Run `sitehand plugin`."))}, nil
		}
		plugin, err := change(ctx, params.Plugin)
		if err != nil {
			return &callResult{ToolResult: wire.Failure(err)}, nil
		}
		fields, err := jsonx.Marshal(plugin)
		return &callResult{ToolResult: wire.ToolResult{Content: []wire.Content{{Type: "text", Text: plugin.String()}}, Fields: fields}}, err
	})
}
