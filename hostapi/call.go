package hostapi

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/hostapi/see"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/states"
)

// Call is one tool call, with all that its handler or body asks of the host. It is safe for concurrent use.
type Call struct {
	Session *Session
	states  states.Set
	// outermost is the context of the first method, whose deadline is the call's.
	outermost atomic.Pointer[context.Context]
	// waitRanOut says that some method has failed with TIMEOUT.
	waitRanOut atomic.Bool

	mu         sync.Mutex
	ended      bool
	turns      map[*ownedPage]turn
	onPlaced   func()
	deferred   []func()
	images     []Image
	imageBytes int
	notices    notices
}

// turn is a call's place in a page's queue.
type turn struct {
	begins chan struct{}
	ends   chan struct{}
}

// Image is a picture for the model.
type Image struct {
	MIME string
	Data []byte
}

// Begin starts a call, which must be ended.
func (s *Session) Begin() *Call {
	s.calls.Add(1)
	return &Call{Session: s, turns: map[*ownedPage]turn{}}
}

// OnPlaced has placed called once the call has its place in a page's queue, or has a page that needs none.
func (c *Call) OnPlaced(placed func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.onPlaced = placed
}

func (c *Call) placed() {
	c.mu.Lock()
	placed := c.onPlaced
	c.onPlaced = nil
	c.mu.Unlock()
	if placed != nil {
		placed()
	}
}

// Page returns one of the session's pages once the calls before this one are done with it.
// The call keeps its turn until it ends.
func (c *Call) Page(ctx context.Context, ref PageRef) (*page.Page, error) {
	owned, err := c.Session.find(ref)
	if err != nil {
		return nil, err
	}
	if err := c.takeTurn(ctx, owned); err != nil {
		return nil, err
	}
	// It may have been closed or claimed again meanwhile.
	if ref.PageID != "" {
		if _, err := c.Session.find(ref); err != nil {
			return nil, err
		}
	}
	return owned.Page, owned.Ready(ctx)
}

// PageNow is Page without the wait, for what must not queue.
func (c *Call) PageNow(ref PageRef) (*page.Page, error) {
	owned, err := c.Session.find(ref)
	if err != nil {
		return nil, err
	}
	c.placed()
	return owned.Page, nil
}

func (c *Call) takeTurn(ctx context.Context, owned *ownedPage) error {
	c.mu.Lock()
	if c.ended {
		c.mu.Unlock()
		return context.Canceled
	}
	place, joined := c.turns[owned]
	if !joined {
		place = owned.join()
		c.turns[owned] = place
	}
	c.mu.Unlock()
	c.placed()
	select {
	case <-place.begins:
		return nil
	case <-ctx.Done():
		return fault.New(fault.Timeout, "an earlier call still has the page. Wait for it to end, or close the page.")
	}
}

// Defer runs cleanup when the call ends, before the next call on its pages begins. The last added runs first.
func (c *Call) Defer(cleanup func()) {
	c.mu.Lock()
	ended := c.ended
	c.deferred = append(c.deferred, cleanup)
	c.mu.Unlock()
	if ended {
		cleanup()
	}
}

// How long a page gets to answer before its script is stopped: after a call on it has run out of time,
// and after one of the call's waits has, which may have been a short one on a page that is only busy.
const (
	stuckPatience = 400 * time.Millisecond
	busyPatience  = 3 * time.Second
)

// End runs the cleanups and gives up the call's turns.
func (c *Call) End() {
	c.mu.Lock()
	deferred, turns := c.deferred, c.turns
	c.ended, c.deferred, c.turns = true, nil, nil
	c.mu.Unlock()
	for _, cleanup := range slices.Backward(deferred) {
		cleanup()
	}
	c.Session.calls.Add(-1)
	defer c.Session.releaseScarce()
	patience := c.patience()
	for owned, place := range turns {
		hadTurn := isClosed(place.begins)
		if hadTurn && patience == 0 {
			// While the model thinks: it reads a new document first, and then acts on it.
			owned.Preload("readOutline", "beginFill")
			see.Rehearse(owned.Page)
			close(place.ends)
			continue
		}
		go func() {
			defer close(place.ends)
			if <-place.begins; hadTurn {
				c.unstickAfter(patience, owned.Page)
			}
		}()
	}
}

// patience is zero if nothing suggests that a page is stuck.
func (c *Call) patience() time.Duration {
	switch outermost := c.outermost.Load(); {
	case outermost != nil && errors.Is((*outermost).Err(), context.DeadlineExceeded):
		return stuckPatience
	case c.waitRanOut.Load():
		return busyPatience
	}
	return 0
}

// Unstick stops the scripts that keep the call's pages from answering.
func (c *Call) Unstick() {
	var pages sync.WaitGroup
	c.mu.Lock()
	for owned, place := range c.turns {
		if isClosed(place.begins) {
			pages.Go(func() { c.unstick(owned.Page) })
		}
	}
	c.mu.Unlock()
	pages.Wait()
}

func (c *Call) unstick(p *page.Page) { c.unstickAfter(stuckPatience, p) }

func (c *Call) unstickAfter(patience time.Duration, p *page.Page) {
	if p.Unstick(patience) {
		c.Session.Notify("A script that kept " + p.ID + " from answering was stopped. Reload the page if it misbehaves.")
	}
}

// maxImageBytes bounds the pictures of one reply, which a client reads as one message.
const maxImageBytes = 32 << 20

// AttachImage adds a picture to the reply, or a note if there is no room for it.
func (c *Call) AttachImage(mime string, data []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.imageBytes += len(data); c.imageBytes > maxImageBytes {
		c.notices.add(fmt.Sprintf("A reply holds %d MiB of pictures, so the later ones are left out. Take fewer in one call.", maxImageBytes>>20))
		return
	}
	c.images = append(c.images, Image{mime, data})
}

// Images are the pictures attached so far.
func (c *Call) Images() []Image {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.images
}

// CallState returns a feature's own state for the call, which create makes on first need.
func CallState[T any](c *Call, create func() *T) *T { return states.Get(&c.states, create) }
