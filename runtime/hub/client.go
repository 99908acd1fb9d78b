package hub

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sitehand/sitehand/hostapi"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/runtime/config"
	"github.com/sitehand/sitehand/runtime/registry"
	"github.com/sitehand/sitehand/runtime/wire"
)

// client is one connection, and the sessions that end with it.
type client struct {
	hub       *Hub
	hello     wire.Hello
	transport *transport
	order     order
	root      root

	mu sync.Mutex
	// conversations holds the sessions named in `_meta`. The connection's own has no name.
	conversations map[string]*hostapi.Session
}

func newClient(hub *Hub, hello wire.Hello, transport *transport) *client {
	return &client{hub: hub, hello: hello, transport: transport, conversations: map[string]*hostapi.Session{}}
}

func (c *client) serve() {
	for _, name := range c.hello.Settings.DisabledTools {
		if _, err := c.hub.tools.Find(name, nil); err != nil {
			slog.Warn("disabledTools has no effect", "problem", fault.From(err).Message)
		}
	}
	defer c.hub.host.AutoAttach(c.hello.Settings)()
	session, err := c.hub.server.Connect(context.WithValue(context.Background(), clientKey{}, c), c.transport, nil)
	if err != nil {
		slog.Error("serving a client", "error", err)
		return
	}
	_ = session.Wait() // clients leave in many ways, and none needs an answer
	for _, session := range c.conversations {
		session.Close()
	}
}

func (c *client) call(ctx context.Context, request *mcp.CallToolRequest) *callResult {
	result := &callResult{}
	if metaText(request.Params.Meta, mcp.MetaKeyProtocolVersion) >= wire.StatelessVersion {
		result.ResultType = "complete"
		if c.wantsRoot(request) && !c.root.takeAnswer(request) {
			return askForRoots()
		}
	}
	var err error
	if result.ToolResult, err = c.callTool(ctx, request); err != nil {
		result.ToolResult = wire.Failure(err)
	}
	return result
}

func (c *client) callTool(ctx context.Context, request *mcp.CallToolRequest) (none wire.ToolResult, _ error) {
	params := request.Params
	tool, err := c.hub.tools.Find(params.Name, c.hello.Settings.DisabledTools)
	if err != nil {
		return none, err
	}
	args, err := registry.ParseArguments(params.Arguments)
	if err != nil {
		return none, err
	}
	words, fromShell := params.Meta[wire.MetaShell].(map[string]any)
	for name, word := range words {
		tool.AddWord(args, name, fmt.Sprint(word))
	}

	ticket := c.order.join(metaText(params.Meta, wire.MetaSession), tool, args)
	defer ticket.placed()
	c.transport.admitNext()
	if err := ticket.wait(ctx); err != nil {
		return none, err
	}

	var session *hostapi.Session
	if c.hello.Session != "" {
		var done func()
		session, done = c.hub.shells.use(c.hub.host, c.hello.Session, c.hello.Settings)
		defer done()
	} else if session, err = c.conversation(ctx, request); err != nil {
		return none, err
	}
	if fromShell && args["pageId"] == nil && slices.Contains(tool.Input.Required, "pageId") {
		if args["pageId"] = session.CurrentPageID(); args["pageId"] == "" {
			return none, fault.New(fault.PageNotFound, "this session has no page. Open one with `sitehand call browser_open url=URL`.")
		}
	}
	call := session.Begin()
	defer call.End()
	// Which page is current is not known until a call that chooses one has ended.
	if ticket.reach != choosesPage {
		call.OnPlaced(ticket.placed)
	}
	result := tool.Call(ctx, call, args)
	if fromShell {
		result.Content = result.Content[:1] // a shell shows no images
	}
	return result, nil
}

// conversation returns the session that the call names, in the workspace that the client has now.
func (c *client) conversation(ctx context.Context, request *mcp.CallToolRequest) (*hostapi.Session, error) {
	name, workspace := metaText(request.Params.Meta, wire.MetaSession), metaText(request.Params.Meta, wire.MetaWorkspace)
	if c.wantsRoot(request) {
		workspace = c.root.path(ctx, request.Session)
	}
	if workspace != "" && !filepath.IsAbs(workspace) {
		return nil, fault.New(fault.InvalidArgument, "the workspace %q is relative. Give an absolute path.", workspace)
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	session := c.conversations[name]
	if session == nil {
		session = c.hub.host.NewSession(cmp.Or(name, "mcp-"+rand.Text()[:8]), c.hello.Settings)
		c.conversations[name] = session
		if c.hello.Resumed {
			session.Notify("sitehand's hub had ended, and was started again. Any earlier pageIds no longer work.")
		}
	}
	if workspace != "" && workspace != session.Settings().Workspace {
		settings := c.hello.Settings
		settings.Workspace = config.Workspace(filepath.Clean(workspace))
		session.Configure(settings)
	}
	return session, nil
}

func (c *client) endConversation(name string) {
	c.mu.Lock()
	session := c.conversations[name]
	delete(c.conversations, name)
	c.mu.Unlock()
	if session != nil {
		session.Close()
	}
}
