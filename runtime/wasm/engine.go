package wasm

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/runtime/worker"
	"github.com/sitehand/sitehand/scripts/plugins"
)

const (
	pageSize    = 64 << 10
	maxCodeSize = 64 << 20
)

var errNotCompiled = errors.New("does not compile as WebAssembly")

// engines are a worker's, by cache folder. A worker runs one job at a time.
var engines = map[string]*engine{}

// engine keeps what one job can leave to the next: compiled code, and instances that have seen no input.
type engine struct {
	runtime  wazero.Runtime
	compiled map[string]wazero.CompiledModule // by a built-in's name, or the hash of a user's code
	started  map[string]*instance             // by a built-in's name
}

func serve(workerJob *worker.Job) ([]byte, error) {
	j, err := decodeJob(workerJob.Input)
	if err != nil {
		return nil, err
	}
	ctx := context.Background()
	e := engines[j.cacheDir]
	if e == nil {
		if e, err = newEngine(ctx, j.cacheDir); err != nil {
			return nil, fault.New(fault.PluginError, "modules cannot be cached in %s: %w. Make that folder writable, or set SITEHAND_HOME.", j.cacheDir, err)
		}
		engines[strings.Clone(j.cacheDir)] = e
	}
	switch err := e.serve(ctx, j, workerJob.Emit); {
	case errors.Is(err, errNotCompiled) && j.module.Path == "": // the code is sound, so the cache is not
		return nil, fault.New(fault.PluginError, "module %q %w. Check that the disk has room, run `sitehand stop`, and delete %s.", j.module.Name, err, j.cacheDir)
	case err != nil:
		return nil, j.module.Failure("%v", err)
	}
	return nil, nil
}

func newEngine(ctx context.Context, cacheDir string) (*engine, error) {
	cache, err := wazero.NewCompilationCacheWithDir(strings.Clone(cacheDir))
	if err != nil {
		return nil, err
	}
	config := wazero.NewRuntimeConfig().WithCompilationCache(cache).WithMemoryLimitPages(maxMemory / pageSize)
	e := &engine{wazero.NewRuntimeWithConfig(ctx, config), map[string]wazero.CompiledModule{}, map[string]*instance{}}
	// Go's runtime needs WASI to start. It grants nothing: no files, sockets, environment or real clock.
	if _, err := wasi_snapshot_preview1.Instantiate(ctx, e.runtime); err != nil {
		return nil, err
	}
	return e, exportHost(ctx, e.runtime)
}

func (e *engine) serve(ctx context.Context, j job, emit func(string, []byte)) error {
	guest, err := e.take(ctx, j.module)
	if err != nil {
		return err
	}
	if len(j.message) == 0 && j.module.Path == "" {
		e.started[strings.Clone(j.module.Name)] = guest
		return nil
	}
	defer guest.close(ctx)
	if len(j.message) == 0 {
		return nil
	}
	return guest.run(ctx, j.message, emit)
}

func (e *engine) take(ctx context.Context, module plugins.Module) (*instance, error) {
	if guest := e.started[module.Name]; guest != nil && module.Path == "" {
		delete(e.started, module.Name)
		return guest, nil
	}
	compiled, err := e.compile(ctx, module)
	if err != nil {
		return nil, err
	}
	return start(ctx, e.runtime, compiled)
}

func (e *engine) compile(ctx context.Context, module plugins.Module) (wazero.CompiledModule, error) {
	key, code := strings.Clone(module.Name), module.Code()
	if code == nil {
		var err error
		if code, err = readCode(module.Path); err != nil {
			return nil, fmt.Errorf("cannot be read: %w", err)
		}
		hash := sha256.Sum256(code)
		key = string(hash[:])
	}
	if compiled := e.compiled[key]; compiled != nil {
		return compiled, nil
	}
	compiled, err := e.runtime.CompileModule(experimental.WithCompilationWorkers(ctx, runtime.GOMAXPROCS(0)), code)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errNotCompiled, err)
	}
	if err := checkExports(compiled); err != nil {
		return nil, errors.Join(err, compiled.Close(ctx))
	}
	e.compiled[key] = compiled
	return compiled, nil
}

func readCode(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxCodeSize {
		return nil, fmt.Errorf("%s is not a file of at most %d MB", path, maxCodeSize>>20)
	}
	return os.ReadFile(path)
}
