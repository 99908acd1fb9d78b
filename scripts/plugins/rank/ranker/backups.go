package ranker

import (
	"strings"

	"github.com/sitehand/sitehand/scripts/plugins/rank/evidence"
	"github.com/sitehand/sitehand/scripts/plugins/record"
)

// A control's best selector may give a clue a backup, as in :is([title="Undo"], .tool-undo), and then outlives the
// loss of either. The backup names the same thing and singles the element out by itself, so it adds little risk of
// a wrong match.

// maxBackupBytes keeps a selector readable.
const maxBackupBytes = 48

// addBacked adds the best selector of a control. Its own test hook, id or form name stays plain.
func (r *ranker) addBacked(e int32) {
	p := r.choices[e].plan
	if p.kind > byName {
		p.backup = r.backupFor(e, &p)
	}
	r.addCandidate(e, &p, r.spellOn(e, &p))
}

// backedText returns the selector of an anchor, with a backup at each step that has one.
func (r *ranker) backedText(e int32) record.Str {
	chosen := &r.choices[e]
	if chosen.backed == 0 && !r.isRoot(e) {
		p := chosen.plan
		p.backup = r.backupFor(e, &p)
		chosen.backed = r.spellOn(e, &p)
	}
	return chosen.backed
}

// spellOn spells the best plan of e on the backed selector of its anchor.
func (r *ranker) spellOn(e int32, p *plan) record.Str {
	if anchor := r.backedText(p.anchor); p.backup != 0 || anchor != r.choices[p.anchor].text {
		return r.spell(e, p, anchor)
	}
	return r.bestText(e)
}

// backupFor returns a clue that can stand in for the first of a plan, or 0.
func (r *ranker) backupFor(e int32, p *plan) int32 {
	lead := &r.clues[p.own.first]
	if p.kind == byTestID || p.kind == byLink || p.kind >= byTag || lead.verdict > evidence.Shortcut {
		return 0
	}
	for _, m := range r.usableMarks(e) {
		other := compound{tag: p.own.tag, first: m.clue, second: p.own.second}
		if m.clue == p.own.second || !standsFor(&r.clues[m.clue], lead) {
			continue
		}
		if p.join == childOf && r.aloneAmongSiblings(e, other) || r.covers(r.gapAround(m, other, e, e+1), p.anchor) {
			return m.clue
		}
	}
	return r.titleAsLabel(e, p)
}

// standsFor reports whether a clue is other evidence for what lead says.
func standsFor(cl, lead *clue) bool {
	trusted := cl.verdict == evidence.Stable && cl.cost <= costClass || cl.verdict == evidence.Shortcut
	switch {
	case !trusted, cl.attribute == lead.attribute, cl.kind == byLink, len(cl.value) > maxBackupBytes:
		return false
	case lead.kind == byClass && cl.kind == byLabel:
		return evidence.EchoesLabel(cl.value, lead.value)
	case lead.kind == byID && cl.kind == byClass && evidence.IsOneWord(lead.value):
		return false
	case lead.kind != byLabel:
		return evidence.EchoesName(lead.value, cl.value)
	case cl.kind == byLabel: // one text in two labels is reworded in both
		return cl.value != lead.value && evidence.EchoesLabel(lead.value, cl.value)
	}
	return evidence.EchoesLabel(lead.value, cl.value)
}

// titleAsLabel returns the aria-label that would take the place of a title which names e, or 0.
// Sites move such names there when they make their own tooltips, or mend their accessibility.
func (r *ranker) titleAsLabel(e int32, p *plan) int32 {
	title, name := &r.clues[p.own.first], r.tree.Get(r.node(e).Name)
	if r.tree.Get(title.attribute) != "title" || title.test != equals || !strings.HasPrefix(name, title.value) || len(title.value) > maxBackupBytes {
		return 0
	}
	label := r.labelClue(title.value)
	other := compound{tag: p.own.tag, first: label, second: p.own.second}
	for n, rival := range r.carriers(label, p.anchor+1, r.elements[p.anchor].end) {
		if n == lookAround || rival != e && r.matches(rival, other) {
			return 0
		}
	}
	return label
}

// labelClue returns the clue of an aria-label, which no element need have.
func (x *index) labelClue(text string) int32 {
	if x.labels[text] == 0 {
		x.labels[text] = x.add(clue{value: text, test: equals, kind: byLabel})
	}
	return x.labels[text]
}
