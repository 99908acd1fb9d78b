package record

import (
	"slices"
	"strconv"
	"strings"
)

// XPath returns the absolute path of element i within its own root.
func (t *Tree) XPath(i int32) string {
	var ancestors []int32
	for ; t.Nodes[i].Kind == Element; i = t.Nodes[i].Parent {
		ancestors = append(ancestors, i)
	}
	var xpath []byte
	for _, ancestor := range slices.Backward(ancestors) {
		xpath = t.AppendStep(xpath, ancestor)
	}
	return string(xpath)
}

// AppendStep extends the XPath of an element's parent to the element.
func (t *Tree) AppendStep(xpath []byte, i int32) []byte {
	node, tag := &t.Nodes[i], t.Tag(i)
	xpath = append(xpath, '/')
	// A bare name finds only HTML elements, and a colon in it would be read as a prefix.
	if node.Is(Foreign) || strings.IndexByte(tag, ':') >= 0 {
		xpath = append(append(append(xpath, "*[local-name()='"...), tag...), "']"...)
	} else {
		xpath = append(xpath, tag...)
	}
	return append(strconv.AppendInt(append(xpath, '['), int64(node.Nth), 10), ']')
}
