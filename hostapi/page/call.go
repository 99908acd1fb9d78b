package page

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync/atomic"

	cdptypes "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/jsonx"
)

// invocation is a call of a function that a page script exports. invoke.js reads the JSON fields.
type invocation struct {
	function  string
	minting   bool
	nodes     []cdptypes.BackendNodeID
	Args      []any `json:"args"`
	Ref       int   `json:"ref,omitzero"`
	Lease     []int `json:"lease,omitzero"`
	WithNodes bool  `json:"withNodes,omitzero"`
}

// Call runs an exported page function in the frame's isolated world, and awaits a promise that it returns.
// Arguments and the result travel as JSON, but a returned string goes as it is into a *string. Out may be nil.
func (f *Frame) Call(ctx context.Context, function string, out any, args ...any) error {
	return f.invoke(ctx, invocation{function: function, Args: args}, out)
}

// CallMinting is Call for a function that gives out refs. Such calls on one page run one at a time.
func (f *Frame) CallMinting(ctx context.Context, function string, out any, args ...any) error {
	return f.invoke(ctx, invocation{function: function, Args: args, minting: true}, out)
}

// CallWithNodes is Call with the nodes as a first argument, null for each that is gone or in another document.
func (f *Frame) CallWithNodes(ctx context.Context, function string, nodes []cdptypes.BackendNodeID, out any, args ...any) error {
	return f.invoke(ctx, invocation{function: function, Args: args, nodes: nodes, WithNodes: true}, out)
}

// Post is Call with no wait and no answer. It runs once the frame can answer, and not at all in a later document.
func (f *Frame) Post(function string) {
	if w := locked(f.page, func() *world { return f.worlds[Isolated] }); w != nil {
		_, _ = w.start(invocation{function: function}, nil) // it fails only for a function that does not exist
	}
}

// Started is a call on its way to one document. It is never sent to a later one.
type Started struct {
	page *Page
	// Answered closes when Wait would return at once.
	Answered <-chan struct{}
	reply    func(ctx context.Context, out any) (nextRef int, err error)
}

// Start is Call without the wait, so that other commands can go right behind it.
func (f *Frame) Start(ctx context.Context, function string, args ...any) (Started, error) {
	ctx, done := f.page.Guard(ctx)
	defer done()
	w, err := f.world(ctx, Isolated)
	if err != nil {
		return Started{}, err
	}
	return w.start(invocation{function: function, Args: args}, nil)
}

// Wait gives what Call would.
func (s Started) Wait(ctx context.Context, out any) error {
	ctx, done := s.page.Guard(ctx)
	defer done()
	_, err := s.reply(ctx, out)
	return err
}

// errNotRun is a call that met a dead context, so it can have had no effect.
var errNotRun = fmt.Errorf("%w", ErrDocumentGone)

func (f *Frame) invoke(ctx context.Context, call invocation, out any) (err error) {
	ctx, done := f.page.Guard(ctx)
	defer done()
	for range worldAttempts {
		var w *world
		if w, err = f.world(ctx, Isolated); err != nil {
			return err
		}
		if err = w.invoke(ctx, call, out); !errors.Is(err, errNotRun) {
			return err
		}
		f.page.dropWorlds(func(other *world) bool { return other == w })
	}
	return err
}

func (w *world) invoke(ctx context.Context, call invocation, out any) error {
	refs := &w.frame.page.refs
	if call.minting {
		if err := refs.lock(ctx); err != nil {
			return err
		}
		defer refs.unlock()
		call.Lease = []int{refs.next, w.lastRef}
	}
	nodes, release, err := w.resolveNodes(ctx, call.nodes)
	if err != nil {
		return err
	}
	defer release()
	started, err := w.start(call, nodes)
	if err != nil {
		return err
	}
	nextRef, err := started.reply(ctx, out)
	if call.minting && nextRef > 0 {
		refs.acknowledge(w, nextRef)
	}
	return err
}

