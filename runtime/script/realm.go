package script

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dlclark/regexp2/v2"
	"github.com/dop251/goja"

	"github.com/sitehand/sitehand/hostapi/inject"
	"github.com/sitehand/sitehand/runtime/sandbox"
	"github.com/sitehand/sitehand/runtime/worker"
	"github.com/sitehand/sitehand/scripts"
)

// library compiles modules into one function, so that a body sees none of their names, nor `host` or `native`.
func library(entry, export string) func() (*goja.Program, error) {
	return sync.OnceValues(func() (*goja.Program, error) {
		source, err := scripts.Bundle(entry)
		if err != nil {
			return nil, err
		}
		return sandbox.CompileSource("sitehand", "(function (host, native) {"+source+"return "+export+";})")
	})
}

var (
	bodyLibrary = library("lib/globals/body.js", "{runBody, openToolScope}")
	webLibrary  = library("lib/globals/web.js", "webGlobals")
)

// realm is a fresh runtime in a worker, ready for one body.
type realm struct {
	*sandbox.Runtime
	host, native  goja.Value
	runBody       goja.Callable
	openToolScope goja.Callable
	job           *worker.Job
	logged        inject.Log
}

const (
	spareRealms = 3
	// restBeforeBuilding keeps the building of a realm from competing with the reply that has just been sent.
	restBeforeBuilding = 5 * time.Millisecond
)

// spares are realms that were built while the worker had nothing to do.
var spares = sync.OnceValue(func() chan *realm {
	regexp2.DefaultMatchTimeout = maxPatternTime
	return make(chan *realm, spareRealms)
})

func prepare() worker.Handler {
	runtime.GOMAXPROCS(1) // a script is one thread, and each hand-over to another delays its calls
	var busy atomic.Bool
	refill := time.AfterFunc(restBeforeBuilding, func() {
		for !busy.Load() && len(spares()) < spareRealms {
			r, err := newRealm()
			if err != nil {
				return // the next job reports it
			}
			select {
			case spares() <- r:
			default:
			}
		}
	})
	return func(job *worker.Job) ([]byte, error) {
		busy.Store(true)
		refill.Stop()
		return handle(job)
	}
}

func freshRealm() (*realm, error) {
	select {
	case r := <-spares():
		return r, nil
	default:
		return newRealm()
	}
}

func newRealm() (*realm, error) {
	r := &realm{Runtime: sandbox.New()}
	r.AddTimers()
	global := r.VM.GlobalObject()
	r.host, r.native = global.Get("host"), r.VM.ToValue(r.natives())
	if err := global.Delete("host"); err != nil {
		return nil, err
	}
	exports, err := r.load(bodyLibrary)
	if err != nil {
		return nil, err
	}
	r.runBody, _ = goja.AssertFunction(exports.ToObject(r.VM).Get("runBody"))
	r.openToolScope, _ = goja.AssertFunction(exports.ToObject(r.VM).Get("openToolScope"))
	r.TimeoutPrototype = global.Get("TimeoutError").ToObject(r.VM).Get("prototype").ToObject(r.VM)
	return r, global.SetPrototype(r.VM.NewDynamicObject(&lazyGlobals{realm: r}))
}

func (r *realm) load(library func() (*goja.Program, error)) (export goja.Value, err error) {
	program, err := library()
	if err != nil {
		return nil, err
	}
	function, err := r.VM.RunProgram(program)
	if err != nil {
		return nil, err
	}
	install, _ := goja.AssertFunction(function)
	return install(goja.Undefined(), r.host, r.native)
}

// lazyGlobals is the global object's prototype. It loads web.js when a name is first not found.
type lazyGlobals struct {
	realm  *realm
	loaded map[string]goja.Value
}

func (g *lazyGlobals) Get(name string) goja.Value {
	if g.loaded == nil {
		g.loaded = map[string]goja.Value{}
		export, err := g.realm.load(webLibrary)
		if err != nil {
			panic(err) // goja's way to throw
		}
		globals := export.ToObject(g.realm.VM)
		for _, name := range globals.Keys() {
			g.loaded[name] = globals.Get(name)
		}
	}
	return g.loaded[name]
}

func (g *lazyGlobals) Has(name string) bool      { return g.Get(name) != nil }
func (*lazyGlobals) Set(string, goja.Value) bool { return false }
func (*lazyGlobals) Delete(string) bool          { return false }
func (*lazyGlobals) Keys() []string              { return nil }
