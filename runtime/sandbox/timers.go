package sandbox

import (
	"math"
	"slices"
	"sort"
	"time"

	"github.com/dop251/goja"
)

// AddTimers gives the script setTimeout, setInterval, setImmediate and their clear functions.
func (r *Runtime) AddTimers() {
	set := func(repeats bool, firstArgument int) goja.Value {
		return r.VM.ToValue(func(call goja.FunctionCall) goja.Value {
			callback, ok := goja.AssertFunction(call.Argument(0))
			if !ok {
				panic(r.VM.NewTypeError("a timer's first argument must be a function"))
			}
			r.timers.lastID++
			t := &timer{id: r.timers.lastID, callback: callback, repeats: repeats}
			t.args = slices.Clone(call.Arguments[min(firstArgument, len(call.Arguments)):])
			if ms := call.Argument(1); firstArgument > 1 && ms.ToFloat() > 0 {
				t.delay = time.Duration(min(ms.ToFloat(), math.MaxInt32) * float64(time.Millisecond))
			}
			r.timers.schedule(t)
			return r.VM.ToValue(t.id)
		})
	}
	cancel := r.VM.ToValue(func(call goja.FunctionCall) goja.Value {
		id := call.Argument(0).ToInteger()
		r.timers.queue = slices.DeleteFunc(r.timers.queue, func(t *timer) bool { return t.id == id })
		return goja.Undefined()
	})
	global := r.VM.GlobalObject()
	Define(global, "setTimeout", set(false, 2))
	Define(global, "setInterval", set(true, 2))
	Define(global, "setImmediate", set(false, 1))
	for _, name := range []string{"clearTimeout", "clearInterval", "clearImmediate"} {
		Define(global, name, cancel)
	}
}

type timer struct {
	id       int64
	callback goja.Callable
	args     []goja.Value
	delay    time.Duration
	repeats  bool
	due      time.Time
}

// timers is a queue, so that timers fire in the order in which they fall due, however late the loop is.
type timers struct {
	queue  []*timer
	lastID int64
}

func (ts *timers) idle() bool { return len(ts.queue) == 0 }

func (ts *timers) schedule(t *timer) {
	t.due = time.Now().Add(t.delay)
	at := sort.Search(len(ts.queue), func(i int) bool { return ts.queue[i].due.After(t.due) })
	ts.queue = slices.Insert(ts.queue, at, t)
}

func (ts *timers) next() <-chan time.Time {
	if ts.idle() {
		return nil
	}
	return time.After(time.Until(ts.queue[0].due))
}

func (ts *timers) fire() error {
	t := ts.queue[0]
	ts.queue = ts.queue[1:]
	if t.repeats {
		t.delay = max(t.delay, time.Millisecond)
		ts.schedule(t)
	}
	_, err := t.callback(goja.Undefined(), t.args...)
	return err
}
