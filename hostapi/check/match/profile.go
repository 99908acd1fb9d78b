package match

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/sitehand/sitehand/scripts/plugins/rank/evidence"
	"github.com/sitehand/sitehand/scripts/plugins/record"
	"github.com/sitehand/sitehand/scripts/plugins/sdk"
)

const (
	// maxValueChars is how much of a value a bundle keeps, and so how much of the live one may be compared.
	maxValueChars = 200
	maxWords      = 32
	maxLooks      = 8 // elements inside a control
	// isNumber is the bit that is set in the hash of a word with a digit.
	isNumber = 1
)

// property is one respect in which elements are compared.
type property uint8

const (
	testHook property = iota
	stableID
	numberedID
	fieldName
	target
	label // the accessible name, or else the text
	wording
	icon // the picture in a control
	hint // a tooltip or placeholder
	tag
	role
	inputType
	classes
	attributes
	propertyCount
)

// profile is what an element is like, as hashes. A property that it lacks is zero.
type profile struct {
	values  [propertyCount]uint64
	words   []uint64 // of the label
	terms   []uint64 // of a control: the words of its label and of the attributes that name it
	classes []uint64
	attrs   []uint64
	data    []uint64 // those of attrs that a script may know it by
	shape   uint64   // tag, role and classes: what look-alikes share
	content uint64   // the whole subtree, but for numbered ids and keys
	exact   uint64   // the whole subtree
	keys    []uint64
	numbers []uint64 // keys that may only be places in a sequence
	picture picture
	control bool
}

// Label returns what an element says: its accessible name, or else its own text.
func Label(tree *record.Tree, i int32) string {
	return tree.Get(cmp.Or(tree.Nodes[i].Name, textOf(tree, i)))
}

// textOf returns an element's own text. That of a control may sit in a wrapper inside it.
func textOf(tree *record.Tree, i int32) record.Str {
	end := i + 1
	if tree.Nodes[i].Is(record.Interactive) && tree.Tag(i) != "select" { // its options are data
		end = tree.Nodes[i].End
	}
	for looks := 0; i < end && looks < maxLooks; i++ {
		if node := &tree.Nodes[i]; node.Kind == record.Element {
			if looks++; node.Text != 0 || node.OwnText != 0 {
				return cmp.Or(node.Text, node.OwnText)
			}
		}
	}
	return 0
}

func (h *hasher) profile(tree *record.Tree, i int32) profile {
	p := profile{control: tree.Nodes[i].Is(record.Interactive)}
	// The glyph of an icon font is no label: the control may well gain a real one.
	text := strings.TrimFunc(h.local(Label(tree, i)), func(r rune) bool { return r == ' ' || unicode.Is(unicode.Co, r) })
	p.values[label], p.words = h.text(text), asSet(h.appendWords(nil, text))
	p.values[tag], p.values[role] = h.text(strings.ToLower(tree.Tag(i))), h.text(tree.Get(tree.Nodes[i].Role))
	if p.values[wording] = h.text(h.local(tree.Get(textOf(tree, i)))); p.values[role] == 0 && p.control {
		p.values[role] = h.text("control")
	}
	if p.classes = h.classesOf(tree, i); p.control && p.values[wording] == 0 {
		p.picture = h.picture(tree, i)
		p.values[icon] = mixAll(p.picture.parts)
	}
	for _, attr := range tree.Attrs(i) {
		name, value := tree.Get(attr.Name), h.local(sdk.Cut(tree.Get(attr.Value), maxValueChars))
		if h.addAttribute(&p, name, value); p.control && isNaming(name) {
			p.terms = h.appendWords(p.terms, value)
		}
	}
	if p.control {
		p.terms = asSet(append(p.terms, p.words...))
	}
	p.attrs = asSet(p.attrs)
	p.values[classes], p.values[attributes] = mixAll(p.classes), mixAll(p.attrs)
	p.shape = mix(p.values[tag], p.values[role], p.values[inputType], p.values[classes])

	steady := p.values
	steady[numberedID] = 0
	p.content = mix(steady[:]...)
	p.exact = mix(p.content, mixAll(asSet(p.numbers)))
	p.addKeys(tree.Nodes[i].Is(record.Visible))
	return p
}

