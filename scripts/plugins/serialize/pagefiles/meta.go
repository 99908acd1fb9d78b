package pagefiles

import (
	"github.com/sitehand/sitehand/scripts/plugins/record"
	"github.com/sitehand/sitehand/scripts/plugins/sdk"
)

// Format is the version of the bundle's layout.
const Format = 1

// WriteMeta writes meta.json.
func WriteMeta(f *sdk.File, r *record.Record) {
	meta, doc := &r.Meta, f.Object()
	doc.Key("format").Int(Format)
	doc.Key("host").Quote(meta.Host)
	doc.Key("url").Quote(meta.URL)
	doc.Key("title").Quote(meta.Title)
	writeViewport(doc, meta)
	doc.Strings("frameworks", meta.Frameworks)
	doc.Key("browser").Quote(meta.Browser)
	doc.Key("capturedAt").Quote(meta.CapturedAt)
	doc.Key("captured").Quote(meta.CapturedAt)
	doc.Key("scope").Quote(r.Ranking.Selector(r.Tree, int32(meta.Scope)))
	doc.Key("requests").Int(meta.Requests)
	doc.Key("nodes").Int(count(r).nodes)
	doc.Key("gaps")
	doc.Array()
	for _, gap := range meta.Gaps {
		doc.Item().Raw(`{"area": `).Quote(gap.Area).Raw(`, "detail": `).Quote(gap.Detail).Raw("}")
	}
	doc.End()
	doc.End()
}

func writeViewport(doc *sdk.JSON, meta *record.Meta) {
	doc.Key("viewport").Raw(`{"w": `).Int(meta.ViewportW).Raw(`, "h": `).Int(meta.ViewportH).
		Raw(`, "dpr": `).Float(meta.PixelRatio).Raw("}")
}

type counts struct{ nodes, shadowRoots, frames, crossOriginFrames int }

// count counts what is in scope.
func count(r *record.Record) (c counts) {
	nodes := r.Tree.Nodes
	for i := r.Meta.Scope; i < int(nodes[r.Meta.Scope].End); i++ {
		switch node := &nodes[i]; {
		case node.Number != record.None:
			c.nodes++
		case node.Kind == record.ShadowRoot:
			c.shadowRoots++
		case node.Kind == record.Document:
			c.frames++
			if node.Is(record.CrossOrigin) {
				c.crossOriginFrames++
			}
		}
	}
	return c
}
