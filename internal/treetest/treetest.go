// Package treetest makes records from HTML, for tests of the logic that reads them. Tests of what a browser
// makes of a page use a browser.
package treetest

import (
	"cmp"
	"math"
	"strings"

	"golang.org/x/net/html"

	"github.com/sitehand/sitehand/scripts/plugins/record"
)

// Parse returns the tree of a page, with all of its body visible and wanted. Links, buttons and fields are controls,
// named by their aria-label or text. A <template shadowrootmode> becomes a shadow root.
func Parse(page string) *record.Tree {
	document, err := html.Parse(strings.NewReader(page))
	if err != nil {
		panic(err) // only a page nested hundreds deep is refused
	}
	builder := record.NewBuilder(len(page) / 16)
	add(builder, document)
	tree := builder.Finish()
	for i := range int32(len(tree.Nodes)) {
		if tree.Tag(i) == "body" {
			tree.Select(i, math.MaxInt)
			break
		}
	}
	return tree
}

// Marked returns the first element that has the attribute, or record.None.
func Marked(tree *record.Tree, attribute string) int32 {
	for i := range int32(len(tree.Nodes)) {
		if _, has := tree.Attr(i, attribute); has {
			return i
		}
	}
	return record.None
}

func add(builder *record.Builder, from *html.Node) {
	node, attrs, values := record.Node{Flags: record.Visible}, []record.Pair(nil), map[string]string{}
	for _, attr := range from.Attr {
		attrs, values[attr.Key] = append(attrs, record.Pair{Name: builder.Intern(attr.Key), Value: builder.Intern(attr.Val)}), attr.Val
	}
	switch {
	case from.Type == html.DocumentNode:
		node.Kind = record.Document
	case from.Type == html.TextNode:
		node.Kind, node.Text = record.Text, builder.Intern(from.Data)
	case from.Type != html.ElementNode:
		return
	case values["shadowrootmode"] != "":
		node.Kind, attrs = record.ShadowRoot, nil
	default:
		role := map[string]string{"a": "link", "button": "button", "input": "textbox", "nav": "navigation", "main": "main"}[from.Data]
		node.Tag, node.Role = builder.Intern(from.Data), builder.Intern(role)
		if from.Data == "a" || from.Data == "button" || from.Data == "input" {
			node.Flags |= record.Interactive
			node.Name = builder.Intern(cmp.Or(values["aria-label"], textOf(from)))
		}
	}
	builder.Open(node, attrs, nil)
	for child := range from.ChildNodes() {
		add(builder, child)
	}
	builder.Close()
}

func textOf(element *html.Node) (text string) {
	for node := range element.Descendants() {
		if node.Type == html.TextNode {
			text += node.Data
		}
	}
	return strings.TrimSpace(text)
}
