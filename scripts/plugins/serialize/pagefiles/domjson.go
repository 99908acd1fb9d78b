// Package pagefiles renders the files of a bundle that describe the page and the capture itself.
package pagefiles

import (
	"strings"

	"github.com/sitehand/sitehand/scripts/plugins/record"
	"github.com/sitehand/sitehand/scripts/plugins/sdk"
)

const (
	maxAttrChars = 200
	shortClasses = 4
)

// WriteDOMJSON writes dom.json, one node a line.
func WriteDOMJSON(f *sdk.File, r *record.Record) {
	meta, doc := &r.Meta, f.Object()
	doc.Key("url").Quote(meta.URL)
	doc.Key("title").Quote(meta.Title)
	writeViewport(doc, meta)
	doc.Key("scroll").Raw(`{"x": `).Int(meta.ScrollX).Raw(`, "y": `).Int(meta.ScrollY).
		Raw(`, "w": `).Int(meta.ScrollW).Raw(`, "h": `).Int(meta.ScrollH).Raw("}")
	doc.Strings("frameworks", meta.Frameworks)
	counts := count(r)
	doc.Key("counts").Raw(`{"shadowRoots": `).Int(counts.shadowRoots).Raw(`, "frames": `).Int(counts.frames).
		Raw(`, "crossOriginFrames": `).Int(counts.crossOriginFrames).Raw("}")

	doc.Key("lists")
	doc.Array()
	for _, list := range r.Ranking.Lists {
		if r.Tree.Nodes[list.First].Number != record.None {
			writeList(doc.Item(), r, list)
		}
	}
	doc.End()

	doc.Key("nodes")
	nodes := nodeWriter{Record: r, f: f, array: doc.Array(), attrKinds: make([]attrKind, r.Tree.Len())}
	nodes.visit(0, place{parent: record.None})
	doc.End()
	doc.End()
}

func writeList(f *sdk.File, r *record.Record, list record.List) {
	f.Raw(`{"first":`).Int(int(r.Tree.Nodes[list.First].Number)).
		Raw(`,"selector":`).Quote(r.Ranking.Prefix(r.Tree, list.First) + r.Ranking.Get(list.Selector)).
		Raw(`,"items":`).Int(int(list.Items)).Raw(`,"fields":[`)
	for n, field := range r.Ranking.FieldsOf(list) {
		comma(f, n).Raw(`{"name":`).Quote(r.Ranking.Get(field.Name)).Raw(`,"selector":`).Quote(r.Ranking.Get(field.Selector)).Raw("}")
	}
	f.Raw("]}")
}

type nodeWriter struct {
	*record.Record
	f         *sdk.File
	array     *sdk.JSON
	attrKinds []attrKind // by the attribute name's Str
	xpath     []byte     // of the node being visited, after those of its hosts
}

// place is what a node inherits from the nodes above it.
type place struct {
	parent     int32 // the number of the nearest numbered ancestor
	depth      int
	prefix     string // the `>>>` chain to its root
	xpathStart int
}

func (w *nodeWriter) visit(i int32, at place) {
	node, xpathEnd := &w.Tree.Nodes[i], len(w.xpath)
	switch node.Kind {
	case record.Text, record.Comment, record.Fragment:
		return
	case record.Document, record.ShadowRoot:
		at.prefix, at.xpathStart = w.Ranking.Prefix(w.Tree, i), xpathEnd
	case record.Element:
		w.xpath = w.Tree.AppendStep(w.xpath, i)
		if node.Number != record.None {
			w.writeNode(i, at)
			at.parent, at.depth = node.Number, at.depth+1
		}
	}
	for child := i + 1; child < node.End; child = w.Tree.Nodes[child].End {
		w.visit(child, at)
	}
	w.xpath = w.xpath[:xpathEnd]
}

