// Package inorder starts concurrent work in the order in which it was asked for.
package inorder

import (
	"context"
	"sync"

	"github.com/sitehand/sitehand/internal/stack"
)

// Go runs work on a new goroutine, and returns once work has ended or has first asked for its context's Done
// channel, as anything does that is about to wait. What work does up to there precedes all that the caller
// starts next, which a bare go statement does not promise.
func Go(ctx context.Context, work func(context.Context)) {
	started := make(chan struct{})
	start := sync.OnceFunc(func() { close(started) })
	go func() {
		stack.Grow()
		defer start()
		work(&watched{ctx, start})
	}()
	select {
	case <-started:
	case <-ctx.Done():
	}
}

type watched struct {
	context.Context
	waits func()
}

func (w *watched) Done() <-chan struct{} {
	w.waits()
	return w.Context.Done()
}
