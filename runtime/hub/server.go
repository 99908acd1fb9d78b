package hub

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sitehand/sitehand/internal/stack"
	"github.com/sitehand/sitehand/runtime/registry"
	"github.com/sitehand/sitehand/runtime/wire"
)

const (
	methodCallTool  = "tools/call"
	methodListTools = "tools/list"
)

type clientKey struct{}

func clientOf(ctx context.Context) *client { return ctx.Value(clientKey{}).(*client) }

// callResult stands in for the SDK's result, which encodes a reply's text three times over.
type callResult struct {
	mcp.ResultBase
	wire.ToolResult
	ResultType    string              `json:"resultType,omitzero"`
	InputRequests mcp.InputRequestMap `json:"inputRequests,omitzero"`
}

type listResult struct {
	*mcp.ListToolsResult
	Tools []registry.Definition `json:"tools"`
}

func newServer(tools *registry.Registry) (*mcp.Server, error) {
	server := mcp.NewServer(&mcp.Implementation{Name: "sitehand", Version: wire.Version()}, &mcp.ServerOptions{
		Capabilities:            &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{ListChanged: true}},
		RootsListChangedHandler: func(ctx context.Context, _ *mcp.RootsListChangedRequest) { clientOf(ctx).forgetRoot() },
	})
	// Lists and calls differ by client, so serveTools answers them. The SDK announces a change only of its own list.
	tools.Watch(func() {
		server.AddTool(&mcp.Tool{Name: "unlisted", InputSchema: map[string]any{"type": "object"}}, nil)
	})
	server.AddReceivingMiddleware(serveTools)
	return server, mcp.AddReceivingCustomMethod(server, wire.MethodEndSession, endSession)
}

func serveTools(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		switch method {
		case methodCallTool:
			stack.Grow()
			return clientOf(ctx).call(ctx, request.(*mcp.CallToolRequest)), nil
		case methodListTools:
			result, err := next(ctx, method, request)
			if err != nil {
				return nil, err
			}
			c := clientOf(ctx)
			return &listResult{result.(*mcp.ListToolsResult), c.hub.tools.Definitions(c.hello.Settings.DisabledTools)}, nil
		}
		return next(ctx, method, request)
	}
}

func endSession(ctx context.Context, _ *mcp.ServerSession, params *mcp.ParamsBase) (*mcp.ResultBase, error) {
	if params != nil {
		clientOf(ctx).endConversation(metaText(params.Meta, wire.MetaSession))
	}
	return &mcp.ResultBase{}, nil
}

func metaText(meta mcp.Meta, key string) string {
	text, _ := meta[key].(string)
	return text
}
