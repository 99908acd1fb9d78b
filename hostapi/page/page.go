// Package page follows one tab: its frames, their script worlds, refs, dialogs and navigations.
package page

import (
	"context"
	"sync"
	"sync/atomic"

	cdptypes "github.com/chromedp/cdproto/cdp"

	"github.com/sitehand/sitehand/drivers"
	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/notify"
	"github.com/sitehand/sitehand/internal/states"
)

// Options tie a page to its tab and its owner.
type Options struct {
	ID      string
	Browser drivers.Browser
	Tab     drivers.Tab
	Session *cdp.Session
	Opener  *Page
	// MayRead refuses a document that its owner must not see, however a frame got to it.
	MayRead func(url string) error
	// KeepDownload moves or copies a finished download to where the owner finds it.
	KeepDownload func(name string, file drivers.DownloadEnded) (path string, size int64, err error)
}

// Page is an attached tab. Its methods are safe for concurrent use.
type Page struct {
	ID      string
	options Options
	main    *Frame
	events  notify.List[Event]
	changed notify.Signal
	ready   chan struct{}
	refs    refTable
	console consoleLog
	// forDownload marks a popup that turned out to be a download, and so is no news.
	forDownload atomic.Bool
	heldBy      atomic.Pointer[Dialog]

	targetHooks notify.List[Target]
	states      states.Set

	mu             sync.Mutex
	frames         map[cdptypes.FrameID]*Frame
	targets        map[*cdp.Session]Target
	title          string
	crashed        bool
	dialog         *Dialog
	dialogHandlers int
	chooserHolders int
	downloads      map[string]*Download
	news           []Event
}

// New starts following a tab without waiting for it, so it may be called from a CDP listener.
// Prepare runs before the tab is resumed.
func New(options Options, prepare func(*Page)) *Page {
	p := &Page{
		ID:        options.ID,
		options:   options,
		ready:     make(chan struct{}),
		refs:      refTable{next: 1, minting: make(chan struct{}, 1)},
		title:     options.Tab.Title,
		frames:    map[cdptypes.FrameID]*Frame{},
		targets:   map[*cdp.Session]Target{},
		downloads: map[string]*Download{},
	}
	if options.Browser.Info().Headless {
		p.chooserHolders = 1 // nobody could use the system's chooser
	}
	p.main = newFrame(p, "")
	p.main.session, p.main.url = options.Session, options.Tab.URL
	if prepare != nil {
		prepare(p)
	}
	if opener := options.Opener; opener != nil {
		opener.followDialogsOf(p) // its listener goes with this page
		options.Session.AfterEnd(p.followDialogsOf(opener))
	}
	stopDownloads := options.Browser.Listen(p.onBrowserEvent)
	p.addTarget(Target{Session: options.Session, Type: "page", URL: options.Tab.URL})
	options.Session.AfterEnd(func() {
		stopDownloads()
		p.emit(Closed{})
		if options.Opener != nil && !p.forDownload.Load() {
			options.Opener.announce(PopupClosed{p})
		}
	})
	return p
}

// Ready waits until the page's frames are known.
func (p *Page) Ready(ctx context.Context) error {
	select {
	case <-p.ready:
		return p.Err()
	default:
	}
	ctx, done := p.Guard(ctx)
	defer done()
	select {
	case <-p.ready:
		return p.Err()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Browser is the browser that has the tab.
func (p *Page) Browser() drivers.Browser { return p.options.Browser }

// Tab is the tab as it was when attached.
func (p *Page) Tab() drivers.Tab { return p.options.Tab }

// Opener is the page that opened this one, or nil.
func (p *Page) Opener() *Page { return p.options.Opener }

// Session is the main frame's CDP session, which also takes the page's input.
func (p *Page) Session() *cdp.Session { return p.options.Session }

// Err says why the page is gone, and is nil until then.
func (p *Page) Err() error { return p.Session().Err() }

// URL is the main frame's address.
func (p *Page) URL() string { return p.main.URL() }

// Await returns once condition holds. It is tested after each change to the page's frames, dialogs and downloads.
func (p *Page) Await(ctx context.Context, condition func() bool) error {
	ctx, done := p.Guard(ctx)
	defer done()
	for {
		changed := p.changed.Next()
		if condition() {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// Guard returns a context that also ends when the page can no longer answer:
// it has closed or crashed, or a dialog is open that no script is going to answer.
func (p *Page) Guard(ctx context.Context) (guarded context.Context, done func()) {
	guarded, cancel := context.WithCancelCause(ctx)
	check := func(event Event) {
		switch event.(type) {
		case nil, *Dialog, dialogsReleased, Closed, Crashed:
			if err := p.blocked(); err != nil {
				cancel(err)
			}
		}
	}
	stop := p.events.Add(check)
	check(nil)
	return guarded, func() {
		stop()
		cancel(nil)
	}
}

func (p *Page) blocked() error {
	if err := p.held(); err != nil {
		return err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case p.Err() != nil:
		return p.Err()
	case p.crashed:
		return cdp.ErrCrashed
	case p.dialog != nil && p.dialogHandlers == 0:
		return fault.New(fault.DialogOpen, "the page is waiting on %s. Answer it with browser_dialog.", p.dialog)
	}
	return nil
}

// State returns a feature's own state for the page, which create makes on first need.
func State[T any](p *Page, create func() *T) *T { return states.Get(&p.states, create) }
