package ranker

import (
	"strings"

	"github.com/sitehand/sitehand/scripts/plugins/rank/evidence"
	"github.com/sitehand/sitehand/scripts/plugins/record"
)

// test is how a clue is matched.
type test uint8

const (
	isTag test = iota
	isID
	hasClass
	equals
	startsWith
	contains
)

// clue is a simple selector that is worth using.
type clue struct {
	value          string
	attribute      record.Str
	cost, exposure int32
	first, last    int32       // its range of index.postings
	spelled        record.Span // of the ranking's text
	test           test
	kind           kind
	tagged         bool
	verdict        evidence.Verdict // on the whole value
}

// finding is what one attribute with one value yields. Elements share findings, so each value is judged once.
type finding struct {
	attribute record.Str
	form      form
	next      int32 // another finding with the same value, or 0
	clue      int32 // or 0
	verdict   evidence.Verdict
	searched  bool
	stems     record.Span // of catalogue.found, once searched
}

// form tells apart the readings of one value.
type form uint8

const (
	exact    form = iota
	folded        // matched in any case
	wholeSet      // a class attribute, not one class
)

// catalogue turns a tree's names and values into clues.
type catalogue struct {
	*index
	rules    []*rule // by attribute name
	tags     []int32 // clues by tag name
	byValue  []int32 // first finding by value
	findings []finding
	folded   map[foldedKey]int32
	stems    stemSet
	found    []int32
	quirks   bool // of the root in hand
}

type foldedKey struct {
	attribute record.Str
	value     string
}

func newCatalogue(x *index) *catalogue {
	count := x.tree.Len()
	x.clues = make([]clue, 1, len(x.tree.Pairs)+64)
	return &catalogue{
		index: x, rules: make([]*rule, count), tags: make([]int32, count), byValue: make([]int32, count),
		findings: make([]finding, 1, len(x.tree.Pairs)+64), folded: map[foldedKey]int32{},
	}
}

// markElements takes two passes, since a stem found late on the page may also be part of an earlier value.
func (c *catalogue) markElements() {
	c.marks = make([]mark, 0, 2*len(c.tree.Pairs))
	for _, final := range [...]bool{false, true} {

		for e := range int32(len(c.elements)) {
			c.elements[e].marks.Start = uint32(len(c.marks))
			if c.isRoot(e) {
				c.quirks = c.tree.Nodes[c.documentOf(c.elements[e].node)].Is(record.Quirks)
			} else if c.readAttributes(e, final); final {
				c.elements[e].tag.clue = c.tagClue(e)
				c.sortMarks(e)
			}
		}
	}
}

func (x *index) documentOf(node int32) int32 {
	for node = x.tree.Nodes[node].Root; x.tree.Nodes[node].Kind != record.Document; {
		node = x.tree.Nodes[x.tree.Nodes[node].Parent].Root
	}
	return node
}

func (c *catalogue) readAttributes(e int32, final bool) {
	node := c.elements[e].node
	for _, attr := range c.tree.Attrs(node) {
		rule := c.rules[attr.Name]
		if rule == nil {
			rule = ruleFor(c.tree.Get(attr.Name))
			c.rules[attr.Name] = rule
		}
		if rule == &noRule || attr.Value == 0 {
			continue
		}
		reading := exact
		if rule.caseless || c.quirks && (rule == &idRule || rule == &classRule) {
			reading = folded
		}
		if rule == &classRule {
			for _, name := range c.tree.Classes(node) {
				if f := c.find(attr.Name, name, reading, rule); final {
					c.markValue(e, f, rule)
				}
			}
			reading = wholeSet
		}
		if f := c.find(attr.Name, attr.Value, reading, rule); final {
			c.markValue(e, f, rule)
			c.markStems(e, f, attr.Value)
		}
	}
}

func (c *catalogue) find(attribute, value record.Str, reading form, rule *rule) *finding {
	for i := c.byValue[value]; i != 0; i = c.findings[i].next {
		if f := &c.findings[i]; f.attribute == attribute && f.form == reading {
			return f
		}
	}
	f := finding{attribute: attribute, form: reading, next: c.byValue[value]}
	if reading != wholeSet {
		c.judge(&f, c.tree.Get(value), rule)
	}
	c.byValue[value] = int32(len(c.findings))
	c.findings = append(c.findings, f)
	return &c.findings[len(c.findings)-1]
}

func (c *catalogue) judge(f *finding, value string, rule *rule) {
	key, judged := foldedKey{f.attribute, ""}, value
	if f.form == folded {
		key.value = lowerASCII(value)
		if rule.caseless {
			value, judged = key.value, key.value
		}
	}
	judgement := rule.judge(judged)
	f.verdict = judgement.Verdict
	whole := clue{value: value, attribute: f.attribute, test: equals, kind: rule.kind, exposure: rule.exposure, tagged: rule.tagged, verdict: f.verdict}
	if judgement.Stem != "" && !rule.caseless {
		c.addStem(whole, judgement.Stem, rule)
	}
	switch rule {
	case &idRule:
		whole.test = isID
	case &classRule:
		whole.test = hasClass
	}
	cost, usable := rule.costOf(judgement.Verdict)
	if f.form != folded {
		if whole.cost = cost; usable {
			f.clue = c.add(whole)
		}
		if usable && rule == &labelRule {
			c.labels[value] = f.clue
		}
		return
	}
	// Spellings that differ in case share a clue, which must count them all, however each is judged.
	if f.clue = c.folded[key]; f.clue == 0 {
		whole.cost = unusable
		f.clue = c.add(whole)
		c.folded[key] = f.clue
	}
	if known := &c.clues[f.clue]; usable && known.cost == unusable {
		known.value, known.cost, known.verdict = value, cost, f.verdict
	}
}