// start sends the modules that the world lacks, and the call right behind them.
func (w *world) start(call invocation, nodes []*runtime.CallArgument) (Started, error) {
	request, err := jsonx.Marshal(call)
	if err == nil {
		request, err = jsonx.Marshal(string(request))
	}
	modules, installErr := w.install(call.function)
	if err = cmp.Or(err, installErr); err != nil {
		return Started{}, err
	}
	pending := cdp.Start(w.session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		FunctionDeclaration: "(request, ...nodes) => invokeForHost(" + call.function + ", request, nodes)",
		UniqueContextID:     w.uniqueID,
		Arguments:           append([]*runtime.CallArgument{{Value: request}}, nodes...),
		AwaitPromise:        new(true),
	})
	return Started{w.frame.page, pending.Done(), func(ctx context.Context, out any) (int, error) {
		result, err := pending.Wait(ctx)
		if err != nil {
			return 0, w.explain(err)
		}
		if result.ExceptionDetails != nil {
			return 0, w.scriptFailure(ctx, modules, result.ExceptionDetails)
		}
		var text string
		if err := jsonx.Unmarshal(result.Result.Value, &text); err != nil {
			return 0, err
		}
		return decodeReply(text, out)
	}}, nil
}

// NeverRan reports whether a command was refused because its document had gone, so that sending it again repeats nothing.
func NeverRan(err error) bool {
	refusal, refused := errors.AsType[*cdp.Error](err)
	return refused && (strings.Contains(refusal.Message, "Cannot find context") || strings.Contains(refusal.Message, "not found"))
}

func (w *world) explain(err error) error {
	refusal, refused := errors.AsType[*cdp.Error](err)
	switch {
	case NeverRan(err):
		return errNotRun
	case refused && strings.Contains(refusal.Message, "terminated"):
		return fault.New(fault.Timeout, "a script in the page was stopped during the call. Try again.")
	case refused && strings.Contains(refusal.Message, "crashed"):
		return cdp.ErrCrashed
	case w.frame.lost(err):
		return ErrDocumentGone
	}
	return err
}

func decodeReply(text string, out any) (nextRef int, err error) {
	rest := strings.TrimLeft(text, "0123456789")
	nextRef, err = strconv.Atoi(text[:len(text)-len(rest)])
	if err != nil || rest == "" {
		return 0, fault.New(fault.ScriptError, "the page's reply was unreadable. Reload the page.")
	}
	kind, payload := rest[0], rest[1:]
	if kind == 'e' {
		failure := &fault.Error{}
		return nextRef, cmp.Or(jsonx.Unmarshal([]byte(payload), failure), error(failure))
	}
	if into, ok := out.(*string); ok && kind == 's' {
		*into = payload
		return nextRef, nil
	}
	if out == nil {
		return nextRef, nil
	}
	data := []byte(payload)
	if kind == 's' {
		if data, err = jsonx.Marshal(payload); err != nil {
			return nextRef, err
		}
	}
	return nextRef, jsonx.Unmarshal(data, out)
}

var lastObjectGroup atomic.Int64

func (w *world) resolveNodes(ctx context.Context, nodes []cdptypes.BackendNodeID) (arguments []*runtime.CallArgument, release func(), err error) {
	if len(nodes) == 0 {
		return nil, func() {}, nil
	}
	group := "sitehand-" + strconv.FormatInt(lastObjectGroup.Add(1), 10)
	release = func() {
		cdp.Start(w.session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: group})
	}
	pending := make([]cdp.Pending[dom.ResolveNodeResult], len(nodes))
	for i, node := range nodes {
		pending[i] = cdp.Start(w.session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: node, ObjectGroup: group, ExecutionContextID: w.id})
	}
	for _, node := range pending {
		resolved, err := node.Wait(ctx)
		switch {
		case err == nil && resolved.Object.ObjectID != "":
			arguments = append(arguments, &runtime.CallArgument{ObjectID: resolved.Object.ObjectID})
		case err == nil || w.frame.lost(err):
			arguments = append(arguments, &runtime.CallArgument{Value: []byte("null")})
		default:
			release()
			return nil, nil, err
		}
	}
	return arguments, release, nil
}
