package traffic

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	cdptypes "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/debugger"
	"github.com/chromedp/cdproto/runtime"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/internal/jsonx"
	"github.com/sitehand/sitehand/scripts/plugins/netlog"
)

const (
	actionBinding = "sitehandAction"
	// asyncDepth is how many timers and awaits a request may be away from the handler that caused it.
	asyncDepth = 12
	// An action is a suspect for this long, and for less when only timing speaks against it.
	actionMemory = 10 * time.Second
	routeMemory  = time.Second
	actionsKept  = 8
	longestName  = 80
)

// The Runtime domain has this command too, where it does not need the debugger, which slows scripts down.
var setAsyncDepth = cdptypes.Command[debugger.SetAsyncCallStackDepthParams, cdp.Empty]{Method: "Runtime.setAsyncCallStackDepth"}

// action is something that the agent or the user did, as the page reported it.
type action struct {
	Serial   int    `json:"serial"`
	Action   string `json:"action"`
	Selector string `json:"selector"`
	Role     string `json:"role"`
	Name     string `json:"name"`
	// Secrets come in a report of their own: the fields with passwords that the action may send off.
	Secrets []struct {
		Name  string `json:"name"`
		Value string `json:"value"`
	} `json:"secrets"`

	frame    *page.Frame
	context  runtime.ExecutionContextID
	trigger  *netlog.Trigger
	handlers func() []handler

	// The recorder's lock guards the rest.
	at        time.Time
	handling  bool // the page's handlers for it are running
	navigates bool // they asked for the latest navigation, however long a beforeunload prompt held it
	routed    bool // the address changed after it, within the document
}

// actionLog has the latest actions, oldest first, and the calls that are made without any.
type actionLog struct {
	recent   []*action
	unbidden map[callSite]bool
}

func (r *Recorder) followActions(following *subscriptions) {
	following.add(r.page.EachTarget(func(target page.Target) {
		if s := target.Session; target.IsFrame() {
			cdp.Start(s, runtime.AddBinding, runtime.AddBindingParams{Name: actionBinding, ExecutionContextName: page.Isolated})
			cdp.Start(s, setAsyncDepth, debugger.SetAsyncCallStackDepthParams{MaxDepth: asyncDepth})
			following.addFor(s, cdp.On(s, runtime.BindingCalled, func(e *runtime.EventBindingCalled) { r.onAction(s, e) }), func() {
				cdp.Start(s, setAsyncDepth, debugger.SetAsyncCallStackDepthParams{})
				cdp.Start(s, runtime.RemoveBinding, runtime.RemoveBindingParams{Name: actionBinding})
			})
		}
	}))
	following.add(r.page.Listen(func(event page.Event) {
		switch e, ok := event.(page.Navigated); {
		case ok && e.SameDocument:
			r.locked(func() {
				if latest := r.actions.latest(); latest != nil {
					latest.routed = true
				}
			})
		case ok:
			go callFrames(context.Background(), []*page.Frame{e.Frame}, "reportActions", actionBinding)
		}
	}))
}

// callFrames does not report failures: a frame that has gone, or is stuck, takes no actions.
func callFrames(ctx context.Context, frames []*page.Frame, function string, args ...any) {
	var calls sync.WaitGroup
	for _, frame := range frames {
		calls.Go(func() {
			ctx, cancel := context.WithTimeout(ctx, settlePatience)
			defer cancel()
			_ = frame.Call(ctx, function, nil, args...)
		})
	}
	calls.Wait()
}

func (l *actionLog) latest() *action {
	if len(l.recent) == 0 {
		return nil
	}
	return l.recent[len(l.recent)-1]
}

// onAction takes a report before each of an action's events, and an empty one after their handlers.
func (r *Recorder) onAction(s *cdp.Session, e *runtime.EventBindingCalled) {
	if e.Name != actionBinding {
		return
	}
	a := &action{context: e.ExecutionContextID}
	a.frame, _ = r.page.FrameOf(s, e.ExecutionContextID)
	reported := jsonx.Unmarshal([]byte(e.Payload), a) == nil && a.frame != nil
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, field := range a.Secrets {
		r.redactor.LearnField(field.Name, field.Value)
	}
	if a.Secrets != nil {
		return
	}
	for _, earlier := range r.actions.recent {
		earlier.handling = false
	}
	if !reported {
		return
	}
	if latest := r.actions.latest(); latest != nil && latest.context == a.context && latest.Serial == a.Serial {
		a = latest
	} else {
		a.trigger = &netlog.Trigger{Action: a.Action, Selector: a.Selector, Role: a.Role, Name: a.Name}
		a.handlers = sync.OnceValue(func() []handler { return handlersOf(s, a) })
		r.actions.recent = append(r.actions.recent[max(0, len(r.actions.recent)-actionsKept):], a)
		if a.frame != r.page.Main() {
			go r.addFramePath(a, r.owed.add())
		}
	}
	a.at, a.handling = time.Now(), true
}

