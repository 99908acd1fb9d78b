// Package playwright is the host's half of the `page` facade in scripts/lib/playwright. It gives the engine that
// the tools use Playwright's rules for finding, waiting and failing, and ends what a script set up when the script ends.
package playwright

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
	"sync/atomic"

	cdptypes "github.com/chromedp/cdproto/cdp"

	"github.com/sitehand/sitehand/hostapi/evaluate"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/hostapi/redact"
	"github.com/sitehand/sitehand/hostapi/traffic"
	"github.com/sitehand/sitehand/hostapi/workspace"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/notify"
)

// Session is what a script's session lends it.
type Session struct {
	Workspace workspace.Workspace
	Redactor  *redact.Redactor
	// Notify adds a line to the script's reply.
	Notify func(string)
}

// Script is the state of one running body. It is safe for concurrent use.
type Script struct {
	Session
	handles *evaluate.Scope
	// lifetime ends with the script, for work that no call waits for.
	lifetime  context.Context
	changed   notify.Signal
	dismissed atomic.Int32

	mu       sync.Mutex
	tabs     map[*page.Page]func() *Tab
	cleanups []func()
	ended    bool
	events   []event
	// subjects are the dialogs, downloads and paused requests that the script has been told of, by id.
	subjects map[int]any
	lastID   int
}

// NewScript returns a script, which the caller must end.
func NewScript(session Session) *Script {
	lifetime, cancel := context.WithCancel(context.Background())
	s := &Script{Session: session, handles: evaluate.NewScope(), lifetime: lifetime, tabs: map[*page.Page]func() *Tab{}, subjects: map[int]any{}}
	s.cleanups = []func(){s.handles.Close, cancel}
	return s
}

// End removes the script's handlers, routes, handles and all else that must not outlive it.
func (s *Script) End() {
	s.mu.Lock()
	cleanups := s.cleanups
	s.ended, s.cleanups = true, nil
	s.mu.Unlock()
	for _, cleanup := range slices.Backward(cleanups) {
		cleanup()
	}
}

func (s *Script) atEnd(cleanup func()) {
	s.mu.Lock()
	ended := s.ended
	s.cleanups = append(s.cleanups, cleanup)
	s.mu.Unlock()
	if ended {
		cleanup()
	}
}

// Tab is a page as one script uses it. Its exported methods are the facade's host methods.
type Tab struct {
	*Script
	page *page.Page
	// watchRequests starts following the page's requests, the first time that it is called.
	watchRequests func() error

	// The script's lock guards the rest.
	wanted       map[string]bool
	exchanges    exchanges
	documents    map[cdptypes.FrameID]*traffic.Request
	extraHeaders map[string]string
	stopChoosers func()
}

// Tab returns the script's view of a page. From then on the script answers the page's dialogs.
func (s *Script) Tab(p *page.Page) *Tab {
	s.mu.Lock()
	if s.tabs[p] == nil {
		s.tabs[p] = sync.OnceValue(func() *Tab { return s.newTab(p) })
	}
	tab := s.tabs[p]
	s.mu.Unlock()
	return tab()
}

func (s *Script) newTab(p *page.Page) *Tab {
	t := &Tab{
		Script: s, page: p, wanted: map[string]bool{},
		exchanges: exchanges{byID: map[string]*exchange{}}, documents: map[cdptypes.FrameID]*traffic.Request{},
	}
	t.watchRequests = sync.OnceValue(t.startWatching)
	s.atEnd(p.Listen(t.onPageEvent))
	// A dialog from before the script is not the script's to dismiss, and fails its calls with DIALOG_OPEN.
	if p.Dialog() == nil {
		s.atEnd(p.HandleDialogs())
	}
	return t
}

// guarded reads or changes state under the script's lock.
func guarded[T any](s *Script, use func() T) T {
	s.mu.Lock()
	defer s.mu.Unlock()
	return use()
}

// await returns once condition, which runs under the script's lock, holds.
func (s *Script) await(ctx context.Context, condition func() bool) error {
	for {
		changed := s.changed.Next()
		if guarded(s, condition) {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// remember gives a dialog, download or paused request the id by which the script names it.
func (s *Script) remember(subject any) int {
	return guarded(s, func() int {
		s.lastID++
		s.subjects[s.lastID] = subject
		return s.lastID
	})
}

// About names something that the script was told of in an event.
type About struct {
	Target
	ID int `json:"id"`
}

func recall[T any](s *Script, about About) (T, error) {
	subject, ok := guarded(s, func() any { return s.subjects[about.ID] }).(T)
	if !ok {
		return subject, fault.New(fault.InvalidArgument, "this has already been dealt with. Do it only once.")
	}
	return subject, nil
}

// Result is a method's value, where it has at most one. The script sees a nil Value as undefined.
type Result struct {
	Value  any                 `json:"value,omitzero"`
	Handle *evaluate.Described `json:"handle,omitzero"`
}

// null is a Value that the script sees as null.
func null() any { return json.RawMessage("null") }
