package worker

import (
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// outOfMemory is also what the Go runtime says when one allocation is too large to attempt.
	outOfMemory   = "out of memory"
	watchInterval = 5 * time.Millisecond
	maxStack      = 64 << 20
	// restDelay is the pause after which a worker gives back the memory that it is not using.
	restDelay = 500 * time.Millisecond
)

// watchdog ends the process when it holds too much: Go's own limit only makes the collector try harder.
type watchdog struct {
	ticker *time.Ticker
	rest   *time.Timer
}

func limitMemory(limit int64) watchdog {
	debug.SetMaxStack(maxStack)
	debug.SetMemoryLimit(limit / 4 * 3)
	debug.SetGCPercent(400) // nearly all that a job allocates dies with it, and a rest gives it back
	w := watchdog{time.NewTicker(watchInterval), time.AfterFunc(restDelay, debug.FreeOSMemory)}
	w.ticker.Stop()
	go func() {
		for range w.ticker.C {
			if memoryInUse() > limit {
				die(outOfMemory)
			}
		}
	}()
	return w
}

func (w watchdog) during(job func()) {
	w.ticker.Reset(watchInterval)
	w.rest.Stop()
	job()
	w.ticker.Stop()
	w.rest.Reset(restDelay)
}

func memoryInUse() int64 {
	samples := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	metrics.Read(samples)
	return int64(samples[0].Value.Uint64() + samples[1].Value.Uint64())
}
