// Package hostapi is all that a script can do. Tools, plugins and agent code reach pages only
// through the methods registered here, which take and return JSON.
package hostapi

import (
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync"

	"golang.org/x/sync/singleflight"

	"github.com/sitehand/sitehand/drivers/launch"
	"github.com/sitehand/sitehand/internal/notify"
	"github.com/sitehand/sitehand/scripts"
)

// Host has the sessions of one home, and the browsers that they share.
type Host struct {
	Home     string
	services sync.Map // reflect.Type to the service
	changes  notify.List[struct{}]
	// attaching gives a tab one owner, however many claim it at once.
	attaching singleflight.Group
	// leftovers are the temporary profiles of an earlier hub.
	leftovers []os.DirEntry

	// mu guards the tables only, and is never held across a call to a browser.
	mu       sync.Mutex
	sessions map[*Session]bool
	pages    map[string]*ownedPage
	browsers map[string]*sharedBrowser
	lastPage int
}

// NewHost removes what the browsers of an earlier hub left in the home. The caller holds the home's lock.
func NewHost(home string) *Host {
	go scripts.PageModules("invokeForHost") //nolint:errcheck // it links the scripts while a browser starts, and is asked again
	h := &Host{
		Home:     home,
		sessions: map[*Session]bool{},
		pages:    map[string]*ownedPage{},
		browsers: map[string]*sharedBrowser{},
	}
	h.leftovers, _ = os.ReadDir(launch.ScratchRoot(home)) // no folder is no leftovers
	h.sweep()
	return h
}

func (h *Host) sweep() {
	for _, leftover := range h.leftovers {
		_ = os.RemoveAll(filepath.Join(launch.ScratchRoot(h.Home), leftover.Name())) // what stays is tried again at the next start
	}
}

// Idle reports whether no page is open.
func (h *Host) Idle() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return len(h.pages) == 0
}

// OnChange calls listener after a page has come or gone. It must not block.
func (h *Host) OnChange(listener func()) (stop func()) {
	return h.changes.Add(func(struct{}) { listener() })
}

// Close ends every session, and so every browser that the host started.
func (h *Host) Close() {
	h.mu.Lock()
	sessions := slices.Collect(maps.Keys(h.sessions))
	h.mu.Unlock()
	var closing sync.WaitGroup
	for _, session := range sessions {
		closing.Go(session.Close)
	}
	closing.Wait()
	h.sweep() // a killed hub's browser may have been writing still, as it ended
}

// Provide hands a service of the runtime down to the methods that ask for its type.
func Provide[T any](h *Host, service T) { h.services.Store(reflect.TypeFor[T](), service) }

// Service returns what was provided for the type, or its zero value.
func Service[T any](h *Host) T {
	stored, _ := h.services.Load(reflect.TypeFor[T]())
	service, _ := stored.(T)
	return service
}
