// Package sandbox runs JavaScript in goja. A script reaches the world only through `host.call(method, args)`,
// whose arguments and results are JSON, so the same code serves the hub and its workers.
//
// An interrupt stops loops but not a slow built-in or an allocation: untrusted code belongs in a worker.
package sandbox

import (
	"context"
	"encoding/json"
	"sync"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"

	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/scripts"
)

// MaxCallDepth is how deep a script's calls may nest.
const MaxCallDepth = 2000

// Host answers a script's calls. They run concurrently and start in the order made: one starts when the one
// before it has returned or waits on its context. The context ends with the script.
type Host func(ctx context.Context, method string, args json.RawMessage) (json.RawMessage, error)

// Program is compiled modules that share one scope. It is safe for concurrent use.
type Program struct {
	modules []*goja.Program
	// rested holds runtimes in which a Call has ended and left nothing behind.
	rested sync.Pool
}

// Compile prepares modules to be run any number of times.
func Compile(modules []scripts.Module) (*Program, error) {
	program := &Program{}
	for _, module := range modules {
		compiled, err := CompileSource(module.Path, module.Source)
		if err != nil {
			return nil, fault.New(fault.ScriptError, "%w", err)
		}
		program.modules = append(program.modules, compiled)
	}
	return program, nil
}

// CompileSource compiles one classic script. Unlike goja.Compile, it reads no file that a source map comment names.
func CompileSource(name, source string) (*goja.Program, error) {
	tree, err := goja.Parse(name, source, parser.WithDisableSourceMaps)
	if err != nil {
		return nil, err
	}
	return goja.CompileAST(tree, false)
}

// Call calls one of the program's top-level functions and returns what that resolves to.
// A runtime may serve many calls, so the program must be trusted to keep nothing between them.
func (p *Program) Call(ctx context.Context, host Host, function string, args ...json.RawMessage) (json.RawMessage, error) {
	r, loaded := p.rested.Get().(*Runtime)
	if !loaded {
		r = New()
	}
	result, err := r.Run(ctx, host, func() (goja.Value, error) {
		if !loaded {
			if err := r.Load(p); err != nil {
				return nil, err
			}
		}
		callable, ok := goja.AssertFunction(r.VM.Get(function))
		if !ok {
			return nil, fault.New(fault.ScriptError, "the script has no function %s. Define it at the top level.", function)
		}
		values := make([]goja.Value, len(args))
		for i, arg := range args {
			var err error
			if values[i], err = r.Decode(arg); err != nil {
				return nil, err
			}
		}
		return callable(goja.Undefined(), values...)
	})
	if err == nil && ctx.Err() == nil && len(r.pending) == 0 {
		r.ctx, r.host = nil, nil
		p.rested.Put(r)
	}
	return result, err
}

// Runtime is one script's world. It has one owner, and is good for another Run only if the last one succeeded
// with its context alive and no call pending.
type Runtime struct {
	VM *goja.Runtime
	// TimeoutPrototype, if set, is the prototype of the host's TIMEOUT errors.
	TimeoutPrototype *goja.Object

	ctx           context.Context // of the current Run: the script's calls outlive the Go frames that make them
	host          Host
	answers       chan func() error
	pending       []*goja.Object // for each call under way, the Error with which it would fail
	interruptedAt string
	timers        timers
	unhandled     []*goja.Promise
}

// New returns a runtime whose only addition to the language is `host`.
func New() *Runtime {
	r := &Runtime{VM: goja.New(), answers: make(chan func() error, 1)}
	r.VM.SetMaxCallStackSize(MaxCallDepth)
	r.VM.SetParserOptions(parser.WithDisableSourceMaps)
	r.VM.SetPromiseRejectionTracker(r.trackRejection)
	host := r.VM.NewObject()
	Define(host, "call", r.VM.ToValue(r.callHost))
	Define(host, "callSync", r.VM.ToValue(r.callHostSync))
	Define(r.VM.GlobalObject(), "host", host)
	return r
}

// Load runs the program's modules. Before Run, they cannot call the host.
func (r *Runtime) Load(program *Program) error {
	for _, module := range program.modules {
		if _, err := r.VM.RunProgram(module); err != nil {
			return err
		}
	}
	return nil
}

// Define gives a fresh or global object an ordinary property, whatever its prototype says (`__proto__` included).
func Define(object *goja.Object, name string, value goja.Value) {
	// It fails only on an object that the script has frozen, and that is the script's wish.
	_ = object.DefineDataProperty(name, value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE)
}
