package capture

import (
	"github.com/sitehand/sitehand/hostapi/redact"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/scripts/plugins/record"
)

// stitcher joins the documents of a page into one redacted tree.
type stitcher struct {
	*record.Builder
	redactor   *redact.Redactor
	byFrameID  map[string]*document
	styleNames []record.Str
	unread     []unreadFrame
}

type unreadFrame struct {
	owner int32
	cause string
}

func stitch(documents []*document, redactor *redact.Redactor) (*record.Tree, []unreadFrame) {
	const cellsPerNode = 8
	s := stitcher{
		Builder:   record.NewBuilder(len(documents[0].Cells) / cellsPerNode),
		redactor:  redactor,
		byFrameID: map[string]*document{},
	}
	for _, d := range documents {
		s.byFrameID[string(d.frame.ID)] = d
	}
	for _, name := range StyleNames() {
		s.styleNames = append(s.styleNames, s.Intern(name))
	}
	s.add(documents[0], record.Node{})
	return s.Finish(), s.unread
}

// add appends a document. Its root starts as top.
func (s *stitcher) add(d *document, top record.Node) {
	top.Text = s.Intern(s.redactor.URL(d.URL))
	top.Rect.W, top.Rect.H = int32(d.Viewport[0]), int32(d.Viewport[1])
	text := newTranslator(s, d)
	var attrs, styles []record.Pair
	var textArea *redact.Element // while its text follows
	frames := d.Frames
	for c := range d.each {
		node := record.Node{Kind: c.kind, Flags: c.flags, Rect: c.rect}
		switch c.kind {
		case end:
			s.Close()
			textArea = nil
		case record.Text, record.Comment:
			if node.Text = text.redacted(c.text); textArea != nil {
				node.Text = s.Intern(s.redactor.Value(*textArea, d.Strings[c.text]))
			}
			s.Open(node, nil, nil)
			s.Close()
		case record.Element:
			place, _ := text.of(c)
			if place.Tag == "textarea" {
				textArea = new(place)
			}
			node.Tag, node.Role, node.Name = text.verbatim(c.tag), text.verbatim(c.role), text.redacted(c.name)
			attrs, styles = attrs[:0], styles[:0]
			for i := 0; i < len(c.attrs); i += 2 {
				attrs = append(attrs, record.Pair{Name: text.verbatim(c.attrs[i]), Value: text.attribute(place, c.attrs[i], c.attrs[i+1])})
			}
			for i, value := range c.styles {
				styles = append(styles, record.Pair{Name: s.styleNames[i], Value: text.redacted(value)})
			}
			d.nodes = append(d.nodes, s.Open(node, attrs, styles))
			if len(frames) > 0 && frames[0].Element == c.element {
				s.addFrame(d, frames[0])
				frames = frames[1:]
			}
		case record.Document:
			top.Kind, top.Flags = c.kind, top.Flags|c.flags
			s.Open(top, nil, nil)
		default:
			s.Open(node, nil, nil)
		}
	}
}

func (s *stitcher) addFrame(parent *document, owner frameOwner) {
	child := s.byFrameID[owner.ID]
	delete(s.byFrameID, owner.ID)
	miss := func(cause string) { s.unread = append(s.unread, unreadFrame{parent.nodes[owner.Element], cause}) }
	switch {
	case child == nil:
		miss("it has no document yet, or the browser does not share it.")
	case child.err != nil:
		miss(s.redactor.Text(fault.From(child.err).Message))
	case owner.Remote && child.URL == "about:blank":
		miss("it has not loaded yet. Scroll to it or wait, and capture again.")
	default:
		top := record.Node{Rect: record.Rect{X: owner.Corner[0], Y: owner.Corner[1]}}
		if child.Origin != parent.Origin || child.Origin == "null" {
			top.Flags = record.CrossOrigin
		}
		s.add(child, top)
	}
}

// translator turns a document's strings into the tree's, redacting each as seldom as it can.
type translator struct {
	*places
	tree                         *stitcher
	asName, asText, asAttributes []record.Str
}

func newTranslator(tree *stitcher, d *document) *translator {
	n := len(d.Strings)
	return &translator{d.newPlaces(), tree, make([]record.Str, n), make([]record.Str, n), make([]record.Str, n)}
}

func (t *translator) verbatim(id int32) record.Str {
	if id != 0 && t.asName[id] == 0 {
		t.asName[id] = t.tree.Intern(t.Strings[id])
	}
	return t.asName[id]
}

func (t *translator) redacted(id int32) record.Str {
	switch {
	case id == 0 || t.asText[id] != 0:
	case int(id) < len(t.redactedAhead):
		t.asText[id] = t.tree.Intern(t.redactedAhead[id]())
	default:
		t.asText[id] = t.tree.Intern(t.tree.redactor.Text(t.Strings[id]))
	}
	return t.asText[id]
}

func (t *translator) attribute(place redact.Element, name, value int32) record.Str {
	if t.isNew(name, value) {
		t.asAttributes[value] = t.tree.Intern(t.tree.redactor.Attribute(place, t.Strings[name], t.Strings[value]))
	}
	return t.asAttributes[value]
}
