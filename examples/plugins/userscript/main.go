// Command userscript is a serialize module that adds starter.user.js to a bundle: a userscript for the page,
// with its controls by name and a function for each endpoint that it called.
package main

//go:generate go run github.com/sitehand/sitehand/scripts/plugins/sdk/compile

import (
	"cmp"
	"strings"

	"github.com/sitehand/sitehand/scripts/plugins/netlog"
	"github.com/sitehand/sitehand/scripts/plugins/record"
	"github.com/sitehand/sitehand/scripts/plugins/sdk"
)

const start = `
// Your code starts here. This much outlines the controls, to show that the selectors hold.
for (const selector of Object.values(controls)) {
  document.querySelector(selector)?.style.setProperty("outline", "2px solid hotpink");
}
`

func init() { sdk.Serialize(serialize) }

func main() {}

func serialize(r *record.Record, bundle *sdk.Bundle) error {
	var traffic netlog.Log
	if err := r.Sections.Decode(netlog.Tag, traffic.Code); err != nil {
		return err
	}
	file := bundle.Create("starter.user.js")
	writeHeader(file, &r.Meta)
	writeControls(file, r)
	file.Raw("\n// Each repeats a request that the page made.\nconst api = {\n")
	for _, endpoint := range traffic.Endpoints {
		file.Raw("  ").Quote(endpoint.Name).Raw(": async () => ").Raw(strings.ReplaceAll(endpoint.Call, "\n", "\n  ")).Raw(",\n")
	}
	file.Raw("};\n").Raw(start)
	return nil
}

func writeHeader(file *sdk.File, meta *record.Meta) {
	address, _, _ := strings.Cut(meta.URL, "#")
	address, _, _ = strings.Cut(address, "?")
	// A line break in the title would end the comment.
	title := strings.Join(strings.Fields(cmp.Or(meta.Title, meta.Host)), " ")
	file.Raw("// ==UserScript==\n// @name     Starter for ").Raw(title)
	file.Raw("\n// @match    ").Raw(address).Raw("*\n// @grant    none\n// ==/UserScript==\n")
}

// writeControls leaves out frames and shadow roots, which document.querySelector does not enter.
func writeControls(file *sdk.File, r *record.Record) {
	names := sdk.Names{}
	file.Raw("\nconst controls = {\n")
	for i := range int32(len(r.Tree.Nodes)) {
		if node := &r.Tree.Nodes[i]; node.Root == 0 && node.Is(record.Wanted|record.Interactive|record.Visible) {
			name := names.For(r.Tree.Get(node.Name), cmp.Or(r.Tree.Get(node.Role), r.Tree.Tag(i)))
			file.Raw("  " + name + ": ").Quote(r.Ranking.Selector(r.Tree, i)).Raw(",\n")
		}
	}
	file.Raw("};\n")
}
