package hub

import (
	"context"
	"net/url"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sitehand/sitehand/runtime/wire"
)

const (
	// rootsTimeout is how long a first call waits for a client that says it has roots.
	rootsTimeout = 5 * time.Second
	rootsRequest = "roots"
)

// root is the first folder among an MCP client's roots. The client is asked once, and again when it reports a change.
type root struct {
	known atomic.Bool

	mu     sync.Mutex
	folder string
}

func (c *client) wantsRoot(request *mcp.CallToolRequest) bool {
	if c.hello.WorkspaceChosen || c.hello.Session != "" || request.Params.Meta[wire.MetaWorkspace] != nil {
		return false
	}
	handshake := request.Session.InitializeParams()
	return handshake.Capabilities != nil && handshake.Capabilities.RootsV2 != nil
}

func (c *client) forgetRoot() { c.root.known.Store(false) }

// path is empty when the client has no folder to offer.
func (r *root) path(ctx context.Context, session *mcp.ServerSession) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.known.Swap(true) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), rootsTimeout)
		defer cancel()
		if roots, err := session.ListRoots(ctx, nil); err == nil {
			r.folder = firstFolder(roots)
		}
	}
	return r.folder
}

// askForRoots is how the stateless protocol asks: the client repeats the call with its answer.
func askForRoots() *callResult {
	return &callResult{
		ToolResult:    wire.ToolResult{Content: []wire.Content{}},
		ResultType:    "input_required",
		InputRequests: mcp.InputRequestMap{rootsRequest: &mcp.ListRootsParams{}},
	}
}

// takeAnswer reports whether the root is known, now that any answer in the request has been read.
func (r *root) takeAnswer(request *mcp.CallToolRequest) bool {
	if roots, ok := request.Params.InputResponses[rootsRequest].(*mcp.ListRootsResult); ok {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.folder = firstFolder(roots)
		r.known.Store(true)
	}
	return r.known.Load()
}

func firstFolder(roots *mcp.ListRootsResult) string {
	for _, root := range roots.Roots {
		if root == nil {
			continue
		}
		address, err := url.Parse(root.URI)
		if err != nil || address.Scheme != "file" || address.Host != "" && address.Host != "localhost" {
			continue
		}
		path := address.Path
		if runtime.GOOS == "windows" {
			path = strings.TrimPrefix(path, "/") // as in file:///C:/work
		}
		if filepath.IsAbs(path) {
			return filepath.Clean(path)
		}
	}
	return ""
}