// unusable is the cost of a clue that is indexed only so that counts are right.
const unusable = 1 << 20

func (x *index) add(found clue) int32 {
	x.clues = append(x.clues, found)
	return int32(len(x.clues) - 1)
}

func (c *catalogue) addStem(whole clue, stem string, rule *rule) {
	part := whole
	part.value, part.cost, part.test = stem, rule.cost+costStem, contains
	part.exposure += 4
	if rule != &classRule && strings.HasPrefix(whole.value, stem) {
		part.test = startsWith
	}
	if slot := c.stems.slot(part.attribute, stem, part.test); slot != nil && *slot == 0 {
		*slot = c.add(part)
	}
}

func (c *catalogue) markValue(e int32, f *finding, rule *rule) {
	el := &c.elements[e]
	el.doubt = max(el.doubt, doubtOf(rule, f.verdict))
	// Only HTML elements match in any case, and a count that is too high is safe, so foreign ones need no exception.
	if f.clue != 0 {
		c.mark(e, f.clue)
	}
}

func (c *catalogue) markStems(e int32, f *finding, value record.Str) {
	if !f.searched {
		start := len(c.found)
		c.found = c.stems.appendMatches(c.found, f.attribute, c.tree.Get(value))
		f.searched, f.stems = true, record.Span{Start: uint32(start), Count: uint32(len(c.found) - start)}
	}
	for _, stem := range c.found[f.stems.Start : f.stems.Start+f.stems.Count] {
		c.mark(e, stem)
	}
}

func (c *catalogue) mark(e, found int32) {
	// A stem can occur twice in a value, and a class in two cases. Nothing else repeats.
	if cl := &c.clues[found]; (cl.test == contains || cl.test == hasClass && c.quirks) && c.carries(e, found) {
		return
	}
	c.marks = append(c.marks, mark{clue: found})
	c.elements[e].marks.Count++
}

// sortMarks brings the cheapest marks that the element may use to the front.
func (c *catalogue) sortMarks(e int32) {
	const maxUsable = 6
	el, marks := &c.elements[e], c.marksOf(e)
	for ; el.usable < maxUsable; el.usable++ {
		rest, best, bestCost := marks[el.usable:], none, int32(unusable)
		for i, m := range rest {
			if cl := &c.clues[m.clue]; cl.cost < bestCost && c.mayUse(e, cl) {
				best, bestCost = i, cl.cost
			}
		}
		if best == none {
			return
		}
		chosen := rest[best]
		copy(rest[1:], rest[:best])
		rest[0] = chosen
	}
}

// mayUse rules out a value that is what someone typed, a class that its place shows to be a hash,
// and a case rule that holds for HTML alone.
func (c *catalogue) mayUse(e int32, cl *clue) bool {
	switch rule := c.rules[cl.attribute]; {
	case cl.test == hasClass:
		return len(cl.value) > 7 || !c.followsComponentID(e, cl.value)
	case rule.caseless:
		return !c.node(e).Is(record.Foreign)
	case rule != &valueRule:
		return true
	}
	node := c.elements[e].node
	switch c.tree.Tag(node) {
	case "option", "button":
		return true
	case "input":
		inputType, _ := c.tree.Attr(node, "type")
		return inputType == "radio" || inputType == "checkbox" || inputType == "submit" || inputType == "button"
	}
	return false
}

func (c *catalogue) followsComponentID(e int32, class string) bool {
	owed := 0
	for _, other := range c.tree.Classes(c.elements[e].node) {
		switch name := c.tree.Get(other); {
		case name == class:
			return owed > 0
		case evidence.IsComponentID(name):
			owed++
		case owed > 0:
			owed--
		}
	}
	return false
}

// tagClue returns the clue of an element's tag. Browsers match tags in any case, except that
// no selector matches an HTML element that a script gave capitals.
func (c *catalogue) tagClue(e int32) int32 {
	node := c.node(e)
	if known := c.tags[node.Tag]; known != 0 {
		return known
	}
	tag := c.tree.Get(node.Tag)
	key := foldedKey{value: lowerASCII(tag)}
	if key.value != tag && !node.Is(record.Foreign) || strings.ContainsRune(tag, '\uFFFD') {
		return 0
	}
	found := c.folded[key]
	if found == 0 {
		cost, exposure := tagCost(tag)
		found = c.add(clue{value: tag, test: isTag, kind: byTag, cost: cost, exposure: exposure})
		c.folded[key] = found
	}
	if key.value == tag {
		c.tags[node.Tag] = found
	}
	return found
}

// lowerASCII folds case as CSS does. It allocates only for text with capitals.
func lowerASCII(text string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, text)
}
