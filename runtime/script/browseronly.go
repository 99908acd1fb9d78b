package script

import (
	"fmt"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

	"github.com/sitehand/sitehand/runtime/sandbox"
)

// sendsFunctions reports whether the method of that name has the browser run its function arguments.
func sendsFunctions(method string) bool {
	switch method {
	case "evaluate", "evaluateHandle", "evaluateAll", "$eval", "$$eval", "waitForFunction", "addInitScript":
		return true
	}
	return false
}

// swapBrowserOnly replaces each function that is given to such a method, and that goja cannot compile, with a
// call for its stand-in. Everything else keeps its line and column.
func swapBrowserOnly(source string) (swapped string, functions []string) {
	var out strings.Builder
	copied := 0
	for _, arg := range sentArguments(source) {
		text := source[arg.start:arg.end]
		if _, err := sandbox.CompileSource("", "async () => ("+text+")"); err == nil || !isFunction(soleExpression(text)) {
			continue
		}
		call := fmt.Sprintf("%s(%d)", standIn, len(functions))
		lastLine := text[strings.LastIndexByte(text, '\n')+1:]
		padding := len(lastLine)
		if lastLine == text {
			padding = max(0, padding-len(call))
		}
		out.WriteString(source[copied:arg.start] + call + strings.Repeat("\n", strings.Count(text, "\n")) + strings.Repeat(" ", padding))
		functions, copied = append(functions, text), arg.end
	}
	return out.String() + source[copied:], functions
}

type token struct {
	kind       js.TokenType
	start, end int
}

// sentArguments spans each argument of the outermost calls that send functions. It works on tokens, because
// goja's parser refuses the source and the other parser keeps no positions.
func sentArguments(source string) (args []token) {
	tokens := tokenize(source)
	for i := 1; i+2 < len(tokens); i++ {
		if tokens[i+1].kind != js.OpenParenToken || !sendsFunctions(source[tokens[i].start:tokens[i].end]) {
			continue
		}
		i += 2
		for first, depth := i, 0; i < len(tokens) && depth >= 0; i++ {
			depth += nesting(tokens[i].kind)
			if depth < 0 || depth == 0 && tokens[i].kind == js.CommaToken {
				if first < i {
					args = append(args, token{start: tokens[first].start, end: tokens[i-1].end})
				}
				first = i + 1
			}
		}
	}
	return args
}

func nesting(kind js.TokenType) int {
	switch kind {
	case js.OpenParenToken, js.OpenBraceToken, js.OpenBracketToken, js.TemplateStartToken:
		return 1
	case js.CloseParenToken, js.CloseBraceToken, js.CloseBracketToken, js.TemplateEndToken:
		return -1
	}
	return 0
}

// tokenize leaves out space and comments, and stops at the first fault.
func tokenize(source string) (tokens []token) {
	input := parse.NewInputString(source)
	lexer := js.NewLexer(input)
	previous := js.SemicolonToken
	for {
		kind, text := lexer.Next()
		if (kind == js.DivToken || kind == js.DivEqToken) && !endsOperand(previous) {
			kind, text = lexer.RegExp()
		}
		switch kind {
		case js.ErrorToken:
			return tokens
		case js.WhitespaceToken, js.LineTerminatorToken, js.CommentToken, js.CommentLineTerminatorToken:
			continue
		}
		if previous == js.DotToken && js.IsIdentifierName(kind) {
			kind = js.IdentifierToken // a member, though it may be spelt as a keyword
		}
		tokens, previous = append(tokens, token{kind, input.Offset() - len(text), input.Offset()}), kind
	}
}

// endsOperand tells a slash that divides from one that starts a pattern.
func endsOperand(kind js.TokenType) bool {
	switch kind {
	case js.CloseParenToken, js.CloseBracketToken, js.StringToken, js.TemplateToken, js.TemplateEndToken, js.RegExpToken,
		js.ThisToken, js.PrivateIdentifierToken, js.IncrToken, js.DecrToken:
		return true
	}
	return js.IsIdentifier(kind) || js.IsNumeric(kind)
}
