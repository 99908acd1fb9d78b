package client

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sitehand/sitehand/runtime/wire"
)

// ChangePlugin sends wire.MethodAddPlugin or wire.MethodRemovePlugin. The reply describes the plugin.
func (c *Client) ChangePlugin(ctx context.Context, method, plugin string) (wire.Reply, error) {
	var result wire.ToolResult
	if err := c.request(ctx, method, map[string]any{"plugin": plugin}, mcp.Meta{}, &result); err != nil {
		return wire.Reply{}, err
	}
	return result.Reply()
}
