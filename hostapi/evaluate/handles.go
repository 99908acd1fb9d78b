package evaluate

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"strconv"
	"strings"
	"sync"

	cdptypes "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/jsonx"
)

const (
	// MaxHandles is how many handles a script may hold.
	MaxHandles = 100_000
	// MaxElements is how many elements one call may hand to a script.
	MaxElements = 50_000
)

// Scope owns the handles of one script. It is safe for concurrent use.
type Scope struct {
	group    string
	mu       sync.Mutex
	handles  map[int]*Handle
	lastID   int
	sessions map[*cdp.Session]bool
}

// NewScope returns a scope, which the caller must close.
func NewScope() *Scope {
	return &Scope{group: "script-" + rand.Text(), handles: map[int]*Handle{}, sessions: map[*cdp.Session]bool{}}
}

// Close lets the pages free all that the scope refers to.
func (s *Scope) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for session := range s.sessions {
		cdp.Start(session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: s.group})
	}
}

func (s *Scope) use(session *cdp.Session) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sessions[session] = true
}

// Handle is a value in a frame's main world.
type Handle struct {
	Frame  *page.Frame
	world  page.Context
	object *runtime.RemoteObject
	// node is 0 for a node that came from an evaluation.
	node cdptypes.BackendNodeID
}

// Adopt makes a handle of a value that the browser has described.
func Adopt(frame *page.Frame, world page.Context, object *runtime.RemoteObject) *Handle {
	return &Handle{Frame: frame, world: world, object: object}
}

func (h *Handle) String() string {
	if h.object.ObjectID != "" {
		return "JSHandle@" + h.object.Description
	}
	return cmp.Or(h.object.Description, string(h.object.Value), string(h.object.Type))
}

// argument gives a primitive as source text, since an argument's JSON value is left out when it is null or empty.
func (h *Handle) argument() *runtime.CallArgument {
	return &runtime.CallArgument{ObjectID: h.object.ObjectID, UnserializableValue: cmp.Or(h.object.UnserializableValue, runtime.UnserializableValue(h.object.Value))}
}

// Truthy reports whether JavaScript's `if` would take the value.
func (h *Handle) Truthy() bool {
	value := cmp.Or(string(h.object.Value), string(h.object.UnserializableValue))
	return h.object.ObjectID != "" || !slices.Contains([]string{"", "null", "false", "0", "-0", "0n", "NaN", `""`}, value)
}

// Node returns the DOM node behind the handle.
func (h *Handle) Node(ctx context.Context) (cdptypes.BackendNodeID, error) {
	world, err := h.Frame.Context(ctx, page.MainWorld)
	switch {
	case err != nil:
		return 0, explain(h.Frame, err)
	case world.UniqueID != h.world.UniqueID:
		return 0, ErrContextDestroyed
	case h.node != 0:
		return h.node, nil
	}
	described, err := cdp.Do(ctx, world.Session, dom.DescribeNode, dom.DescribeNodeParams{ObjectID: h.object.ObjectID})
	if err != nil {
		return 0, explain(h.Frame, err)
	}
	return described.Node.BackendNodeID, nil
}

// Described is a handle as the script knows it.
type Described struct {
	ID      int              `json:"id"`
	Frame   cdptypes.FrameID `json:"frame"`
	IsNode  bool             `json:"isNode"`
	Preview string           `json:"preview"`
}

// Keep gives the script a handle until it disposes of it or ends.
func (s *Scope) Keep(handle *Handle) (*Described, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.handles) >= MaxHandles {
		return nil, fault.New(fault.Limit, "the script holds %d handles. Dispose of those it has done with, or use evaluateAll.", MaxHandles)
	}
	s.lastID++
	s.handles[s.lastID] = handle
	return &Described{ID: s.lastID, Frame: handle.Frame.ID, IsNode: handle.object.Subtype == "node", Preview: handle.String()}, nil
}