// addFramePath makes an action's selector start from the top document.
func (r *Recorder) addFramePath(a *action, paid func()) {
	defer paid()
	ctx, cancel := context.WithTimeout(context.Background(), settlePatience)
	defer cancel()
	for frame := a.frame; frame.Parent() != nil; frame = frame.Parent() {
		var selector string
		owner, err := frame.Owner(ctx)
		if err != nil || owner.Call(ctx, "uniqueSelectorOf", &selector) != nil {
			return
		}
		r.locked(func() { a.trigger.Selector = selector + " >>> " + a.trigger.Selector })
	}
}

// blame finds the action that caused a request. Timing alone would also blame the poll that runs beside a
// click, so a request counts only if it was sent by the action's handlers, or its stack leads back to one.
func (r *Recorder) blame(x *exchange, stack *runtime.StackTrace) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if x.previous != nil {
		return
	}
	suspects := slices.DeleteFunc(slices.Clone(r.actions.recent), func(a *action) bool { return x.Started.Sub(a.at) > actionMemory })
	from := lineageOf(stack)
	if len(suspects) == 0 {
		r.actions.noteUnbidden(x, from.root)
		return
	}
	latest := suspects[len(suspects)-1]
	soon := x.Started.Sub(latest.at) < routeMemory
	switch {
	case !x.target.IsFrame() || from.repeating:
	case x.Type == "document":
		if soon || latest.navigates {
			x.trigger = latest.trigger
		}
	case latest.handling && !from.timed:
		x.trigger = latest.trigger
	case latest.routed && soon && !from.timed && !r.actions.unbidden[callSiteOf(x, from.root)]:
		x.trigger = latest.trigger // Routers load the new view from a task of their own, which breaks the stack.
	case from.deferred, from.root != nil && !r.actions.unbidden[callSiteOf(x, from.root)]:
		// An async handler goes on without an earlier task, but so does an interval that is older than the recording.
		go r.blameByHandler(x, from.root, suspects, r.owed.add())
	}
}

func (r *Recorder) blameByHandler(x *exchange, root *runtime.CallFrame, suspects []*action, paid func()) {
	defer paid()
	for _, a := range slices.Backward(suspects) {
		if slices.ContainsFunc(a.handlers(), func(h handler) bool { return h.contains(root) }) {
			r.locked(func() { x.trigger = a.trigger })
			return
		}
	}
	r.locked(func() { r.actions.noteUnbidden(x, root) })
}

// callSite is an endpoint together with the code that a call of it goes back to.
type callSite struct {
	endpoint string
	root     runtime.CallFrame
}

func callSiteOf(x *exchange, root *runtime.CallFrame) callSite {
	path, _, _ := strings.Cut(x.URL, "?")
	return callSite{x.Method + path, *cmp.Or(root, &runtime.CallFrame{})}
}

func (l *actionLog) noteUnbidden(x *exchange, root *runtime.CallFrame) {
	if l.unbidden == nil || len(l.unbidden) == pollsKept {
		l.unbidden = map[callSite]bool{}
	}
	l.unbidden[callSiteOf(x, root)] = true
}

// lineage is what a request's stack says about how it came about.
type lineage struct {
	root      *runtime.CallFrame // the outermost call of the earliest task
	deferred  bool               // there was an earlier task
	timed     bool               // one that set a timer
	repeating bool               // an interval, or a timer that sets itself again
}

func lineageOf(stack *runtime.StackTrace) (from lineage) {
	var timers []runtime.CallFrame
	for task := stack; task != nil; task = task.Parent {
		if len(task.CallFrames) == 0 {
			continue
		}
		from.root, from.deferred = task.CallFrames[len(task.CallFrames)-1], task != stack
		switch task.Description {
		case "setInterval":
			from.timed, from.repeating = true, true
		case "setTimeout":
			// Three times, since a debounce sets its timer again when the input has not paused yet.
			timers = append(timers, *from.root)
			same := slices.DeleteFunc(slices.Clone(timers), func(timer runtime.CallFrame) bool { return timer != *from.root })
			from.timed, from.repeating = true, from.repeating || len(same) >= 3
		}
	}
	return from
}
