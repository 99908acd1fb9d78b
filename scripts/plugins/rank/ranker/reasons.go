package ranker

import (
	"github.com/sitehand/sitehand/scripts/plugins/rank/evidence"
	"github.com/sitehand/sitehand/scripts/plugins/record"
)

var kinds = [kindCount]struct{ word, phrase string }{
	byTestID:    {"testid", "test hook"},
	byID:        {"id", "id"},
	byName:      {"name", "form name"},
	byLink:      {"link", "link target"},
	byLabel:     {"label", "accessibility label"},
	byAttribute: {"attribute", "attribute"},
	byClass:     {"class", "class name"},
	byTag:       {"tag", "only element with its tag"},
	byContent:   {"content", "known by what it contains"},
	byNeighbour: {"neighbour", "known by the element beside it"},
	byPosition:  {"position", "position among its siblings"},
}

// doubt is evidence that an element has but that was passed over. The highest one is worth a mention.
type doubt uint8

const (
	noDoubt doubt = iota
	stateClass
	hashedClass
	privateValue
	generatedID
	doubtCount
)

var doubts = [doubtCount]string{
	stateClass:   "; a state class was passed over",
	hashedClass:  "; a hashed class was passed over",
	privateValue: "; a value with user data was passed over",
	generatedID:  "; a generated id was passed over",
}

func doubtOf(r *rule, verdict evidence.Verdict) doubt {
	switch {
	case verdict == evidence.State:
		return stateClass
	case verdict == evidence.Private:
		return privateValue
	case verdict == evidence.Generated && r == &classRule:
		return hashedClass
	case verdict == evidence.Generated && r.kind <= byID:
		return generatedID
	}
	return noDoubt
}

var (
	qualifiers = [...]string{"", ", by its stable part", " that holds a number", " that only sets looks", ", with a backup"}
	anchorings = [...]string{"", ", under a stable ancestor", ", from a fragile anchor"}
)

// reasonCount has room for each mix of phrases, and one more for a shared clue.
const reasonCount = int(kindCount)*len(qualifiers)*len(anchorings)*int(doubtCount) + 1

func (r *ranker) reason(e int32, p *plan) record.Str {
	qualifier, anchoring, passedOver := 0, 0, r.elements[e].doubt
	if lead := r.lead(p.own); p.kind < byTag {
		switch {
		case p.backup != 0:
			qualifier = 4
		case lead.test >= startsWith:
			qualifier, passedOver = 1, noDoubt
		case lead.verdict == evidence.Numbered:
			qualifier = 2
		case lead.verdict == evidence.Utility || lead.verdict == evidence.Variant:
			qualifier = 3
		}
	}
	if r.choices[p.anchor].fragile || p.detour {
		anchoring = 2
	} else if !r.isRoot(p.anchor) && p.join != after {
		anchoring = 1
	}
	if p.kind <= byID {
		passedOver = noDoubt
	}
	known := &r.reasons[((int(p.kind)*len(qualifiers)+qualifier)*len(anchorings)+anchoring)*int(doubtCount)+int(passedOver)]
	if *known == 0 {
		*known = r.out.Add(kinds[p.kind].phrase + qualifiers[qualifier] + anchorings[anchoring] + doubts[passedOver])
	}
	return *known
}

func (r *ranker) sharedReason() record.Str {
	known := &r.reasons[reasonCount-1]
	if *known == 0 {
		*known = r.out.Add("matches its look-alikes too")
	}
	return *known
}

func (r *ranker) word(k kind) record.Str {
	if r.words[k] == 0 {
		r.words[k] = r.out.Add(kinds[k].word)
	}
	return r.words[k]
}