func (h *hasher) addAttribute(p *profile, name, value string) {
	if value == "" {
		return
	}
	switch name {
	case "id":
		h.addID(p, stableID, value)
	case "data-testid", "data-test-id", "data-test", "data-qa", "data-cy":
		h.addID(p, testHook, value)
	case "name":
		p.values[fieldName] = h.text(lasting(value, evidence.ID(value)))
	case "type":
		p.values[inputType] = h.text(value)
	case "href", "src", "action":
		if judgement := evidence.Link(value); judgement.Verdict != evidence.Empty {
			p.values[target] = h.text(lasting(value, judgement))
		}
	case "placeholder", "title":
		p.values[hint] ^= h.text(value)
	case "alt", "aria-label", "value", "autocomplete":
		p.attrs = append(p.attrs, mix(h.text(name), h.text(value)))
	default:
		if rest, isData := strings.CutPrefix(name, "data-"); isData && !evidence.IsPassing(rest) || name == "for" || name == "aria-controls" {
			switch hash := mix(h.text(name), h.text(value)); evidence.ID(value).Verdict {
			case evidence.Stable:
				p.attrs, p.data = append(p.attrs, hash), append(p.data, hash)
			case evidence.Numbered, evidence.Generated:
				p.numbers = append(p.numbers, hash)
			}
		}
	}
}

// isNaming reports whether an attribute says what a control is for. A redesign often moves that from one to another.
func isNaming(attribute string) bool {
	rest, isData := strings.CutPrefix(attribute, "data-")
	return isData && !evidence.IsPassing(rest) || attribute == "id" || attribute == "name" || attribute == "title"
}

func (h *hasher) addID(p *profile, as property, value string) {
	judgement := evidence.ID(value)
	if judgement.Verdict == evidence.Numbered {
		p.values[numberedID] = h.text(value)
		p.numbers = append(p.numbers, p.values[numberedID])
	}
	if judgement.Verdict == evidence.Stable {
		p.values[as] = h.text(value)
	} else if judgement.Stem != "" {
		p.attrs = append(p.attrs, h.text(judgement.Stem))
	}
}

// addKeys lists what might single the element out: its properties alone, and those that belong together.
func (p *profile) addKeys(visible bool) {
	const maxSetKeys = 24
	p.keys = make([]uint64, 0, 8+min(len(p.classes), maxSetKeys)+min(len(p.attrs), maxSetKeys))
	for _, single := range [...]property{testHook, stableID, fieldName, target, label, wording, hint, icon, tag} {
		if p.values[single] != 0 {
			p.keys = append(p.keys, mix(uint64(single), p.values[single]))
		}
	}
	p.keys = append(p.keys, p.shape, p.content)
	if name := p.values[label]; name != 0 {
		p.keys = append(p.keys, mix(name, p.values[role], p.values[target]))
	}
	for _, shown := range [...]property{label, icon} {
		if visible && p.values[shown] != 0 { // a hidden copy is no rival of one that shows
			p.keys = append(p.keys, mix(p.values[shown], p.values[role]))
			if p.control {
				p.keys = append(p.keys, mix(p.values[shown]))
			}
		}
	}
	for _, part := range p.picture.parts[:min(len(p.picture.parts), maxSetKeys)] {
		p.keys = append(p.keys, mix(uint64(icon), part))
	}
	p.keys = append(p.keys, p.classes[:min(len(p.classes), maxSetKeys)]...)
	p.keys = append(p.keys, p.attrs[:min(len(p.attrs), maxSetKeys)]...)
}
