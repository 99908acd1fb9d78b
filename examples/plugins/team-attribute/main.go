// Command team-attribute is a rank module for a design system that names its components in data-ui, and gives
// each repeated one a data-key. sitehand cannot know that the team keeps these stable; this module tells it.
package main

//go:generate go run github.com/sitehand/sitehand/scripts/plugins/sdk/compile

import (
	"github.com/sitehand/sitehand/scripts/plugins/record"
	"github.com/sitehand/sitehand/scripts/plugins/sdk"
)

const (
	nameAttribute = "data-ui"
	keyAttribute  = "data-key"
)

func init() { sdk.Propose(propose) }

func main() {}

// propose offers a component alone and within its owner. The host counts the matches, and puts unique ones first.
func propose(r *record.Record, element int32) []sdk.Proposal {
	own := component(r.Tree, element)
	if own == "" {
		return nil
	}
	proposals := []sdk.Proposal{{Selector: own, Score: 100, Evidence: "component", Reason: "its name in the design system"}}
	// A selector sees one root, so the search for an owner ends there.
	for above := r.Tree.Nodes[element].Parent; above != r.Tree.Nodes[element].Root; above = r.Tree.Nodes[above].Parent {
		if owner := component(r.Tree, above); owner != "" {
			return append(proposals, sdk.Proposal{Selector: owner + " " + own, Score: 99, Evidence: "component", Reason: "its name, within its owner"})
		}
	}
	return proposals
}

// component is empty for an element that is none.
func component(tree *record.Tree, element int32) string {
	name, named := tree.Attr(element, nameAttribute)
	if !named {
		return ""
	}
	selector := sdk.AttributeSelector(nameAttribute, name)
	if key, keyed := tree.Attr(element, keyAttribute); keyed {
		selector += sdk.AttributeSelector(keyAttribute, key)
	}
	return selector
}
