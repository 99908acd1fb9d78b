package sandbox

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/dop251/goja"

	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/inorder"
)

// MaxPendingCalls is how many host calls a script may have under way.
const MaxPendingCalls = 1000

// Run calls start, turns the event loop until the value that it gave has settled, and returns that as JSON.
// Host calls and timers that are still pending then are cancelled. A rejection that nothing handles fails the run.
// When ctx ends first, the error is its cause.
func (r *Runtime) Run(ctx context.Context, host Host, start func() (goja.Value, error)) (json.RawMessage, error) {
	scriptCtx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(ctx, func() { r.VM.Interrupt(nil) })()
	r.ctx, r.host = scriptCtx, host

	var result json.RawMessage
	value, err := start()
	if err == nil {
		value, err = r.await(value)
	}
	if err == nil {
		err = r.guard(func() { result = r.encode(value) })
	}
	if err != nil {
		return nil, r.failure(err)
	}
	return result, nil
}

func (r *Runtime) await(value goja.Value) (goja.Value, error) {
	promise := asPromise(value)
	for {
		switch {
		case promise != nil && promise.State() == goja.PromiseStateRejected:
			return nil, r.thrown(promise.Result())
		case len(r.unhandled) > 0:
			return nil, r.thrown(r.unhandled[0].Result())
		case promise == nil:
			return value, nil
		case promise.State() == goja.PromiseStateFulfilled:
			return promise.Result(), nil
		}
		if err := r.turn(); err != nil {
			return nil, err
		}
	}
}

// turn waits for one answer or timer, and runs what follows from it.
func (r *Runtime) turn() error {
	if len(r.pending) == 0 && r.timers.idle() {
		return fault.New(fault.ScriptError, "the script awaits a promise that nothing is left to settle. Resolve or reject it.")
	}
	select {
	case settle := <-r.answers:
		return settle()
	case <-r.timers.next():
		return r.timers.fire()
	case <-r.ctx.Done():
		return r.ctx.Err()
	}
}

func (r *Runtime) callHost(call goja.FunctionCall) goja.Value {
	method, args := r.message(call)
	// Made now, so that its stack leads to the line that made the call.
	failure := r.newError()
	if len(r.pending) >= MaxPendingCalls {
		r.Throw(fault.New(fault.Limit, "more than %d calls are under way at once. Await some before making more.", MaxPendingCalls))
	}
	promise, resolve, reject := r.VM.NewPromise()
	r.pending = append(r.pending, failure)
	inorder.Go(r.ctx, func(ctx context.Context) {
		result, err := r.host(ctx, method, args)
		settle := func() error {
			r.pending = slices.DeleteFunc(r.pending, func(call *goja.Object) bool { return call == failure })
			var value goja.Value
			if err == nil {
				value, err = r.Decode(result)
			}
			if err != nil {
				return reject(r.describe(failure, err))
			}
			return resolve(value)
		}
		select {
		case r.answers <- settle:
		case <-ctx.Done():
		}
	})
	return r.VM.ToValue(promise)
}

// callHostSync blocks the loop, for what an API must give without a promise.
func (r *Runtime) callHostSync(call goja.FunctionCall) goja.Value {
	method, args := r.message(call)
	result, err := r.host(r.ctx, method, args)
	var value goja.Value
	if err == nil {
		value, err = r.Decode(result)
	}
	if err != nil {
		r.Throw(err)
	}
	return value
}

func (r *Runtime) message(call goja.FunctionCall) (method string, args json.RawMessage) {
	if r.host == nil {
		panic(r.VM.NewTypeError("the host cannot be called while a script is loading"))
	}
	if goja.IsUndefined(call.Argument(1)) {
		return call.Argument(0).String(), json.RawMessage("{}")
	}
	return call.Argument(0).String(), r.encode(call.Argument(1))
}

func (r *Runtime) trackRejection(promise *goja.Promise, operation goja.PromiseRejectionOperation) {
	if operation == goja.PromiseRejectionReject {
		r.unhandled = append(r.unhandled, promise)
	} else if i := slices.Index(r.unhandled, promise); i >= 0 {
		r.unhandled = slices.Delete(r.unhandled, i, i+1)
	}
}

// guard runs Go code that may run the script's getters, and returns what they throw, or the interrupt.
func (r *Runtime) guard(work func()) error {
	callable, _ := goja.AssertFunction(r.VM.ToValue(func(goja.FunctionCall) goja.Value {
		work()
		return goja.Undefined()
	}))
	_, err := callable(goja.Undefined())
	return err
}
