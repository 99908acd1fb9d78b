package sandbox

import (
	"cmp"
	"container/heap"
	"math"
	"slices"
	"time"

	"github.com/dop251/goja"
)

// AddTimers gives the script setTimeout, setInterval, setImmediate and their clear functions.
func (r *Runtime) AddTimers() {
	r.timers.byID = map[int64]*timer{}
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
		r.timers.cancel(call.Argument(0).ToInteger())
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
	index    int // in the queue
}

// timers is a queue, so that timers fire in the order in which they fall due, however late the loop is.
type timers struct {
	queue  timerQueue
	byID   map[int64]*timer
	lastID int64
}

func (ts *timers) idle() bool { return len(ts.queue) == 0 }

func (ts *timers) schedule(t *timer) {
	t.due = time.Now().Add(t.delay)
	ts.byID[t.id] = t
	heap.Push(&ts.queue, t)
}

func (ts *timers) cancel(id int64) {
	if t := ts.byID[id]; t != nil {
		delete(ts.byID, id)
		heap.Remove(&ts.queue, t.index)
	}
}

func (ts *timers) next() <-chan time.Time {
	if ts.idle() {
		return nil
	}
	return time.After(time.Until(ts.queue[0].due))
}

func (ts *timers) fire() error {
	t := ts.queue[0]
	ts.cancel(t.id)
	if t.repeats {
		t.delay = max(t.delay, time.Millisecond)
		ts.schedule(t)
	}
	_, err := t.callback(goja.Undefined(), t.args...)
	return err
}

// timerQueue is a heap.Interface.
type timerQueue []*timer

func (q *timerQueue) Len() int { return len(*q) }

func (q *timerQueue) Less(i, j int) bool {
	a, b := (*q)[i], (*q)[j]
	return cmp.Or(a.due.Compare(b.due), cmp.Compare(a.id, b.id)) < 0
}

func (q *timerQueue) Swap(i, j int) {
	a, b := (*q)[i], (*q)[j]
	(*q)[i], (*q)[j], a.index, b.index = b, a, j, i
}

func (q *timerQueue) Push(added any) {
	t := added.(*timer)
	t.index, *q = len(*q), append(*q, t)
}

func (q *timerQueue) Pop() any {
	last := len(*q) - 1
	t := (*q)[last]
	*q = slices.Delete(*q, last, last+1)
	return t
}
