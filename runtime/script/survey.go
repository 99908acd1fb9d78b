package script

import (
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

	"github.com/sitehand/sitehand/hostapi/inject"
)

// survey is what a source shows of the world it was written for, without running.
type survey struct {
	Form inject.Form `json:"form"`
	// Driver is `page` or `site`, if the source uses one.
	Driver string `json:"driver"`
	// PageName is a free name that the sandbox lacks, outside the functions that are sent to the browser.
	PageName string `json:"pageName"`
	// TouchesGlobal is set if the source reaches for the global object, or assigns to one of its members.
	TouchesGlobal bool `json:"touchesGlobal"`
	// BrowserSyntax is set for valid source that goja cannot compile. A syntax error is left for the sandbox to report.
	BrowserSyntax bool `json:"browserSyntax"`
}

// soleExpression returns the expression that is the whole of source, if there is one.
func soleExpression(source string) js.IExpr {
	tree, err := js.Parse(parse.NewInputString("_ = "+source), js.Options{Inline: true})
	if err != nil || len(tree.List) != 1 {
		return nil
	}
	statement, ok := tree.List[0].(*js.ExprStmt)
	if !ok {
		return nil
	}
	assignment, ok := statement.Value.(*js.BinaryExpr)
	if !ok {
		return nil
	}
	return ungroup(assignment.Y)
}

func ungroup(expression js.IExpr) js.IExpr {
	if group, ok := expression.(*js.GroupExpr); ok {
		return ungroup(group.X)
	}
	return expression
}

func parameters(expression js.IExpr) *js.Params {
	switch function := expression.(type) {
	case *js.ArrowFunc:
		return &function.Params
	case *js.FuncDecl:
		return &function.Params
	}
	return nil
}

func isFunction(expression js.IExpr) bool { return parameters(expression) != nil }

// formOf recognizes the wrappers that models write around a body.
func formOf(source string) inject.Form {
	start := strings.TrimSpace(source)
	if slices.ContainsFunc([]string{"return ", "await ", "const ", "let "}, func(word string) bool { return strings.HasPrefix(start, word) }) {
		return inject.Statements // as most are, and need no second parse
	}
	expression := soleExpression(source)
	if call, ok := expression.(*js.CallExpr); ok && isFunction(ungroup(call.X)) {
		return inject.Invocation
	}
	if isFunction(expression) {
		return inject.Function
	}
	return inject.Statements
}

func surveySource(source string, inSandbox func(name string) bool) survey {
	s := &surveyor{survey: survey{Form: formOf(source)}, inSandbox: inSandbox, sent: map[js.INode]bool{}}
	if s.Form == inject.Function && len(parameters(soleExpression(source)).List) > 0 {
		s.Driver = "page"
	}
	body, ok := soleExpression(s.Form.Body(source, "")).(*js.FuncDecl)
	if !ok {
		return s.survey
	}
	_, err := compileAs(s.Form, source)
	s.BrowserSyntax = err != nil
	for _, pass := range []visitor{s.markSent, s.inspect, s.findThis} {
		js.Walk(pass, &body.Body)
	}
	return s.survey
}

// visitor is called for each node, and says whether to enter it.
type visitor func(js.INode) bool

func (v visitor) Enter(node js.INode) js.IVisitor {
	if v(node) {
		return v
	}
	return nil
}

func (visitor) Exit(js.INode) {}

type surveyor struct {
	survey
	inSandbox func(name string) bool
	// sent holds the functions, and the variables naming them, that the browser is to run.
	sent map[js.INode]bool
}

func (s *surveyor) markSent(node js.INode) bool {
	call, ok := node.(*js.CallExpr)
	if !ok {
		return true
	}
	if member, ok := call.X.(*js.DotExpr); ok && sendsFunctions(member.Y.String()) {
		for _, arg := range call.Args.List {
			if variable, ok := arg.Value.(*js.Var); ok {
				s.sent[declaration(variable)] = true
			} else if isFunction(ungroup(arg.Value)) {
				s.sent[arg.Value] = true
			}
		}
	}
	return true
}

func (s *surveyor) inspect(node js.INode) bool {
	switch node := node.(type) {
	case *js.Var:
		s.use(node)
	case *js.ArrowFunc, *js.GroupExpr:
		return !s.sent[node]
	case *js.FuncDecl:
		return !s.sent[node] && (node.Name == nil || !s.sent[declaration(node.Name)])
	case *js.BindingElement:
		variable, named := node.Binding.(*js.Var)
		return !named || !s.sent[declaration(variable)] || !isFunction(node.Default)
	case *js.BinaryExpr:
		if isAssignment(node.Op) && startsAtGlobal(node.X) {
			s.TouchesGlobal = true
		}
	}
	return true
}

// findThis looks where `this` is the global object.
func (s *surveyor) findThis(node js.INode) bool {
	switch node := node.(type) {
	case *js.FuncDecl, *js.MethodDecl, *js.ClassDecl:
		return false
	case *js.LiteralExpr:
		s.TouchesGlobal = s.TouchesGlobal || node.TokenType == js.ThisToken
	}
	return true
}

func startsAtGlobal(target js.IExpr) bool {
	switch target := target.(type) {
	case *js.DotExpr:
		return startsAtGlobal(target.X)
	case *js.IndexExpr:
		return startsAtGlobal(target.X)
	case *js.Var:
		return isFree(target)
	}
	return false
}

func (s *surveyor) use(variable *js.Var) {
	switch name := string(variable.Name()); {
	case !isFree(variable) || name == "arguments" || name[0] == '#':
	case name == "page" || name == "site":
		s.Driver = name
	case name == "globalThis" || name == "eval" || name == "Function":
		s.TouchesGlobal = true
	case s.PageName == "" && !s.inSandbox(name):
		s.PageName = name
	}
}

func declaration(variable *js.Var) *js.Var {
	for variable.Link != nil {
		variable = variable.Link
	}
	return variable
}

func isFree(variable *js.Var) bool { return declaration(variable).Decl == js.NoDecl }

func isAssignment(operator js.TokenType) bool {
	return operator == js.EqToken || operator == js.OrEqToken || operator == js.AndEqToken || operator == js.NullishEqToken
}