func (w *nodeWriter) writeNode(i int32, at place) {
	tree, node, f := w.Tree, &w.Tree.Nodes[i], w.array.Item()
	var values [attrKinds]string
	for _, attr := range tree.Attrs(i) {
		values[w.kindOf(attr.Name)] = tree.Get(attr.Value)
	}
	name := values[attrLabel]
	for kind := attrAlt; name == "" && kind <= attrTitle; kind++ {
		name = values[kind]
	}
	tag := tree.Tag(i)
	if node.Is(record.Foreign) {
		tag = strings.ToLower(tag)
	}
	f.Raw(`{"i":`).Int(int(node.Number)).Raw(`,"p":`).Int(int(at.parent)).Raw(`,"d":`).Int(at.depth).
		Raw(`,"tag":"`).Escape(tag).Raw(`","id":"`).Escape(values[attrID]).Raw(`","role":"`).Escape(values[attrRole]).
		Raw(`","name":"`).Escape(sdk.Cut(name, maxAttrChars)).Raw(`","text":"`).Escape(tree.Get(node.Text)).Raw(`","cls":[`)
	classes := tree.Classes(i)
	w.writeClasses(classes[:min(len(classes), shortClasses)])
	if len(classes) > shortClasses {
		f.Raw(`],"classes":[`)
		w.writeClasses(classes)
	}
	f.Raw(`],"attrs":{`)
	w.writeAttrs(i)
	f.Raw(`},"rect":{"x":`).Int(int(node.Rect.X)).Raw(`,"y":`).Int(int(node.Rect.Y)).
		Raw(`,"w":`).Int(int(node.Rect.W)).Raw(`,"h":`).Int(int(node.Rect.H)).Raw(`},"vis":`).Bool(node.Is(record.Visible))
	if node.OwnText != 0 {
		f.Raw(`,"ownText":`).Quote(tree.Get(node.OwnText))
	}
	if node.Is(record.Interactive) {
		f.Raw(`,"interactive":true`)
	}
	if node.Is(record.Disabled) {
		f.Raw(`,"disabled":true`)
	}
	if node.Role != 0 || node.Name != 0 {
		f.Raw(`,"aria":{"role":"`).Escape(tree.Get(node.Role)).Raw(`","name":"`).Escape(tree.Get(node.Name)).Raw(`"}`)
	}
	if at.prefix == "" {
		f.Raw(`,"frame":null`)
	} else {
		f.Raw(`,"frame":`).Quote(strings.TrimSuffix(at.prefix, record.Boundary))
	}
	f.Raw(`,"xpath":"`).Escape(sdk.View(w.xpath[at.xpathStart:]))
	w.writeSelectors(i, at.prefix)
}

func (w *nodeWriter) writeClasses(classes []record.Str) {
	for n, class := range classes {
		comma(w.f, n).Quote(w.Tree.Get(class))
	}
}

func (w *nodeWriter) writeAttrs(i int32) {
	n := 0
	for _, attr := range w.Tree.Attrs(i) {
		if w.kindOf(attr.Name) >= attrListed {
			comma(w.f, n).Quote(w.Tree.Get(attr.Name)).Raw(":").Quote(sdk.Cut(w.Tree.Get(attr.Value), maxAttrChars))
			n++
		}
	}
}

func (w *nodeWriter) writeSelectors(i int32, prefix string) {
	ranking, f := w.Ranking, w.f
	best := ranking.Best(i)
	f.Raw(`","sel":{"best":"`).Escape(prefix).Escape(ranking.Get(best.Selector)).Raw(`","unique":`).Bool(best.Matches == 1).
		Raw(`,"score":`).Int(int(best.Score)).Raw(`,"fragile":`).Bool(best.Fragile != 0).
		Raw(`,"reason":`).Quote(ranking.Get(best.Reason))
	if locator := ranking.Nodes[i].Locator; locator != 0 {
		f.Raw(`,"locator":`).Quote(ranking.Get(locator))
	}
	f.Raw(`,"candidates":[`)
	for n, candidate := range ranking.Of(i) {
		comma(f, n).Raw(`{"selector":"`).Escape(prefix).Escape(ranking.Get(candidate.Selector)).
			Raw(`","matches":`).Int(int(candidate.Matches)).Raw(`,"score":`).Int(int(candidate.Score)).
			Raw(`,"evidence":"`).Escape(ranking.Get(candidate.Evidence)).Raw(`"}`)
	}
	f.Raw("]}}")
}

func comma(f *sdk.File, n int) *sdk.File {
	if n > 0 {
		f.Raw(",")
	}
	return f
}

// attrKind says where an attribute goes in a node. Those from attrListed on appear in `attrs`.
type attrKind uint8

const (
	attrUnknown attrKind = iota
	attrLeftOut
	attrID
	attrRole
	attrListed
	attrLabel
	attrAlt
	attrTitle
	attrKinds
)

func (w *nodeWriter) kindOf(name record.Str) attrKind {
	if w.attrKinds[name] == attrUnknown {
		w.attrKinds[name] = classifyAttr(w.Tree.Get(name))
	}
	return w.attrKinds[name]
}

func classifyAttr(name string) attrKind {
	switch name {
	case "id":
		return attrID
	case "role":
		return attrRole
	case "aria-label":
		return attrLabel
	case "alt":
		return attrAlt
	case "title":
		return attrTitle
	case "class", "style", "d", "points", "srcset", "srcdoc": // given elsewhere, or bulky and of no use for finding it
		return attrLeftOut
	}
	return attrListed
}
