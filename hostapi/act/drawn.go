package act

import (
	"context"
	"sync"

	"github.com/sitehand/sitehand/hostapi/locate"
	"github.com/sitehand/sitehand/hostapi/page"
)

// awaitCrossSiteFrames lets other processes draw what has changed, since Chrome's picture waits only for the main frame's.
// A frame that cannot answer is pictured as the user sees it.
func awaitCrossSiteFrames(ctx context.Context, p *page.Page) {
	var drawing sync.WaitGroup
	for _, frame := range p.Frames() {
		if parent := frame.Parent(); parent != nil && parent.Session() != frame.Session() && !frame.Navigating() {
			drawing.Go(func() {
				if isInSight(ctx, frame) { // or it draws nothing
					_ = locate.UnlessStuck(ctx, frame, func(ctx context.Context) error { return frame.Call(ctx, "afterFrames", nil, 2) })
				}
			})
		}
	}
	drawing.Wait()
}

func isInSight(ctx context.Context, frame *page.Frame) bool {
	ctx, cancel := context.WithTimeout(ctx, framePatience)
	defer cancel()
	for ; frame.Parent() != nil; frame = frame.Parent() {
		var inSight bool
		if owner, err := frame.Owner(ctx); err != nil || owner.Call(ctx, "isInSight", &inSight) != nil || !inSight {
			return false
		}
	}
	return true
}