// KeepAll is Keep for each handle.
func (s *Scope) KeepAll(handles []*Handle) (described []*Described, err error) {
	described = make([]*Described, len(handles))
	for i, handle := range handles {
		if described[i], err = s.Keep(handle); err != nil {
			return nil, err
		}
	}
	return described, nil
}

// Get returns a handle that the script holds.
func (s *Scope) Get(id int) (*Handle, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if handle, ok := s.handles[id]; ok {
		return handle, nil
	}
	return nil, fault.New(fault.InvalidArgument, "the handle has been disposed. Get a new one.")
}

// Dispose lets go of a handle, if the script still holds it.
func (s *Scope) Dispose(id int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if handle, ok := s.handles[id]; ok && handle.object.ObjectID != "" {
		cdp.Start(handle.world.Session, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: handle.object.ObjectID})
	}
	delete(s.handles, id)
}

// Elements returns handles to elements of one frame, in two round trips. It fails with STALE_REF if one is gone.
func (s *Scope) Elements(ctx context.Context, elements ...page.Element) ([]*Handle, error) {
	if len(elements) == 0 {
		return nil, nil
	}
	if len(elements) > MaxElements {
		return nil, fault.New(fault.Limit, "%d elements match, and a script can be given %d at once. Narrow the selector.", len(elements), MaxElements)
	}
	frame := elements[0].Frame
	ctx, done := frame.Page().Guard(ctx)
	defer done()
	nodes, err := s.nodesOf(ctx, frame, elements)
	if err != nil {
		return nil, explain(frame, err)
	}
	return s.Nodes(ctx, frame, nodes...)
}

// nodesOf has the browser serialize the elements, which is the one way to learn many nodes' ids at once.
func (s *Scope) nodesOf(ctx context.Context, frame *page.Frame, elements []page.Element) ([]cdptypes.BackendNodeID, error) {
	isolated, err := frame.Context(ctx, page.Isolated)
	if err != nil {
		return nil, err
	}
	refs := make([]string, len(elements))
	for i, element := range elements {
		refs[i] = strconv.Itoa(element.Ref)
	}
	s.use(isolated.Session)
	listed, err := cdp.Do(ctx, isolated.Session, runtime.Evaluate, runtime.EvaluateParams{
		Expression:           "[" + strings.Join(refs, ",") + "].map(elementOf)",
		UniqueContextID:      isolated.UniqueID,
		ObjectGroup:          s.group,
		Silent:               new(true),
		SerializationOptions: &runtime.SerializationOptions{Serialization: "deep", MaxDepth: new(int64(1))},
	})
	if err != nil {
		return nil, err
	}
	if listed.ExceptionDetails != nil {
		return nil, fault.New(fault.StaleRef, "the element was removed from the page. Find it again.")
	}
	var serialized []struct {
		Value struct {
			Node cdptypes.BackendNodeID `json:"backendNodeId"`
		} `json:"value"`
	}
	err = jsonx.Unmarshal(listed.Result.DeepSerializedValue.Value, &serialized)
	nodes := make([]cdptypes.BackendNodeID, len(serialized))
	for i, item := range serialized {
		nodes[i] = item.Value.Node
	}
	return nodes, err
}

// Nodes returns handles to nodes of a frame.
func (s *Scope) Nodes(ctx context.Context, frame *page.Frame, nodes ...cdptypes.BackendNodeID) ([]*Handle, error) {
	world, err := frame.Context(ctx, page.MainWorld)
	if err != nil {
		return nil, explain(frame, err)
	}
	s.use(world.Session)
	pending := make([]cdp.Pending[dom.ResolveNodeResult], len(nodes))
	for i, node := range nodes {
		pending[i] = cdp.Start(world.Session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: node, ExecutionContextID: world.ID, ObjectGroup: s.group})
	}
	handles := make([]*Handle, len(nodes))
	for i, node := range nodes {
		resolved, err := pending[i].Wait(ctx)
		if err != nil {
			return nil, explain(frame, err)
		}
		handles[i] = &Handle{Frame: frame, world: world, object: resolved.Object, node: node}
	}
	return handles, nil
}
