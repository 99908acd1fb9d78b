package check

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/scripts/plugins/rank/ranker"
)

// Script is the strings of a script that may be selectors, each once, in the order of the source.
type Script []literal

type literal struct {
	selector string
	line     int
	certain  bool // it is given to a function that takes a selector
	first    bool // and that function returns only the first match
}

// literalFinder walks a script's syntax tree.
type literalFinder struct {
	source  []byte
	found   map[string]*literal
	claimed map[js.IExpr]bool
}

// ParseScript finds the strings. Which of the uncertain ones are selectors shows when they are run on a bundle.
func ParseScript(source string) (Script, error) {
	// The spare byte lets the parser work in place, so that a token's address tells where it is.
	f := &literalFinder{source: append(make([]byte, 0, len(source)+1), source...), found: map[string]*literal{}, claimed: map[js.IExpr]bool{}}
	tree, err := js.Parse(parse.NewInputBytes(f.source), js.Options{})
	if err != nil {
		var inlineErr error // a body for site_inject may return at its top level
		if tree, inlineErr = js.Parse(parse.NewInputBytes(f.source), js.Options{Inline: true}); inlineErr != nil {
			cause, _, _ := strings.Cut(err.Error(), "\n")
			return nil, fault.New(fault.InvalidArgument, "the script is not JavaScript: %s. Mend it, or name the built file.", cause)
		}
	}
	js.Walk(f, tree)

	var script Script
	for _, found := range f.found {
		script = append(script, *found)
	}
	slices.SortFunc(script, func(a, b literal) int { return cmp.Or(a.line-b.line, cmp.Compare(a.selector, b.selector)) })
	line, counted := 1, 0
	for i := range script { // so far, line is an offset
		offset := script[i].line
		line, counted = line+strings.Count(source[counted:offset], "\n"), offset
		script[i].line = line
	}
	return script, nil
}

func (f *literalFinder) Exit(js.INode) {}

func (f *literalFinder) Enter(node js.INode) js.IVisitor {
	switch node := node.(type) {
	case *js.CallExpr:
		if len(node.Args.List) > 0 {
			f.addArgument(calleeName(node.X), node.Args.List[0].Value)
		}
	case *js.BinaryExpr:
		// A piece of a selector that is put together at run time cannot be judged alone.
		if node.Op == js.AddToken {
			f.claimed[node.X], f.claimed[node.Y] = true, true
		}
	case js.IExpr:
		if text, offset, ok := f.textOf(node); ok && !f.claimed[node] && strings.ContainsAny(text, "#.[>") {
			f.add(literal{selector: text, line: offset})
		}
	}
	return f
}

func calleeName(callee js.IExpr) string {
	switch callee := callee.(type) {
	case *js.Var:
		return string(callee.Name())
	case *js.DotExpr:
		return callee.Y.String()
	}
	return ""
}

func (f *literalFinder) addArgument(function string, argument js.IExpr) {
	text, offset, ok := f.textOf(argument)
	if !ok || strings.TrimSpace(text) == "" {
		return
	}
	found := literal{selector: text, line: offset, certain: true}
	switch function {
	case "getElementById":
		found.selector, found.first = "#"+escapeName(text), true
	case "getElementsByClassName":
		found.selector = ""
		for name := range strings.FieldsSeq(text) {
			found.selector += "." + escapeName(name)
		}
	case "getElementsByName":
		found.selector = `[name="` + escapeName(text) + `"]`
	case "querySelector", "$eval", "waitForSelector":
		found.first = true
	case "querySelectorAll", "getElementsByTagName", "closest", "locator", "$$", "$$eval":
	case "$", "jQuery":
		if strings.HasPrefix(text, "<") { // this makes an element
			f.claimed[argument] = true
			return
		}
	default:
		return
	}
	f.claimed[argument] = true
	f.add(found)
}

func (f *literalFinder) add(found literal) {
	known := f.found[found.selector]
	if known == nil {
		f.found[found.selector] = &found
		return
	}
	known.line, known.certain, known.first = min(known.line, found.line), known.certain || found.certain, known.first && found.first
}

// textOf returns the value and offset of a string, or of a template without substitutions.
func (f *literalFinder) textOf(expression js.IExpr) (text string, offset int, ok bool) {
	var token []byte
	switch expression := expression.(type) {
	case *js.LiteralExpr:
		if expression.TokenType == js.StringToken {
			token = expression.Data
		}
	case *js.TemplateExpr:
		if len(expression.List) == 0 && expression.Tag == nil {
			token = expression.Tail
		}
	}
	if len(token) < 2 {
		return "", 0, false
	}
	return unescape(string(token[1 : len(token)-1])), int(uintptr(unsafe.Pointer(&token[0])) - uintptr(unsafe.Pointer(&f.source[0]))), true
}

func unescape(rest string) string {
	var text strings.Builder
	for rest != "" {
		r, _, tail, err := strconv.UnquoteChar(rest, 0)
		if err != nil { // JavaScript drops a backslash that means nothing
			rest = rest[1:]
			continue
		}
		text.WriteRune(r)
		rest = tail
	}
	return text.String()
}

func escapeName(name string) string { return string(ranker.AppendIdentifier(nil, name)) }
