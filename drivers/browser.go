// Package drivers says what the host API needs from a browser. Its subpackages reach each kind.
package drivers

import (
	"context"

	"github.com/sitehand/sitehand/drivers/cdp"
)

// Browser manages tabs. All that happens inside a tab goes over its CDP session.
type Browser interface {
	Info() Info
	// NewContext returns the cookie jar for one session's tabs: its own where the browser allows.
	NewContext(ctx context.Context) (string, error)
	// CloseContext discards a jar that NewContext made for the session alone.
	CloseContext(ctx context.Context, id string) error
	// Tabs lists tabs without attaching to them.
	Tabs(ctx context.Context) ([]Tab, error)
	// Visible lists the tabs that the user can see, the likeliest first. The id is the asking session's.
	Visible(ctx context.Context, sessionID string) ([]Tab, error)
	// Open makes a tab without taking focus. It is blank unless the browser can only open it at the URL.
	Open(ctx context.Context, request OpenRequest) (Tab, error)
	// Attach returns the tab's session, which ends when the tab closes or is detached.
	Attach(ctx context.Context, tabID string) (*cdp.Session, error)
	Detach(ctx context.Context, tabID string) error
	CloseTab(ctx context.Context, tabID string) error
	Focus(ctx context.Context, tabID string) error
	// Listen delivers Popup, DownloadBegan and DownloadEnded. The listener must not block.
	Listen(listener func(Event)) (stop func())
	// Err says why the browser is gone, and is nil until then.
	Err() error
	// Close lets go of the browser, and ends it only if sitehand started it.
	Close()
}

// Info describes a browser.
type Info struct {
	Kind    string `json:"browser"`
	Product string `json:"product,omitzero"`
	// Endpoint is the program or address, without credentials.
	Endpoint string `json:"endpoint,omitzero"`
	Headless bool   `json:"headless"`
	// Exclusive says that sitehand started the browser, so every tab has a window to itself.
	Exclusive bool `json:"-"`
	// Personal says that the tabs are the user's own, so reaching a new site needs consent.
	Personal bool `json:"-"`
	// LatePopups says that a popup cannot be held back until it is attached.
	LatePopups bool `json:"-"`
	// OwnDisk says that the browser may be on another machine, where our paths mean nothing.
	OwnDisk bool `json:"-"`
	// Scarce says that others may be waiting for the browser or its profile, so a session holds it only while it has pages there.
	Scarce bool `json:"-"`
	// Embedded says that the tab is a guest in an app, which Page.reload would reload and a resize would disturb.
	Embedded bool `json:"-"`
}

// OpenRequest says where a new tab belongs.
type OpenRequest struct {
	Context   string
	URL       string
	SessionID string
}

// Tab is a browser tab, attached or not.
type Tab struct {
	ID string
	// Number is the id that site_tabs shows.
	Number     int
	Context    string
	URL        string
	Title      string
	Active     bool
	WindowID   int
	WindowType string
	// Sleeping marks a tab that is discarded or frozen.
	Sleeping bool
	// Connected says that the user has handed this tab to agents.
	Connected bool
}

// Event is a Popup, DownloadBegan or DownloadEnded.
type Event any

// Popup is a tab that an attached tab opened. It is attached, and may wait for Runtime.runIfWaitingForDebugger.
type Popup struct {
	Tab      Tab
	OpenerID string
	Session  *cdp.Session
}

// DownloadBegan names its tab by TabID or by one of its frames.
type DownloadBegan struct {
	ID, TabID, FrameID, URL, Name string
}

// DownloadEnded gives the file, or why there is none.
type DownloadEnded struct {
	ID   string
	Path string
	// Temporary says that the file is sitehand's to move, not one in the user's own folder.
	Temporary bool
	Failure   string
}
