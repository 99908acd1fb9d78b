// Package places names where the hub is found. It imports nothing, so that runtime/shortcut may use it.
package places

// The home is the folder that HomeVariable names, else DefaultHome in the user's own. The socket is in its RunDir.
const (
	HomeVariable = "SITEHAND_HOME"
	DefaultHome  = ".sitehand"
	RunDir       = "run"
	Socket       = "hub.sock"
)
