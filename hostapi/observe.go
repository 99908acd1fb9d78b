package hostapi

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/sitehand/sitehand/hostapi/act"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/hostapi/see"
	"github.com/sitehand/sitehand/hostapi/traffic"
)

const (
	// observeCalm outlasts the usual debounce of a search box.
	observeCalm         = 350 * time.Millisecond
	observePatience     = 5 * time.Second
	maxObservedRequests = 20
)

// observation is what an action changed, once the page was quiet again.
type observation struct {
	Changes  *string  `json:"changes,omitzero"`
	Requests []string `json:"requests,omitzero"`
	busy     bool
}

func (o observation) lines() (lines []string) {
	if len(o.Requests) > 0 {
		lines = append([]string{"Requests:"}, o.Requests...)
	}
	if o.busy {
		lines = append(lines, fmt.Sprintf("The page was still changing after %s.", observePatience))
	}
	if o.Changes != nil && *o.Changes == "" {
		return append(lines, "Nothing on the page changed.")
	} else if o.Changes != nil {
		return append(lines, "Changes:", *o.Changes)
	}
	return lines
}

// observe runs an action, and if wanted, compares the page before and after.
func (c *Call) observe(ctx context.Context, p *page.Page, wanted bool, action func() error) (seen observation, err error) {
	if !wanted {
		return seen, action()
	}
	before, err := see.Mark(ctx, p, c.Session.Redactor())
	if err != nil {
		return seen, err
	}
	var mu sync.Mutex
	var requests []*traffic.Request
	network, err := traffic.Watch(ctx, p, func(event traffic.Event) {
		calls := []string{"document", "xhr", "fetch", "eventsource", "websocket", "ping"}
		if event.Stage == traffic.Sent && slices.Contains(calls, event.Request.Type) {
			mu.Lock()
			defer mu.Unlock()
			requests = append(requests, event.Request)
		}
	})
	if err != nil {
		return seen, err
	}
	defer network.Close()
	if err := action(); err != nil || p.Err() != nil {
		return seen, err
	}
	// The action has happened, so nothing below may turn it into a failure.
	if p.Dialog() == nil {
		seen.busy = !awaitQuiet(ctx, p, network)
	}
	if changes, err := before.Changes(ctx); err == nil {
		seen.Changes = &changes
	} else if p.Dialog() == nil {
		c.Notify("The page could not be read after the action. " + err.Error())
	}
	mu.Lock()
	defer mu.Unlock()
	seen.Requests = c.describeRequests(requests)
	return seen, nil
}

func awaitQuiet(ctx context.Context, p *page.Page, network *traffic.Watcher) bool {
	ctx, cancel := context.WithTimeout(ctx, observePatience)
	defer cancel()
	// In this order, a request that one of the page's timers starts is known by the time that the network is asked.
	return act.Settle(ctx, p, observeCalm) == nil && network.Quiet(ctx, observeCalm) == nil
}

func (c *Call) describeRequests(requests []*traffic.Request) (lines []string) {
	for _, request := range requests[:min(len(requests), maxObservedRequests)] {
		outcome := cmp.Or(request.Failure(), "pending")
		if response := request.Response(); response != nil {
			outcome = strconv.Itoa(response.Status)
		}
		lines = append(lines, fmt.Sprintf("%s %.200s → %s", request.Method, c.Session.Redactor().URL(request.URL), outcome))
	}
	if more := len(requests) - maxObservedRequests; more > 0 {
		lines = append(lines, fmt.Sprintf("… and %d more. Record with site_network to see them all.", more))
	}
	return lines
}
