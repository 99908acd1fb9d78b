// Package wire is what the hub and its clients agree on. A connection starts with one Hello and one Welcome;
// after those it is MCP, one message a line.
package wire

import (
	"encoding/json"
	"path/filepath"
	"runtime/debug"
	"sync"

	"github.com/sitehand/sitehand/hostapi/settings"
	"github.com/sitehand/sitehand/runtime/shortcut"
)

// What sitehand adds to MCP. The Meta names are keys in the `_meta` of a tool call.
const (
	// MetaSession names one of several conversations that share a connection. Each is a session.
	MetaSession = "sitehand/session"
	// MetaWorkspace is that conversation's absolute workspace.
	MetaWorkspace = "sitehand/workspace"
	// MetaShell marks a call typed in a shell. It maps argument names to text, which the tool's schema gives a type.
	MetaShell = "sitehand/shell"
	// MethodEndSession closes the conversation that MetaSession names, with its pages.
	MethodEndSession = "sitehand/endSession"
)

// StatelessVersion is the first version of MCP that has no handshake, and in which a server sends no request.
const StatelessVersion = "2026-07-28"

// Hello is a client's first line.
type Hello struct {
	// Resumed says that the client has lost a hub, and with it its pages.
	Resumed  bool              `json:"resumed,omitzero"`
	Build    string            `json:"build"`
	Settings settings.Settings `json:"settings"`
	// WorkspaceChosen keeps the client's roots from replacing the workspace.
	WorkspaceChosen bool `json:"workspaceChosen,omitzero"`
	// Session names a session that outlives the connection. Without it, the connection is the session.
	Session string `json:"session,omitzero"`
	// Command asks the hub to carry out a command line. The connection then follows package shortcut, not MCP.
	Command *shortcut.Command `json:"command,omitzero"`
	// Stop asks the hub to exit. The connection closes when it has.
	Stop bool `json:"stop,omitzero"`
}

// Welcome is the hub's first line. A hub that is leaving closes the connection instead.
type Welcome struct {
	PID   int    `json:"pid"`
	Build string `json:"build"`
	// Goroutines and HeapBytes show a hub that leaks. The heap is what the last collection kept.
	Goroutines int    `json:"goroutines"`
	HeapBytes  uint64 `json:"heapBytes"`
}

// Ready is the line that a new hub prints once it, or a rival, takes connections. Any other line is its failure.
const Ready = "ready"

// Envelope is any JSON-RPC message.
type Envelope struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id,omitzero"`
	Method  string          `json:"method,omitzero"`
	Params  json.RawMessage `json:"params,omitzero"`
	Result  json.RawMessage `json:"result,omitzero"`
	Error   *RPCError       `json:"error,omitzero"`
}

// RPCError is a failure of the protocol, as opposed to a tool's.
type RPCError struct {
	Code    int64  `json:"code"`
	Message string `json:"message"`
}

// LogPath is where the hub of a home writes its log.
func LogPath(home string) string { return filepath.Join(home, "hub.log") }

// Version is the release or commit that the binary was built from.
var Version = sync.OnceValue(func() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "dev"
})
