package selector

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	input "github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"
)

// Complex is one selector of a CSS list, taken apart so that its combinators can cross shadow boundaries.
type Complex []Compound

// Compound tests one element.
type Compound struct {
	// Combinator joins it to the compound before: " ", ">", "+" or "~".
	Combinator string `json:"combinator,omitzero"`
	// Native is the part that the browser can test.
	Native  string   `json:"native,omitzero"`
	Pseudos []Pseudo `json:"pseudos,omitzero"`
}

// Pseudo is a pseudo-class that the browser lacks, or that holds further selectors.
type Pseudo struct {
	Name  string    `json:"name"`
	List  []Complex `json:"list,omitzero"`
	Text  *Text     `json:"text,omitzero"`
	Index int       `json:"index,omitzero"`
}

type token struct {
	kind css.TokenType
	text string
}

type cssParser struct {
	// extended is set once the selector has a part that is not standard CSS.
	extended bool
}

func parseCSS(source string) (Step, error) {
	var tokens []token
	for lexer := css.NewLexer(input.NewInputString(source)); ; {
		kind, text := lexer.Next()
		if kind == css.ErrorToken {
			break
		}
		if kind != css.CommentToken {
			tokens = append(tokens, token{kind, string(text)})
		}
	}
	var parser cssParser
	list, err := parser.list(tokens, 0)
	step := Step{Engine: "css", CSS: list}
	if !parser.extended {
		step.Source = source
	}
	return step, err
}

func (p *cssParser) list(tokens []token, depth int) ([]Complex, error) {
	if depth > maxNesting {
		return nil, errTooDeep
	}
	items, err := splitAtCommas(tokens)
	if err != nil {
		return nil, err
	}
	list := make([]Complex, len(items))
	for i, item := range items {
		if list[i], err = p.complex(item, depth); err != nil {
			return nil, err
		}
	}
	return list, nil
}

func (p *cssParser) complex(tokens []token, depth int) (Complex, error) {
	var compounds Complex
	combinator := ""
	for len(tokens) > 0 {
		switch first := tokens[0]; {
		case first.kind == css.WhitespaceToken:
			tokens = tokens[1:]
		case isCombinator(first):
			if combinator != "" && combinator != " " {
				return nil, fmt.Errorf("%q follows %q", first.text, combinator)
			}
			if len(compounds) == 0 {
				compounds = Complex{{Pseudos: []Pseudo{{Name: "scope"}}}}
				p.extended = p.extended || depth == 0
			}
			combinator, tokens = first.text, tokens[1:]
		default:
			compound, rest, err := p.compound(tokens, depth)
			if err != nil {
				return nil, err
			}
			compound.Combinator = combinator
			compounds, combinator, tokens = append(compounds, compound), " ", rest
		}
	}
	if combinator != " " {
		return nil, errors.New("it ends where an element should be named")
	}
	return compounds, nil
}

func isCombinator(t token) bool {
	return t.kind == css.DelimToken && strings.ContainsAny(t.text, ">+~")
}

func (p *cssParser) compound(tokens []token, depth int) (Compound, []token, error) {
	var compound Compound
	var native strings.Builder
	for len(tokens) > 0 && tokens[0].kind != css.WhitespaceToken && !isCombinator(tokens[0]) {
		start := 0
		if tokens[0].kind == css.ColonToken && len(tokens) > 1 {
			start = 1
		}
		length, err := groupLength(tokens[start:])
		if err != nil {
			return compound, nil, err
		}
		group := tokens[:start+length]
		tokens = tokens[len(group):]
		var pseudo Pseudo
		if start == 1 {
			if pseudo, err = p.pseudo(group[1:], depth); err != nil {
				return compound, nil, err
			}
		}
		if pseudo.Name != "" {
			compound.Pseudos = append(compound.Pseudos, pseudo)
		} else {
			native.WriteString(joinTokens(group))
		}
	}
	compound.Native = native.String()
	return compound, tokens, nil
}

