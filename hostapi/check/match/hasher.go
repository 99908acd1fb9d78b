package match

import (
	"hash"
	"hash/fnv"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/sitehand/sitehand/scripts/plugins/rank/evidence"
	"github.com/sitehand/sitehand/scripts/plugins/record"
	"github.com/sitehand/sitehand/scripts/plugins/sdk"
)

// hasher gives equal hashes for both pages, and in every run: their order picks among an element's many classes.
type hasher struct {
	sum     hash.Hash64
	buffer  []byte
	classes map[string]uint64
	origins []string // of the pages, if they differ
}

func newHasher(old, live *record.Tree) *hasher {
	h := &hasher{sum: fnv.New64a(), classes: map[string]uint64{}}
	if a, b := originOf(old), originOf(live); a != b && a != "" && b != "" {
		h.origins = []string{a, b}
	}
	return h
}

func originOf(tree *record.Tree) string {
	address, err := url.Parse(tree.Get(tree.Nodes[0].Text))
	if err != nil || address.Host == "" {
		return ""
	}
	return address.Scheme + "://" + address.Host + "/"
}

// local makes the site's own addresses relative, so that they are the same on a staging server.
func (h *hasher) local(text string) string {
	for _, origin := range h.origins {
		text = strings.ReplaceAll(text, origin, "/")
	}
	return text
}

func (h *hasher) text(text string) uint64 {
	if text == "" {
		return 0
	}
	h.buffer = append(h.buffer[:0], sdk.Cut(text, maxValueChars)...)
	h.sum.Reset()
	_, _ = h.sum.Write(h.buffer) // a hash never fails
	return mix(h.sum.Sum64())
}

func mix(values ...uint64) uint64 {
	sum := uint64(len(values))
	for _, value := range values {
		sum = (sum ^ value) * 0x9E3779B97F4A7C15
		sum ^= sum >> 29
	}
	return sum
}

// mixAll hashes a set, and gives zero for an empty one.
func mixAll(set []uint64) uint64 {
	if len(set) == 0 {
		return 0
	}
	return mix(set...)
}

// lasting returns the part of a value that a redeploy leaves alone.
func lasting(value string, judgement evidence.Judgement) string {
	switch judgement.Verdict {
	case evidence.Generated:
		return judgement.Stem
	case evidence.State:
		return ""
	}
	return value
}

func (h *hasher) class(name string) uint64 {
	sum, known := h.classes[name]
	if !known {
		sum = h.text(lasting(name, evidence.Class(name)))
		h.classes[name] = sum
	}
	return sum
}

func (h *hasher) classesOf(tree *record.Tree, i int32) (hashes []uint64) {
	for _, name := range tree.Classes(i) {
		if sum := h.class(tree.Get(name)); sum != 0 {
			hashes = append(hashes, sum)
		}
	}
	return asSet(hashes)
}

// picture is what tells apart the controls that show no text.
type picture struct {
	medium uint64   // an SVG, an image, or else a font or a background; and whether it is named
	parts  []uint64 // the names of what is inside, or else its classes
}

func (h *hasher) picture(tree *record.Tree, i int32) (p picture) {
	var names []uint64
	for inside, looks := i+1, 0; inside < tree.Nodes[i].End && looks < maxLooks; inside++ {
		if tree.Nodes[inside].Kind != record.Element {
			continue
		}
		looks++
		p.parts = append(p.parts, h.classesOf(tree, inside)...)
		if tag := tree.Tag(inside); tag == "svg" || tag == "img" {
			p.medium = h.text(tag)
		}
		for _, attr := range tree.Attrs(inside) {
			switch tree.Get(attr.Name) {
			case "data-icon", "icon", "href", "xlink:href":
				names = append(names, h.text(h.local(tree.Get(attr.Value))))
			}
		}
	}
	if names != nil {
		p.medium, p.parts = mix(p.medium), names
	}
	p.parts = asSet(p.parts)
	return p
}

func (h *hasher) appendWords(words []uint64, text string) []uint64 {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if len(words) == maxWords {
			break
		}
		sum := h.text(strings.TrimSuffix(strings.ToLower(word), "s")) &^ isNumber // a plural is the same word
		if strings.ContainsFunc(word, unicode.IsDigit) {
			sum |= isNumber
		}
		words = append(words, sum)
	}
	return words
}

func asSet(hashes []uint64) []uint64 {
	slices.Sort(hashes)
	return slices.Compact(hashes)
}
