package locate

import (
	"context"
	"errors"
	"strings"

	cdptypes "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/domsnapshot"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/hostapi/page"
)

// maxShadowRoots keeps the hand-over within what one call can take as arguments.
const maxShadowRoots = 50_000

// nodeFinder lists nodes that are in shadow roots.
type nodeFinder func(context.Context) ([]cdptypes.BackendNodeID, error)

// adopt gives the page scripts the roots of the nodes, and reports whether any was new to them.
func (p *process) adopt(ctx context.Context, find nodeFinder) (learned bool, err error) {
	nodes, err := find(ctx)
	if _, refused := errors.AsType[*cdp.Error](err); refused {
		return false, page.ErrDocumentGone
	}
	for frame, own := range NodesByFrame(ctx, p.page, p.session, nodes) {
		var adopted bool
		if frame.CallWithNodes(ctx, "adoptShadowRoots", own, &adopted) == nil {
			learned = learned || adopted
		}
	}
	return learned, err
}

// firstElementsOfRoots relies on the debugger's search running a selector in each shadow root.
func (p *process) firstElementsOfRoots(ctx context.Context) ([]cdptypes.BackendNodeID, error) {
	p.lookUp.Lock()
	defer p.lookUp.Unlock()
	// Hits get ids only once the document has been asked for. That also discards earlier searches and ids,
	// so asking again at the end stops the debugger from reporting each change to these nodes.
	reset := func() { cdp.Start(p.session, dom.GetDocument, dom.GetDocumentParams{Depth: new(int64(0))}) }
	reset()
	defer reset()
	// The query is also looked for as text, which the padding makes too long for most texts and attributes to be scanned.
	query := ":host>" + strings.Repeat(" ", 1000) + ":first-child"
	hits, err := cdp.Do(ctx, p.session, dom.PerformSearch, dom.PerformSearchParams{Query: query})
	if err != nil || hits.ResultCount == 0 {
		return nil, err
	}
	results, err := cdp.Do(ctx, p.session, dom.GetSearchResults,
		dom.GetSearchResultsParams{SearchID: hits.SearchID, ToIndex: min(hits.ResultCount, maxShadowRoots)})
	pending := make([]cdp.Pending[dom.DescribeNodeResult], len(results.NodeIDs))
	for i, node := range results.NodeIDs {
		pending[i] = cdp.Start(p.session, dom.DescribeNode, dom.DescribeNodeParams{NodeID: node})
	}
	var nodes []cdptypes.BackendNodeID
	for _, description := range pending {
		if described, err := description.Wait(ctx); err == nil {
			nodes = append(nodes, described.Node.BackendNodeID)
		}
	}
	return nodes, err
}

const textNode = 3

// flatTrees is the little that is needed of a very long reply.
type flatTrees struct {
	Strings   []string `json:"strings"`
	Documents []struct {
		Nodes struct {
			IDs      []cdptypes.BackendNodeID   `json:"backendNodeId"`
			Types    []int                      `json:"nodeType"`
			RootType domsnapshot.RareStringData `json:"shadowRootType"`
		} `json:"nodes"`
	} `json:"documents"`
}

// textsOfRoots reaches a closed root that holds no element, at the price of listing every node.
func (p *process) textsOfRoots(ctx context.Context) (texts []cdptypes.BackendNodeID, err error) {
	capture := cdptypes.Command[domsnapshot.CaptureSnapshotParams, flatTrees]{Method: domsnapshot.CommandCaptureSnapshot}
	trees, err := cdp.Do(ctx, p.session, capture, domsnapshot.CaptureSnapshotParams{ComputedStyles: []string{}})
	for _, document := range trees.Documents {
		nodes := document.Nodes
		for i, node := range nodes.RootType.Index {
			if nodes.Types[node] == textNode && trees.Strings[nodes.RootType.Value[i]] == "closed" {
				texts = append(texts, nodes.IDs[node])
			}
		}
	}
	return texts[:min(len(texts), maxShadowRoots)], err
}