// pseudo reads what follows a colon. The result has no name if the browser is to test it.
func (p *cssParser) pseudo(group []token, depth int) (Pseudo, error) {
	name := strings.ToLower(group[0].text)
	pseudo := Pseudo{Name: strings.TrimSuffix(name, "(")}
	arguments := group[1:max(1, len(group)-1)]
	var err error
	switch name {
	case "scope":
		return pseudo, nil
	case "is(", "where(", "not(", "has(":
		pseudo.List, err = p.list(arguments, depth+1)
		return pseudo, err
	case "visible":
	case "has-text(", "text(", "text-is(", "text-matches(":
		pseudo.Text, err = textArgument(pseudo.Name, arguments)
	case "nth-match(":
		err = p.nthMatch(&pseudo, arguments, depth)
	case "contains(":
		err = errors.New(`CSS has no :contains(); write :has-text("…")`)
	case "left-of(", "right-of(", "above(", "below(", "near(", "light(":
		err = fmt.Errorf(":%s) is not supported", name)
	default:
		return Pseudo{}, nil
	}
	p.extended = true
	return pseudo, err
}

func (p *cssParser) nthMatch(pseudo *Pseudo, arguments []token, depth int) (err error) {
	comma := len(arguments) - 1
	for comma > 0 && arguments[comma].kind != css.CommaToken {
		comma--
	}
	if comma > 0 {
		pseudo.Index, _ = strconv.Atoi(strings.TrimSpace(joinTokens(arguments[comma+1:])))
	}
	if pseudo.Index < 1 {
		return errors.New(":nth-match() takes a selector and a number, counted from 1")
	}
	pseudo.List, err = p.list(arguments[:comma], depth+1)
	return err
}

func textArgument(name string, arguments []token) (*Text, error) {
	arguments = slices.DeleteFunc(slices.Clone(arguments), func(t token) bool { return t.kind == css.WhitespaceToken })
	flags := ""
	if name == "text-matches" && len(arguments) == 3 && arguments[1].kind == css.CommaToken && arguments[2].kind == css.StringToken {
		flags, arguments = unquoteCSS(arguments[2].text), arguments[:1]
	}
	if len(arguments) != 1 || arguments[0].kind != css.StringToken {
		return nil, fmt.Errorf(":%s() takes a quoted string", name)
	}
	value := unquoteCSS(arguments[0].text)
	switch name {
	case "text-matches":
		return &Text{Op: "regexp", Value: value, Flags: flags}, nil
	case "text-is":
		return &Text{Op: "own", Value: value}, nil
	}
	return containing(value), nil
}

var cssEscape = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)\\(?:[0-9a-fA-F]{1,6}\s?|.)`) })

func unquoteCSS(quoted string) string {
	return cssEscape().ReplaceAllStringFunc(strings.TrimSuffix(quoted[1:], quoted[:1]), func(escape string) string {
		if code, err := strconv.ParseInt(strings.TrimSpace(escape[1:]), 16, 32); err == nil {
			return string(rune(code))
		}
		return escape[1:]
	})
}

// groupLength counts the tokens up to the bracket that closes the first one. It is 1 if that opens nothing.
func groupLength(tokens []token) (int, error) {
	open := 0
	for i, t := range tokens {
		switch t.kind {
		case css.FunctionToken, css.LeftParenthesisToken, css.LeftBracketToken:
			open++
		case css.RightParenthesisToken, css.RightBracketToken:
			open--
		default:
		}
		if open < 0 {
			return 0, fmt.Errorf("%q closes nothing", t.text)
		}
		if open == 0 {
			return i + 1, nil
		}
	}
	return 0, fmt.Errorf("%q is not closed", tokens[0].text)
}

func splitAtCommas(tokens []token) ([][]token, error) {
	var items [][]token
	start := 0
	for i := 0; i < len(tokens); {
		length, err := groupLength(tokens[i:])
		if err != nil {
			return nil, err
		}
		if tokens[i].kind == css.CommaToken {
			items, start = append(items, tokens[start:i]), i+1
		}
		i += length
	}
	return append(items, tokens[start:]), nil
}

func joinTokens(tokens []token) string {
	var joined strings.Builder
	for _, t := range tokens {
		joined.WriteString(t.text)
	}
	return joined.String()
}
