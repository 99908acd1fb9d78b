// Package attach manages tabs over a browser-wide CDP connection: an endpoint's, or a launched browser's.
package attach

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/chromedp/cdproto/browser"
	cdptypes "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"

	"github.com/sitehand/sitehand/drivers"
	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/notify"
)

// Options say how much of the browser is sitehand's.
type Options struct {
	// Info's Product and Headless are filled in from the browser.
	Info drivers.Info
	// Isolate gives each session its own cookies.
	Isolate bool
	// DownloadDir receives downloads, except in a window of the user's own, which keeps its folder.
	DownloadDir string
	// TabType is the type of target that is a tab. The default is "page".
	TabType string
}

// Browser is a drivers.Browser on the Target domain.
type Browser struct {
	conn    *cdp.Conn
	options Options
	events  notify.List[drivers.Event]
	// defaultTaken lets the first session use the profile's own jar, which saves starting a second one.
	defaultTaken atomic.Bool
	// opening counts the calls of Open whose tab may be about to appear.
	opening atomic.Int32

	mu       sync.Mutex
	sessions map[target.ID]*cdp.Session
	driven   map[target.ID]bool
	numbers  map[target.ID]int
	origins  map[target.ID]origin
	expected []*expectedPopup
}

// New takes over a connection, and closes it on failure.
func New(ctx context.Context, conn *cdp.Conn, options Options) (*Browser, error) {
	if options.TabType == "" {
		options.TabType = "page"
	}
	b := &Browser{
		conn:     conn,
		options:  options,
		sessions: map[target.ID]*cdp.Session{},
		driven:   map[target.ID]bool{},
		numbers:  map[target.ID]int{},
		origins:  map[target.ID]origin{},
	}
	version, err := cdp.Do(ctx, conn.Root(), browser.GetVersion, cdp.Empty{})
	if err == nil {
		err = checkVersion(version.Product, options.Info.Endpoint)
	}
	if err != nil {
		conn.Close(err)
		return nil, err
	}
	b.options.Info.Product = version.Product
	b.options.Info.Headless = strings.Contains(version.UserAgent, "Headless")
	b.watchTabs()
	b.watchDownloads()
	b.routeDownloads("")
	return b, nil
}

// Root is the browser's own session.
func (b *Browser) Root() *cdp.Session { return b.conn.Root() }

// Info implements drivers.Browser.
func (b *Browser) Info() drivers.Info { return b.options.Info }

// Listen implements drivers.Browser.
func (b *Browser) Listen(listener func(drivers.Event)) (stop func()) { return b.events.Add(listener) }

// Err implements drivers.Browser.
func (b *Browser) Err() error { return b.Root().Err() }

// Close disconnects, and leaves the browser running.
func (b *Browser) Close() {
	b.conn.Close(fault.New(fault.BrowserUnavailable, "sitehand disconnected from the browser. Open the page again."))
}

// NewContext implements drivers.Browser.
func (b *Browser) NewContext(ctx context.Context) (string, error) {
	if !b.options.Isolate || !b.defaultTaken.Swap(true) {
		return "", nil
	}
	created, err := cdp.Do(ctx, b.Root(), target.CreateBrowserContext, target.CreateBrowserContextParams{DisposeOnDetach: new(true)})
	if err != nil {
		return "", err
	}
	b.routeDownloads(created.BrowserContextID)
	return string(created.BrowserContextID), nil
}

// CloseContext implements drivers.Browser.
func (b *Browser) CloseContext(ctx context.Context, id string) error {
	if id == "" {
		return nil
	}
	_, err := cdp.Do(ctx, b.Root(), target.DisposeBrowserContext,
		target.DisposeBrowserContextParams{BrowserContextID: cdptypes.BrowserContextID(id)})
	return err
}
