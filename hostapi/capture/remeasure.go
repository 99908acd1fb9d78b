package capture

import (
	"context"
	"sync"

	"github.com/sitehand/sitehand/scripts/plugins/record"
)

// remeasure moves the boxes of controls and frames to where the screenshot has them. To picture a whole page,
// Chrome takes its scrollbar away and resizes it. That shifts the layout, and may close a menu, so the walk comes first.
func (r *Reading) remeasure(ctx context.Context) {
	nodes := r.Tree.Nodes
	holdsFrame := func(i int32) bool { return nodes[i].End > i+1 && nodes[i+1].Kind == record.Document }
	var frames sync.WaitGroup
	for _, d := range r.documents {
		var elements []int
		for element, i := range d.nodes {
			if nodes[i].Is(record.Visible) && (nodes[i].Is(record.Interactive) || holdsFrame(i)) {
				elements = append(elements, element)
			}
		}
		if len(elements) == 0 {
			continue
		}
		frames.Go(func() {
			var now struct {
				Boxes  [][4]int32 `json:"boxes"`
				Scroll [2]int     `json:"scroll"`
			}
			if d.call(ctx, "measureRecorded", &now, d.Serial, elements) != nil || len(now.Boxes) == 0 {
				return // the boxes of the walk are the best there is
			}
			if d == r.documents[0] {
				r.Meta.ScrollX, r.Meta.ScrollY = now.Scroll[0], now.Scroll[1]
			}
			for n, box := range now.Boxes {
				i := d.nodes[elements[n]]
				if holdsFrame(i) {
					nodes[i+1].Rect.X += box[0] - nodes[i].Rect.X
					nodes[i+1].Rect.Y += box[1] - nodes[i].Rect.Y
				}
				nodes[i].Rect = record.Rect{X: box[0], Y: box[1], W: box[2], H: box[3]}
			}
		})
	}
	frames.Wait()
}
