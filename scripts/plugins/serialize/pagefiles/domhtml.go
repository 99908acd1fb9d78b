package pagefiles

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/sitehand/sitehand/scripts/plugins/record"
	"github.com/sitehand/sitehand/scripts/plugins/sdk"
)

const (
	maxHTMLChars = 2_000_000
	// A head that is larger would leave too little room for the body.
	maxHeadBytes = maxHTMLChars / 4
)

// inertHead comes before any of the page's markup, so that opening the file runs nothing and loads nothing.
const inertHead = `<!doctype html><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" ` +
	`content="default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'none'">` + "\n"

// WriteDOMHTML writes dom.html, and adds a gap to the record if it had to cut it.
// Shadow roots become declarative templates, and a frame's document its srcdoc.
func WriteDOMHTML(f *sdk.File, r *record.Record) {
	w := htmlWriter{Tree: r.Tree, f: f.Raw(inertHead), pending: make([]byte, 0, min(len(r.Tree.Data)+32*len(r.Tree.Nodes), maxHTMLChars))}
	scope := int32(r.Meta.Scope)
	if r.Tree.Tag(scope) == "body" && r.Tree.Host(scope) == record.None && bytesBefore(r.Tree, scope) <= maxHeadBytes {
		scope = 0 // the head has the styles and metadata that explain the body
	}
	w.node(scope)
	if w.chars == 0 { // Fewer bytes than the limit need not be counted, which is slow.
		f.Raw(sdk.View(w.pending))
	} else {
		w.flush()
	}
	if w.chars > maxHTMLChars {
		f.Raw("\n… truncated (").Int(w.chars).Raw(" chars)")
		r.Meta.Gaps = append(r.Meta.Gaps, record.Gap{Area: "dom", Detail: "dom.html is cut at " + strconv.Itoa(maxHTMLChars) +
			" of " + strconv.Itoa(w.chars) + " characters. Capture a part of the page with `selector`."})
	}
	f.Raw("\n")
}

func bytesBefore(tree *record.Tree, node int32) (size int) {
	for i := range node {
		size += len(tree.Get(tree.Nodes[i].Text))
		for _, attr := range tree.Attrs(i) {
			size += len(tree.Get(attr.Value))
		}
	}
	return size
}

type htmlWriter struct {
	*record.Tree
	f       *sdk.File
	pending []byte
	chars   int // before pending
	frames  int // how many srcdoc attributes are open
}

func (w *htmlWriter) node(i int32) {
	node := &w.Nodes[i]
	switch node.Kind {
	case record.Element:
		w.element(i)
	case record.Text:
		w.text(w.Get(node.Text), node.Parent)
	case record.Comment:
		w.comment(w.Get(node.Text))
	case record.ShadowRoot:
		if node.Is(record.Closed) {
			w.raw(`<template shadowrootmode="closed">`)
		} else {
			w.raw(`<template shadowrootmode="open">`)
		}
		w.children(i)
		w.raw("</template>")
	case record.Document, record.Fragment:
		w.children(i)
	}
}

func (w *htmlWriter) children(i int32) {
	for child := i + 1; child < w.Nodes[i].End; child = w.Nodes[child].End {
		if w.Nodes[child].Kind != record.Document {
			w.node(child)
		}
	}
}

func (w *htmlWriter) element(i int32) {
	tag, node := w.Tag(i), &w.Nodes[i]
	framed := node.End > i+1 && w.Nodes[i+1].Kind == record.Document
	w.raw("<")
	w.raw(tag)
	for _, attr := range w.Attrs(i) {
		name, value := w.Get(attr.Name), w.Get(attr.Value)
		if framed && name == "srcdoc" {
			continue
		}
		w.raw(" ")
		if actsDespitePolicy(tag, name, value) {
			w.raw("data-inert-")
		}
		w.raw(name)
		w.raw(`="`)
		w.escaped(value, true)
		w.raw(`"`)
	}
	if framed {
		w.raw(` srcdoc='`)
		w.frames++
		w.children(i + 1)
		w.frames--
		w.raw(`'`)
	}
	w.raw(">")
	if node.Is(record.Foreign) || !isVoid(tag) {
		w.children(i)
		w.raw("</")
		w.raw(tag)
		w.raw(">")
	}
}

// actsDespitePolicy names the attributes that navigate or connect whatever a Content-Security-Policy says.
func actsDespitePolicy(tag, name, value string) bool {
	switch name {
	case "http-equiv", "srcdoc":
		return true
	case "rel":
		value = strings.ToLower(value)
		return tag == "link" && (strings.Contains(value, "pre") || strings.Contains(value, "next"))
	}
	return false
}

func isVoid(tag string) bool {
	switch tag {
	case "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source", "track", "wbr":
		return true
	}
	return false
}

func (w *htmlWriter) text(text string, parent int32) {
	tag := w.Tag(parent)
	if tag != "script" && tag != "style" || w.Nodes[parent].Is(record.Foreign) {
		w.escaped(text, false)
		return
	}
	// Text that a script put there may hold the element's own end tag.
	for {
		before, after, found := strings.Cut(text, "</")
		if w.raw(before); !found {
			return
		}
		if len(after) >= len(tag) && strings.EqualFold(after[:len(tag)], tag) {
			w.raw(`<\/`)
		} else {
			w.raw("</")
		}
		text = after
	}
}

func (w *htmlWriter) comment(text string) {
	w.raw("<!--")
	if strings.HasPrefix(text, ">") || strings.HasPrefix(text, "->") {
		w.raw(" ")
	}
	w.raw(strings.ReplaceAll(strings.ReplaceAll(text, "-->", "--&gt;"), "--!>", "--!&gt;"))
	w.raw("-->")
}

func (w *htmlWriter) escaped(text string, inAttribute bool) {
	start := 0
	for i := range len(text) {
		var entity string
		switch c := text[i]; {
		case c > '>':
			continue
		case c == '&':
			entity = "&amp;"
		case c == '<':
			entity = "&lt;"
		case c == '>':
			entity = "&gt;"
		case c == '"' && inAttribute:
			entity = "&quot;"
		default:
			continue
		}
		w.raw(text[start:i])
		w.raw(entity)
		start = i + 1
	}
	w.raw(text[start:])
}

// raw escapes markup once for each srcdoc around it.
func (w *htmlWriter) raw(markup string) {
	for range w.frames {
		markup = strings.ReplaceAll(strings.ReplaceAll(markup, "&", "&amp;"), "'", "&#39;")
	}
	if w.pending = append(w.pending, markup...); len(w.pending) > maxHTMLChars {
		w.flush()
	}
}

// flush also counts what it cannot write.
func (w *htmlWriter) flush() {
	if room := maxHTMLChars - w.chars; room > 0 {
		w.f.Raw(sdk.Cut(sdk.View(w.pending), room))
	}
	w.chars += utf8.RuneCountInString(sdk.View(w.pending))
	w.pending = w.pending[:0]
}
