package page

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"

	cdptypes "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/internal/fault"
)

// Element is one element for as long as it lives. Its ref is never used again on its page.
type Element struct {
	Frame *Frame
	Ref   int
}

func (e Element) String() string { return "e" + strconv.Itoa(e.Ref) }

// refTable says which document gave each ref.
type refTable struct {
	// minting is held during a call that may give refs.
	minting chan struct{}

	mu     sync.Mutex
	next   int
	ranges []refRange
}

type refRange struct {
	first, last int
	world       *world
}

func (t *refTable) lock(ctx context.Context) error {
	select {
	case t.minting <- struct{}{}:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (t *refTable) unlock() { <-t.minting }

// acknowledge records that w has given the refs below next.
func (t *refTable) acknowledge(w *world, next int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if next <= t.next {
		return
	}
	if last := len(t.ranges) - 1; last >= 0 && t.ranges[last].world == w {
		t.ranges[last].last = next - 1
	} else {
		t.ranges = slices.DeleteFunc(t.ranges, func(r refRange) bool { return !r.world.alive() })
		t.ranges = append(t.ranges, refRange{t.next, next - 1, w})
	}
	t.next, w.lastRef = next, next-1
}

func (t *refTable) worldOf(ref int) (*world, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if ref < 1 || ref >= t.next {
		return nil, fault.New(fault.ElementNotFound, "this page has never had the ref e%d. Take a snapshot and use one of its refs.", ref)
	}
	index, _ := slices.BinarySearchFunc(t.ranges, ref, func(r refRange, ref int) int { return r.last - ref })
	if index == len(t.ranges) || t.ranges[index].first > ref || !t.ranges[index].world.alive() {
		return nil, staleDocument(ref)
	}
	return t.ranges[index].world, nil
}

func staleDocument(ref int) error {
	return fault.New(fault.StaleRef, "e%d was in a document that has since been navigated away or removed. Take a new snapshot and use its refs.", ref)
}

// Element returns the element that a ref such as e12 names, without asking the browser.
func (p *Page) Element(ref string) (Element, error) {
	number, err := strconv.Atoi(strings.TrimPrefix(ref, "e"))
	if err != nil {
		return Element{}, fault.New(fault.InvalidArgument, "%q is not a ref. Use one from a snapshot, such as e12.", ref)
	}
	w, err := p.refs.worldOf(number)
	if err != nil {
		return Element{}, err
	}
	return Element{w.frame, number}, nil
}

// Call is Frame.Call with the element as the first argument. It fails with STALE_REF once the element is gone.
func (e Element) Call(ctx context.Context, function string, out any, args ...any) error {
	return e.invoke(ctx, invocation{function: function, Args: args, Ref: e.Ref}, out)
}

// CallMinting is Call for a function that gives out refs.
func (e Element) CallMinting(ctx context.Context, function string, out any, args ...any) error {
	return e.invoke(ctx, invocation{function: function, Args: args, Ref: e.Ref, minting: true}, out)
}

// Start is Call without the wait.
func (e Element) Start(function string, args ...any) (Started, error) {
	w, err := e.Frame.page.refs.worldOf(e.Ref)
	if err != nil {
		return Started{}, err
	}
	return w.start(invocation{function: function, Args: args, Ref: e.Ref}, nil)
}

func (e Element) invoke(ctx context.Context, call invocation, out any) error {
	ctx, done := e.Frame.page.Guard(ctx)
	defer done()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	w, err := e.Frame.page.refs.worldOf(e.Ref)
	if err == nil {
		err = w.invoke(ctx, call, out)
	}
	if errors.Is(err, errNotRun) {
		return staleDocument(e.Ref)
	}
	return err
}

// Object returns a handle to the element in the named world. The caller releases it.
func (e Element) Object(ctx context.Context, worldName string) (runtime.RemoteObjectID, error) {
	ctx, done := e.Frame.page.Guard(ctx)
	defer done()
	w, err := e.Frame.page.refs.worldOf(e.Ref)
	if err != nil {
		return "", err
	}
	found, err := cdp.Do(ctx, w.session, runtime.Evaluate,
		runtime.EvaluateParams{Expression: "elementOf(" + strconv.Itoa(e.Ref) + ")", UniqueContextID: w.uniqueID, Silent: new(true)})
	if err != nil {
		return "", w.explain(err)
	}
	isolated := found.Result.ObjectID
	if found.ExceptionDetails == nil && worldName == Isolated {
		return isolated, nil
	}
	defer cdp.Start(w.session, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: isolated})
	if found.ExceptionDetails != nil {
		return "", fault.New(fault.StaleRef, "%s has been removed from the page. Take a new snapshot and use its refs.", e)
	}
	described, err := cdp.Do(ctx, w.session, dom.DescribeNode, dom.DescribeNodeParams{ObjectID: isolated})
	if err != nil {
		return "", w.explain(err)
	}
	other, err := e.Frame.world(ctx, worldName)
	if err != nil {
		return "", err
	}
	resolved, err := cdp.Do(ctx, w.session, dom.ResolveNode,
		dom.ResolveNodeParams{BackendNodeID: described.Node.BackendNodeID, ExecutionContextID: other.id})
	if err != nil {
		return "", w.explain(err)
	}
	return resolved.Object.ObjectID, nil
}

// ElementOfNode returns the element that CDP knows by a backend node id.
func (f *Frame) ElementOfNode(ctx context.Context, node cdptypes.BackendNodeID) (Element, error) {
	element := Element{Frame: f}
	err := f.invoke(ctx, invocation{function: "refOfFirstNode", nodes: []cdptypes.BackendNodeID{node}, WithNodes: true, minting: true}, &element.Ref)
	return element, err
}

// Owner returns the element of the parent frame that holds this one.
func (f *Frame) Owner(ctx context.Context) (Element, error) {
	parent := f.Parent()
	if parent == nil {
		return Element{}, fault.New(fault.InvalidArgument, "the main frame has no element. Name a child frame.")
	}
	if known := locked(f.page, func() Element { return f.owner }); known.Frame != nil && !f.Detached() {
		return known, nil
	}
	ctx, done := f.page.Guard(ctx)
	defer done()
	found, err := cdp.Do(ctx, parent.Session(), dom.GetFrameOwner, dom.GetFrameOwnerParams{FrameID: f.ID})
	if err != nil {
		if f.lost(err) {
			err = ErrDocumentGone
		}
		return Element{}, err
	}
	owner, err := parent.ElementOfNode(ctx, found.BackendNodeID)
	if err == nil {
		f.page.mu.Lock()
		f.owner = owner
		f.page.mu.Unlock()
	}
	return owner, err
}

// LinkChildren tells the frame's page scripts which element holds each child frame. It costs nothing once done.
func (f *Frame) LinkChildren(ctx context.Context) error {
	children := f.Children()
	if len(children) == 0 {
		return nil
	}
	ctx, done := f.page.Guard(ctx)
	defer done()
	w, err := f.world(ctx, Isolated)
	if err != nil {
		return err
	}
	children = slices.DeleteFunc(children, func(child *Frame) bool { return locked(f.page, func() bool { return child.linkedIn == w }) })
	if len(children) == 0 {
		return nil
	}
	pending := make([]cdp.Pending[dom.GetFrameOwnerResult], len(children))
	for i, child := range children {
		pending[i] = cdp.Start(w.session, dom.GetFrameOwner, dom.GetFrameOwnerParams{FrameID: child.ID})
	}
	var owners []cdptypes.BackendNodeID
	var ids []cdptypes.FrameID
	for i, child := range children {
		if found, err := pending[i].Wait(ctx); err == nil {
			owners, ids = append(owners, found.BackendNodeID), append(ids, child.ID)
		} else if !f.lost(err) {
			return err
		}
	}
	if err := w.invoke(ctx, invocation{function: "linkFrameOwners", Args: []any{ids}, nodes: owners, WithNodes: true}, nil); err != nil {
		return err
	}
	f.page.mu.Lock()
	defer f.page.mu.Unlock()
	for _, child := range children {
		child.linkedIn = w
	}
	return nil
}
