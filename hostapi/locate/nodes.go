package locate

import (
	"context"
	"strconv"
	"strings"

	cdptypes "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/hostapi/page"
)

// NodesByFrame sorts the nodes of one process by the frame that has each.
//
// A node must not reach another frame's page scripts. The isolated worlds of a process share one wrapper for it,
// which would keep the first frame's prototypes and fail every instanceof in its own.
func NodesByFrame(ctx context.Context, p *page.Page, session *cdp.Session, nodes []cdptypes.BackendNodeID) map[*page.Frame][]cdptypes.BackendNodeID {
	sorted := map[*page.Frame][]cdptypes.BackendNodeID{}
	frames := framesOf(p, session)
	if len(nodes) == 0 {
		return sorted
	}
	if len(frames) == 1 {
		sorted[frames[0]] = nodes
		return sorted
	}
	const group = "sitehand-frame-of-node"
	defer cdp.Start(session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: group})
	pending := make([]cdp.Pending[dom.ResolveNodeResult], len(nodes))
	for i, node := range nodes {
		pending[i] = cdp.Start(session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: node, ObjectGroup: group})
	}
	for i, node := range nodes {
		if resolved, err := pending[i].Wait(ctx); err == nil {
			if frame, _ := p.FrameOf(session, contextOf(resolved.Object.ObjectID)); frame != nil {
				sorted[frame] = append(sorted[frame], node)
			}
		}
	}
	return sorted
}

// contextOf reads an object id, which is "isolate.context.serial". A node resolves in its own document's main world.
func contextOf(object runtime.RemoteObjectID) runtime.ExecutionContextID {
	_, rest, _ := strings.Cut(string(object), ".")
	number, _, _ := strings.Cut(rest, ".")
	id, _ := strconv.Atoi(number)
	return runtime.ExecutionContextID(id)
}
