package see

import (
	"context"
	"sync"
	"sync/atomic"

	cdptypes "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/hostapi/page"
)

// probeHosts asks about custom elements that take up room and seem to hold nothing, since the search for closed
// shadow roots misses one that holds only text. It reports whether any of them had such a root.
func probeHosts(ctx context.Context, hosts []page.Element) bool {
	var learned atomic.Bool
	var group sync.WaitGroup
	for _, host := range hosts {
		group.Go(func() {
			var adopted bool
			if root := shadowRootNode(ctx, host); root != 0 {
				if host.Frame.CallWithNodes(ctx, "adoptShadowRoots", []cdptypes.BackendNodeID{root}, &adopted) == nil && adopted {
					learned.Store(true)
				}
			}
		})
	}
	group.Wait()
	return learned.Load()
}

// shadowRootNode is 0 for an element that has no root, or has gone.
func shadowRootNode(ctx context.Context, host page.Element) cdptypes.BackendNodeID {
	object, err := host.Object(ctx, page.Isolated)
	if err != nil {
		return 0
	}
	session := host.Frame.Session()
	defer cdp.Start(session, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: object})
	described, err := cdp.Do(ctx, session, dom.DescribeNode, dom.DescribeNodeParams{ObjectID: object})
	if err != nil || len(described.Node.ShadowRoots) == 0 {
		return 0
	}
	return described.Node.ShadowRoots[0].BackendNodeID
}
