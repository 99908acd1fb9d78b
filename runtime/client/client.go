package client

import (
	"context"
	"encoding/json"
	"net"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/jsonx"
	"github.com/sitehand/sitehand/runtime/config"
	"github.com/sitehand/sitehand/runtime/wire"
)

// Client makes one call at a time from a shell. It connects on first need, and again after a loss.
type Client struct {
	home  string
	hello wire.Hello
	link  *link
	// Dial, if set, is the way to the hub in place of its socket. No hub is started then.
	Dial func() (net.Conn, error)
}

// New returns a client of the named session. Without a name, the session ends with the connection.
func New(config config.Config, session string) *Client {
	return &Client{home: config.Home, hello: helloFor(config, session)}
}

// Hub says which hub the client talks to.
func (c *Client) Hub(ctx context.Context) (wire.Welcome, error) {
	if c.link == nil {
		var err error
		if c.Dial == nil {
			c.link, err = connect(ctx, c.home, c.hello)
		} else if c.link, err = greet(ctx, c.Dial, c.hello); err != nil {
			err = lost(c.home)
		}
		if err != nil {
			return wire.Welcome{}, err
		}
	}
	return c.link.hub, nil
}

// Call runs a tool. words adds arguments as text, which the tool's schema types; `pageId` defaults to the current page.
// A call that fails may still have a reply with fields.
func (c *Client) Call(ctx context.Context, tool string, args any, words map[string]string) (wire.Reply, error) {
	var result wire.ToolResult
	params := map[string]any{"name": tool, "arguments": args}
	if err := c.request(ctx, "tools/call", params, mcp.Meta{wire.MetaShell: words}, &result); err != nil {
		return wire.Reply{}, err
	}
	return result.Reply()
}

// Tools decodes the list of tools into a pointer to a slice.
func (c *Client) Tools(ctx context.Context, into any) error {
	return c.request(ctx, "tools/list", map[string]any{}, mcp.Meta{}, &struct {
		Tools any `json:"tools"`
	}{into})
}

func (c *Client) request(ctx context.Context, method string, params map[string]any, meta mcp.Meta, result any) error {
	meta[mcp.MetaKeyProtocolVersion] = wire.StatelessVersion
	meta[mcp.MetaKeyClientCapabilities] = struct{}{}
	params["_meta"] = meta
	encoded, err := jsonx.Marshal(params)
	if err != nil {
		return fault.New(fault.InvalidArgument, "the arguments are not JSON: %w. Mend them.", err)
	}
	if len(encoded) > wire.MaxRequestBytes-1024 {
		return fault.New(fault.Limit, "the arguments are larger than %d MiB. Send less at once.", wire.MaxRequestBytes>>20)
	}
	if _, err := c.Hub(ctx); err != nil {
		return err
	}
	response, err := c.exchange(ctx, wire.Envelope{Version: "2.0", ID: json.RawMessage("1"), Method: method, Params: encoded})
	if err != nil {
		return err
	}
	if response.Error != nil {
		return fault.New(fault.InvalidArgument, "the hub refused %s: %s. Run `sitehand stop` and try again.", method, response.Error.Message)
	}
	return jsonx.Unmarshal(response.Result, result)
}

// exchange cancels a call by hanging up.
func (c *Client) exchange(ctx context.Context, request wire.Envelope) (response wire.Envelope, err error) {
	link := c.link
	keepOpen := context.AfterFunc(ctx, func() { link.conn.Close() })
	for err = link.Write(request); err == nil && (response.ID == nil || response.Method != ""); {
		response = wire.Envelope{}
		err = link.Read(&response)
	}
	if !keepOpen() {
		c.Close()
		return response, ctx.Err()
	}
	if err != nil {
		c.Close()
		return response, lost(c.home)
	}
	return response, nil
}

// Close hangs up. The session and its pages stay.
func (c *Client) Close() {
	if c.link != nil {
		c.link.conn.Close()
		c.link = nil
	}
}
