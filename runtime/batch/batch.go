// Package batch runs one job over many URLs or bundles, so that one failure does not stop the rest.
package batch

import (
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/sitehand/sitehand/runtime/wire"
)

// ParseList returns the items of a list file, one a line. A # starts a comment at the start
// of a line or after a space, so that a URL keeps its fragment. Quotes around an item are dropped.
func ParseList(text string) (items []string) {
	for _, line := range strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		line, _, _ = strings.Cut(" "+strings.ReplaceAll(line, "\t", " "), " #")
		if item := strings.Trim(strings.TrimSpace(line), `"`); item != "" {
			items = append(items, item)
		}
	}
	return items
}

// Result is how one item went.
type Result struct {
	Item  string
	Reply wire.Reply
	Err   error
}

// Do does one item.
type Do func(ctx context.Context, item string) (wire.Reply, error)

// Lane gets a browser, which may mean waiting for one until ctx ends, and calls work while it has it.
type Lane func(ctx context.Context, work func(Do)) error

// Run does the items in up to parallel lanes, calls done after each, one call at a time, and returns the results in order.
// A lane takes an item only once it has a browser, so lanes beyond a Grid's size hold nothing up.
func Run(ctx context.Context, items []string, parallel int, lane Lane, done func(Result)) []Result {
	results := make([]Result, len(items))
	waiting, stopWaiting := context.WithCancel(ctx)
	defer stopWaiting()
	var taken atomic.Int64
	var mu sync.Mutex
	work := func(do Do) {
		for ctx.Err() == nil {
			index := int(taken.Add(1)) - 1
			if index >= len(items)-1 {
				stopWaiting()
			}
			if index >= len(items) {
				return
			}
			reply, err := do(ctx, items[index])
			mu.Lock()
			results[index] = Result{items[index], reply, err}
			done(results[index])
			mu.Unlock()
		}
	}
	failures := make([]error, min(parallel, len(items)))
	var lanes sync.WaitGroup
	for i := range failures {
		lanes.Go(func() { failures[i] = lane(waiting, work) })
	}
	lanes.Wait()
	for index := int(taken.Load()); index < len(items); index++ {
		results[index] = Result{Item: items[index], Err: errors.Join(append([]error{ctx.Err()}, failures...)...)}
	}
	return results
}
