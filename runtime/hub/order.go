package hub

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/sitehand/sitehand/runtime/registry"
)

// order makes one client's calls reach a page in the order they were sent. A page has a queue of its own,
// so a call is held only until the calls before it have joined that queue, not until they end.
type order struct {
	mu       sync.Mutex
	unplaced []*ticket
}

// ticket is a call that has not joined a page's queue yet.
type ticket struct {
	conversation string
	reach        reach
	page         string
	after        []chan struct{}
	done         chan struct{}
	// placed says that the call has joined its page's queue, or ended.
	placed func()
}

// reach is what a call has to do with pages.
type reach int

const (
	noPage reach = iota
	namedPage
	currentPage
	// choosesPage is a call that names no page but may change which one is current.
	choosesPage
)

func reachOf(tool *registry.Tool, args registry.Arguments) (reach, string) {
	if tool.Input.Properties.Find("pageId") == nil {
		if tool.Hints.ReadOnly {
			return noPage, ""
		}
		return choosesPage, ""
	}
	if id, _ := args["pageId"].(string); id != "" {
		return namedPage, strings.TrimSpace(id)
	}
	if tab := args["tab"]; tab != nil {
		return namedPage, fmt.Sprint(tab)
	}
	return currentPage, ""
}

func (t *ticket) follows(earlier *ticket) bool {
	switch {
	case t.conversation != earlier.conversation:
		return false
	case t.reach == currentPage:
		return earlier.reach != noPage
	case t.reach == namedPage:
		return earlier.reach == currentPage || earlier.page == t.page
	}
	// Otherwise a page that opens quickly would become the current one of a call sent before it.
	return t.reach == choosesPage && earlier.reach == currentPage
}

func (o *order) join(conversation string, tool *registry.Tool, args registry.Arguments) *ticket {
	t := &ticket{conversation: conversation, done: make(chan struct{})}
	t.reach, t.page = reachOf(tool, args)
	t.placed = sync.OnceFunc(func() {
		o.mu.Lock()
		defer o.mu.Unlock()
		o.unplaced = slices.DeleteFunc(o.unplaced, func(other *ticket) bool { return other == t })
		close(t.done)
	})
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, earlier := range o.unplaced {
		if t.follows(earlier) {
			t.after = append(t.after, earlier.done)
		}
	}
	o.unplaced = append(o.unplaced, t)
	return t
}

// wait ends, because each of the earlier calls has a deadline.
func (t *ticket) wait(ctx context.Context) error {
	for _, earlier := range t.after {
		select {
		case <-earlier:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}
