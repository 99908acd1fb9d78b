package sandbox

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/sitehand/sitehand/internal/fault"
)

// Thrown is what a script threw and did not catch. It is found inside the error that a run returns.
type Thrown struct {
	Text string
	// Stack is as the script sees it, with frames that read `at name (file:line:column(pc))`. It may be empty.
	Stack string
}

func (t *Thrown) Error() string { return t.Text }

func (r *Runtime) failure(err error) error {
	if r.ctx.Err() != nil {
		if interrupt, ok := errors.AsType[*goja.InterruptedError](err); ok {
			r.interruptedAt = interrupt.String()
		}
		return context.Cause(r.ctx)
	}
	if overflow, ok := errors.AsType[*goja.StackOverflowError](err); ok {
		return fault.New(fault.Limit, "%w", &Thrown{
			Text:  "the script's calls nest more than 2,000 deep. End the recursion, or use a loop.",
			Stack: overflow.String(),
		})
	}
	if exception, ok := errors.AsType[*goja.Exception](err); ok {
		return r.thrown(exception.Value())
	}
	return err
}

// Whereabouts is the stack of a run that its context ended: where it was running, or else the calls that it
// was waiting for, the latest first.
func (r *Runtime) Whereabouts() string {
	stacks := []string{r.interruptedAt}
	// The stacks are only a hint, and the interrupt may still land here.
	r.VM.ClearInterrupt()
	_ = r.guard(func() {
		for _, call := range slices.Backward(r.pending) {
			stacks = append(stacks, stringAt(call, "stack"))
		}
	})
	return strings.Join(stacks, "")
}

// thrown keeps the code of an error that has one of ours, as those of the host do.
func (r *Runtime) thrown(value goja.Value) error {
	code, thrown := fault.ScriptError, &Thrown{Text: "the script threw a value that cannot be shown."}
	// If the value's own getters throw, the words above stand.
	_ = r.guard(func() {
		object, isObject := value.(*goja.Object)
		if !isObject {
			thrown.Text = value.String()
			return
		}
		thrown.Stack = stringAt(object, "stack")
		switch own := fault.Code(stringAt(object, "code")); {
		case own.Known():
			code, thrown.Text = own, stringAt(object, "message")
		case thrown.Stack != "":
			thrown.Text = object.String()
		default:
			thrown.Text = string(r.encode(object))
		}
	})
	return fault.New(code, "%w", thrown)
}

func stringAt(object *goja.Object, name string) string {
	if value := object.Get(name); value != nil && goja.IsString(value) {
		return value.String()
	}
	return ""
}

// Throw raises err in the script, as an Error with its code. It is for Go functions that a script calls.
func (r *Runtime) Throw(err error) {
	panic(r.describe(r.newError(), err))
}

func (r *Runtime) newError() *goja.Object {
	object, err := r.VM.New(r.VM.Get("Error"))
	if err != nil {
		panic(err)
	}
	return object
}

// describe turns a blank Error into the script's view of err.
func (r *Runtime) describe(blank *goja.Object, err error) *goja.Object {
	coded := fault.From(err)
	_ = blank.DefineDataProperty("message", r.VM.ToValue(coded.Message), goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE)
	Define(blank, "code", r.VM.ToValue(string(coded.Code)))
	if coded.Code == fault.Timeout && r.TimeoutPrototype != nil {
		_ = blank.SetPrototype(r.TimeoutPrototype)
	}
	return blank
}

func asPromise(value goja.Value) *goja.Promise {
	if value == nil || value.ExportType() != reflect.TypeFor[*goja.Promise]() {
		return nil
	}
	return value.Export().(*goja.Promise)
}
