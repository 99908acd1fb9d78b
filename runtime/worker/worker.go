// Package worker runs jobs that could stall or exhaust a process in copies of this binary,
// which are kept warm between jobs and killed at a job's deadline or memory cap.
package worker

import (
	"context"
	"encoding/json"
	"sync"
)

// Command is the argument that makes the binary a worker. The kind's name follows it.
const Command = "worker"

// Kind is one sort of job, with its own workers. A worker runs one job at a time.
type Kind struct {
	// Name is what error messages call a job, such as "script".
	Name string
	// MemoryLimit is the most that one worker may hold, in bytes.
	MemoryLimit int64
	// Prepare runs in the worker before each job, while nobody waits for it, and returns what handles that job.
	Prepare func() Handler

	pool pool
}

// Handler runs a job in the worker. Its error reaches the caller as a *fault.Error.
type Handler func(job *Job) (result []byte, err error)

// Request is a job as its caller sees it.
type Request struct {
	Input []byte
	// Host answers Job.Call. Calls run concurrently and start in the order made.
	Host func(ctx context.Context, method string, args json.RawMessage) (json.RawMessage, error)
	// Output receives each Job.Emit in order, on the caller's goroutine, and may keep data. An error ends the job.
	Output func(name string, data []byte) error
}

var kinds sync.Map // name to *Kind

// Register makes a kind known to the workers. Call it from init, or to initialize a package's variable.
func Register(kind *Kind) *Kind {
	kinds.Store(kind.Name, kind)
	return kind
}
