package worker

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/sitehand/sitehand/internal/fault"
)

const (
	maxBusy     = 32
	maxIdle     = 2
	idleTimeout = time.Minute
)

type pool struct {
	mu   sync.Mutex
	idle []*process
	busy int
}

// Run gives a job to a worker and returns its result. If ctx ends first, the worker is killed and the error
// is the context's cause. No host call or output outlives Run.
func (k *Kind) Run(ctx context.Context, request Request) ([]byte, error) {
	p, err := k.take()
	if err != nil {
		return nil, err
	}
	done, err := p.run(ctx, request)
	k.release(p, err == nil)
	if err != nil {
		return nil, err
	}
	return done.outcome()
}

// Warm starts a worker unless one is idle, so that a job that is about to come need not wait for it.
func (k *Kind) Warm() {
	// A worker that cannot start is reported by the job that needs it.
	if p, err := k.take(); err == nil {
		k.release(p, true)
	}
}

// Stop ends the kind's idle workers. They also end by themselves: after a minute, or with this process.
func (k *Kind) Stop() {
	k.pool.mu.Lock()
	idle := k.pool.idle
	k.pool.idle = nil
	k.pool.mu.Unlock()
	for _, p := range idle {
		p.retire.Stop()
		p.kill()
	}
}

func (k *Kind) take() (*process, error) {
	k.pool.mu.Lock()
	defer k.pool.mu.Unlock()
	if k.pool.busy == maxBusy {
		return nil, fault.New(fault.Limit, "%d %s jobs are running already. Try again when one has ended.", maxBusy, k.Name)
	}
	p := k.pool.popLive()
	if p == nil {
		var err error
		if p, err = start(k); errors.Is(err, errReplaced) {
			return nil, err
		} else if err != nil {
			return nil, fault.New(fault.Limit, "no process could be started for the %s: %w. Free some memory, or run `sitehand stop`.", k.Name, err)
		}
	}
	k.pool.busy++
	return p, nil
}

// popLive takes the worker used last, so that the others can run out their time.
func (pl *pool) popLive() *process {
	for len(pl.idle) > 0 {
		p := pl.idle[len(pl.idle)-1]
		pl.idle = pl.idle[:len(pl.idle)-1]
		if p.retire.Stop() && p.alive() {
			return p
		}
	}
	return nil
}

func (k *Kind) release(p *process, reusable bool) {
	k.pool.mu.Lock()
	k.pool.busy--
	k.pool.idle = slices.DeleteFunc(k.pool.idle, func(p *process) bool { return !p.alive() })
	if reusable = reusable && len(k.pool.idle) < maxIdle; reusable {
		p.retire = time.AfterFunc(idleTimeout, p.kill)
		k.pool.idle = append(k.pool.idle, p)
	}
	k.pool.mu.Unlock()
	if !reusable {
		p.kill()
	}
}
