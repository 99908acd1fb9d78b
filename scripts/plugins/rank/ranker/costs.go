package ranker

import (
	"strings"

	"github.com/sitehand/sitehand/scripts/plugins/rank/evidence"
)

// A cost is the risk that a redeploy breaks a selector, in thousandths on a log scale, so that the costs of its parts
// add up. The order follows what has been published on real site versions; the durability benchmark set the rest.
const (
	costTestID    = 20
	costID        = 60
	costName      = 85
	costLink      = 110
	costLabel     = 130
	costData      = 170
	costHint      = 180 // title, alt and the like
	costClass     = 200
	costTrait     = 220 // type, role and the like, which many elements share
	costTag       = 230
	costPrompt    = 260 // a placeholder, which is reworded or dropped more often than a label
	costPlainTag  = 300 // div and span
	costRecordKey = 380

	costStem     = 110 // added for matching part of a value
	costVariant  = 200 // added for a look that a redesign may give to another element
	costNumbered = 330 // added for a value with a number in it
	costUtility  = 900

	costAnchor    = 15 // added for each step
	costChild     = 90 // a wrapper breaks it
	costHas       = 110
	costFarReach  = 40 // added to costHas each time the holder doubles beyond a small one
	costNeighbour = 220
	costPosition  = 800

	// slightExposure is the exposure up to which no anchor pays for itself.
	slightExposure = 3

	// fragileCost is the cost from which a single clue makes a selector fragile.
	fragileCost = 500
)

// score is 100/e^cost, by the start of the series, as WebAssembly has no instruction for it.
func score(cost int32) uint32 {
	x := float64(cost) / 1000
	return max(1, uint32(100/(1+x+x*x/2+x*x*x/6)))
}

// kind is the evidence that a selector rests on.
type kind uint8

const (
	byTestID kind = iota
	byID
	byName
	byLink
	byLabel
	byAttribute
	byClass
	byTag
	byContent
	byNeighbour
	byPosition
	kindCount
)

// rule says how to judge an attribute.
type rule struct {
	judge func(string) evidence.Judgement
	kind  kind
	cost  int32
	// exposure is added each time the scope doubles: a vague clue is likely to gain a second match in a large one.
	exposure int32
	tagged   bool // reads better after a tag, as in input[name="q"]
	caseless bool // HTML matches its value in any case
}

var (
	testIDRule = rule{judge: evidence.ID, kind: byTestID, cost: costTestID}
	idRule     = rule{judge: evidence.ID, kind: byID, cost: costID}
	nameRule   = rule{judge: evidence.ID, kind: byName, cost: costName, exposure: 1, tagged: true}
	valueRule  = rule{judge: evidence.Label, kind: byName, cost: costData, exposure: 2, tagged: true}
	linkRule   = rule{judge: evidence.Link, kind: byLink, cost: costLink, exposure: 3, tagged: true}
	sourceRule = rule{judge: evidence.Link, kind: byLink, cost: costHint, exposure: 3, tagged: true}
	labelRule  = rule{judge: evidence.Label, kind: byLabel, cost: costLabel, exposure: 2}
	hintRule   = rule{judge: evidence.Label, kind: byLabel, cost: costHint, exposure: 2}
	promptRule = rule{judge: evidence.Label, kind: byLabel, cost: costPrompt, exposure: 2}
	dataRule   = rule{judge: judgeData, kind: byAttribute, cost: costData, exposure: 3}
	keyRule    = rule{judge: judgeKey, kind: byAttribute, cost: costData, exposure: 2}
	traitRule  = rule{judge: evidence.ID, kind: byAttribute, cost: costTrait, exposure: 15}
	typeRule   = rule{judge: evidence.ID, kind: byAttribute, cost: costTrait, exposure: 15, tagged: true, caseless: true}
	classRule  = rule{judge: evidence.Class, kind: byClass, cost: costClass, exposure: 7}
	noRule     = rule{}
)

func ruleFor(attribute string) *rule {
	switch attribute {
	case "data-testid", "data-test-id", "data-test", "data-qa", "data-cy", "data-e2e", "data-automation-id", "data-test-subj":
		return &testIDRule
	case "id":
		return &idRule
	case "class":
		return &classRule
	case "name", "for", "formcontrolname":
		return &nameRule
	case "value":
		return &valueRule
	case "href", "action", "formaction", "routerlink", "hx-get", "hx-post", "hx-put", "hx-delete":
		return &linkRule
	case "src":
		return &sourceRule
	case "aria-label":
		return &labelRule
	case "title", "alt", "label":
		return &hintRule
	case "placeholder":
		return &promptRule
	case "aria-controls", "aria-labelledby", "itemprop", "slot", "part", "ng-model", "ng-click", "onclick", "property":
		return &dataRule
	case "role", "aria-haspopup", "contenteditable", "autocomplete":
		return &traitRule
	case "type", "rel":
		return &typeRule
	}
	return dataRuleFor(attribute)
}

func dataRuleFor(attribute string) *rule {
	name, isData := strings.CutPrefix(attribute, "data-")
	switch {
	case !isData || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz-") != "" || evidence.IsPassing(name):
		return &noRule
	case strings.HasSuffix(name, "id") || strings.HasSuffix(name, "key") || name == "sku":
		return &keyRule
	}
	return &dataRule
}

// judgeData rejects the flags, measures and payloads that scripts keep in attributes.
func judgeData(value string) evidence.Judgement {
	if len(value) > 64 || value == "true" || value == "false" || strings.Trim(value, "0123456789.-") == "" ||
		strings.Contains(value, `":`) {
		return evidence.Judgement{Verdict: evidence.Empty}
	}
	return evidence.ID(value)
}

// judgeKey takes a hash for a record's key, which lasts as long as the record does.
func judgeKey(value string) evidence.Judgement {
	judgement := evidence.ID(value)
	if judgement.Verdict == evidence.Generated {
		judgement.Verdict = evidence.Numbered
	}
	return judgement
}

// costOf returns the cost of a whole value, or false if no selector may use it.
func (r *rule) costOf(verdict evidence.Verdict) (int32, bool) {
	switch {
	case verdict == evidence.Stable:
		return r.cost, true
	case verdict == evidence.Variant, verdict == evidence.Shortcut:
		return r.cost + costVariant, true
	case verdict == evidence.Numbered && r == &keyRule:
		return costRecordKey, true
	case verdict == evidence.Numbered:
		return r.cost + costNumbered, true
	case verdict == evidence.Utility:
		return costUtility, true
	}
	return 0, false
}

// tagCost returns the cost and exposure of a bare tag.
func tagCost(tag string) (cost, exposure int32) {
	switch tag {
	case "html", "head", "body":
		return 5, 0
	case "main", "title":
		return costData, 0
	case "div", "span":
		return costPlainTag, 30
	case "nav", "header", "footer", "aside", "form", "dialog", "h1", "table", "thead", "tbody", "textarea", "select", "video":
		return costTag, 10
	}
	if strings.Contains(tag, "-") {
		return costData, 7 // a custom element is named like a class, and renamed less often
	}
	return costTag, 25
}
