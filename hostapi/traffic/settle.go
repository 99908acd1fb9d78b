package traffic

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/sitehand/sitehand/scripts/plugins/netlog"
)

// settlePatience bounds the wait for each body or trigger that the browser still owes.
const settlePatience = 5 * time.Second

// debts are the bodies and triggers that have been asked for and have not come yet.
type debts struct {
	mu   sync.Mutex
	open map[chan struct{}]bool
}

func (d *debts) add() (paid func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.open == nil {
		d.open = map[chan struct{}]bool{}
	}
	debt := make(chan struct{})
	d.open[debt] = true
	return func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		delete(d.open, debt)
		close(debt)
	}
}

// wait is for the present debts only, since a page that polls is never free of them.
func (d *debts) wait(ctx context.Context) (paid bool) {
	d.mu.Lock()
	open := slices.Collect(maps.Keys(d.open))
	d.mu.Unlock()
	for _, debt := range open {
		select {
		case <-debt:
		case <-time.After(settlePatience):
			return false
		case <-ctx.Done():
			return false
		}
	}
	return true
}

// settle brings the buffer up to date with what the page has done.
func (r *Recorder) settle(ctx context.Context) {
	if !r.Recording() {
		return
	}
	ctx, done := r.page.Guard(ctx)
	defer done()
	var open []*exchange
	r.locked(func() { open = slices.DeleteFunc(r.openInOrder(), func(x *exchange) bool { return x.foreign }) })
	for _, x := range open {
		if x.Response() != nil && x.kind != netlog.WebSocket {
			r.tap(x, largestBody)
		}
	}
	if r.owed.wait(ctx) {
		r.owed.wait(ctx) // A response that ended while it was being tapped is asked for again.
	}
}
