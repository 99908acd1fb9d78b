// Package wasm runs rank and serialize modules with wazero. It does so in workers,
// because Go cannot interrupt compiled guest code.
package wasm

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/runtime/worker"
	"github.com/sitehand/sitehand/scripts/plugins"
	"github.com/sitehand/sitehand/scripts/plugins/record"
)

const (
	// maxMemory is the most that one instance may hold.
	maxMemory = 512 << 20
	// maxOutput is the most that one call may write.
	maxOutput      = 1 << 30
	compileTimeout = 5 * time.Minute
)

var kind = worker.Register(&worker.Kind{
	Name:        "module",
	MemoryLimit: 4 * maxMemory, // growing a memory copies it
	Prepare:     func() worker.Handler { return serve },
})

// Runner runs modules. It is safe for concurrent use.
type Runner struct {
	cacheDir string

	mu      sync.Mutex
	warming chan struct{} // closed when the latest Warm has ended
}

// NewRunner returns a runner that keeps compiled code in cacheDir. It starts nothing.
func NewRunner(cacheDir string) *Runner {
	ended := make(chan struct{})
	close(ended)
	return &Runner{cacheDir: cacheDir, warming: ended}
}

// Warm has a worker load the built-in modules in the background, so that this overlaps with reading a page.
func (r *Runner) Warm() {
	r.mu.Lock()
	defer r.mu.Unlock()
	select {
	case <-r.warming:
	default:
		return
	}
	ended := make(chan struct{})
	r.warming = ended
	go func() {
		defer close(ended)
		// A module that cannot load is reported by the call that needs it.
		_ = r.Check(context.Background(), plugins.Rank, plugins.Serialize)
	}()
}

// Check compiles the modules into the cache and starts each, to show that it speaks the ABI.
func (r *Runner) Check(ctx context.Context, modules ...plugins.Module) error {
	ctx, cancel := context.WithTimeout(ctx, compileTimeout)
	defer cancel()
	for _, module := range modules {
		if err := r.submit(ctx, job{module: module}, nil); err != nil {
			return err
		}
	}
	return nil
}

// Run gives a message to a fresh instance of the module, and hands what it writes to write, in order.
// An error of write's is returned as it is. Every fault of the module's is a PLUGIN_ERROR.
func (r *Runner) Run(ctx context.Context, module plugins.Module, message []byte, write func(name string, data []byte) error) error {
	r.mu.Lock()
	warming := r.warming
	r.mu.Unlock()
	select {
	case <-warming: // or a second worker would compile the same code
	case <-ctx.Done():
		return ctx.Err()
	}
	return r.submit(ctx, job{module: module, message: message}, write)
}

// Close ends the idle workers.
func (r *Runner) Close() { kind.Stop() }

func (r *Runner) submit(ctx context.Context, j job, write func(string, []byte) error) error {
	j.cacheDir = r.cacheDir
	var writeErr error
	_, err := kind.Run(ctx, worker.Request{Input: j.encode(), Output: func(name string, data []byte) error {
		writeErr = write(name, data)
		return writeErr
	}})
	switch {
	case err == nil || writeErr != nil || fault.Is(err, fault.PluginError) || errors.Is(err, context.Canceled):
		return err
	case errors.Is(err, context.DeadlineExceeded):
		if j.module.Path == "" {
			return err
		}
		return j.module.Failure("did not finish in time")
	}
	return fault.New(fault.PluginError, "module %q could not run: %s", j.module.Name, fault.From(err).Message)
}

// job is what a worker is asked. Without a message the module is only started.
type job struct {
	cacheDir string
	module   plugins.Module
	message  []byte
}

func (j *job) code(c *record.Codec) {
	c.String(&j.cacheDir)
	c.String(&j.module.Name)
	c.String(&j.module.Path)
}

func (j *job) encode() []byte {
	return record.AppendSection(record.AppendSection(record.AppendHeader(nil), "CALL", record.Encode(j.code)), "BODY", j.message)
}

func decodeJob(input []byte) (job, error) {
	sections, err := record.Split(input)
	if err != nil {
		return job{}, err
	}
	j := job{message: sections["BODY"]}
	err = sections.Decode("CALL", j.code)
	return j, err
}
