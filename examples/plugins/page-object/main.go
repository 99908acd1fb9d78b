// Command page-object is a serialize module that adds page-object.js to a bundle:
// a Playwright page object with a locator for each control that can be seen.
package main

//go:generate go run github.com/sitehand/sitehand/scripts/plugins/sdk/compile

import (
	"cmp"

	"github.com/sitehand/sitehand/scripts/plugins/record"
	"github.com/sitehand/sitehand/scripts/plugins/sdk"
)

func init() { sdk.Serialize(serialize) }

func main() {}

func serialize(r *record.Record, bundle *sdk.Bundle) error {
	file, names := bundle.Create("page-object.js"), sdk.Names{"page": 1, "goto": 1}
	file.Raw("export class PageObject {\n")
	file.Raw("  /** @param {import(\"@playwright/test\").Page} page */\n")
	file.Raw("  constructor(page) {\n    this.page = page;\n")
	for i := range int32(len(r.Tree.Nodes)) {
		node := &r.Tree.Nodes[i]
		locator := r.Ranking.Get(r.Ranking.Nodes[i].Locator)
		// Playwright's CSS has no >>>, so in a frame or a shadow root only a role locator will do.
		if !node.Is(record.Wanted|record.Interactive|record.Visible) || locator == "" && node.Root != 0 {
			continue
		}
		name := names.For(r.Tree.Get(node.Name), cmp.Or(r.Tree.Get(node.Role), r.Tree.Tag(i)))
		if file.Raw("    this." + name + " = page."); locator != "" {
			file.Raw(locator).Raw(";\n")
		} else {
			file.Raw("locator(").Quote(r.Ranking.Selector(r.Tree, i)).Raw(");\n")
		}
	}
	file.Raw("  }\n\n  async goto() {\n    await this.page.goto(").Quote(r.Meta.URL).Raw(");\n  }\n}\n")
	return nil
}
