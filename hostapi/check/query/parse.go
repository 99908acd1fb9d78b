package query

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// maxNesting bounds how deep :has(), :is() and :not() go.
const maxNesting = 8

var errSyntax = errors.New("it is not a CSS selector")

// sequence is a complex selector: steps from left to right.
type sequence []step

// step is a combinator and the compound after it.
type step struct {
	combinator byte // ' ', '>', '+' or '~'
	tests      []test
	prefix     string // the source up to the end of this step
}

// test is a simple selector.
type test struct {
	kind        testKind
	name, value string
	operator    byte // of an attribute: 0 for presence, or one of = ~ | ^ $ *
	anyCase     bool
	every, from int // the An+B of a place
	ofType      bool
	fromEnd     bool
	inner       []sequence
}

type testKind uint8

const (
	isTag testKind = iota
	isID
	hasClass
	hasAttribute
	atPlace
	isHost
	isRoot
	holds
	isOneOf
	isNoneOf
)

type parser struct {
	source  string
	at      int
	nesting int
}

// parseChain splits a selector at each ">>>" and parses the lists between.
func parseChain(source string) ([][]sequence, error) {
	p := &parser{source: source}
	var chain [][]sequence
	for {
		list, err := p.list(false)
		if err != nil {
			return nil, err
		}
		if chain = append(chain, list); p.at == len(source) {
			return chain, nil
		}
		if !p.take(">>>") {
			return nil, errSyntax
		}
	}
}

func (p *parser) peek() byte {
	if p.at < len(p.source) {
		return p.source[p.at]
	}
	return 0
}

func (p *parser) take(text string) bool {
	found := strings.HasPrefix(p.source[p.at:], text)
	if found {
		p.at += len(text)
	}
	return found
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\n' || c == '\r' || c == '\f' }

func (p *parser) skipSpace() {
	for isSpace(p.peek()) {
		p.at++
	}
}

func (p *parser) list(relative bool) ([]sequence, error) {
	var list []sequence
	for {
		steps, err := p.sequence(relative)
		if err != nil {
			return nil, err
		}
		if list = append(list, steps); !p.take(",") {
			return list, nil
		}
	}
}

func (p *parser) sequence(relative bool) (sequence, error) {
	p.skipSpace()
	start, steps := p.at, sequence(nil)
	for {
		if c := p.peek(); len(steps) > 0 && (p.at == len(p.source) || c == ',' || c == ')' || strings.HasPrefix(p.source[p.at:], ">>>")) {
			return steps, nil
		}
		next := step{combinator: ' '}
		if c := p.peek(); (c == '>' || c == '+' || c == '~') && (relative || len(steps) > 0) {
			next.combinator = c
			p.at++
			p.skipSpace()
		} else if len(steps) > 0 && !isSpace(p.source[p.at-1]) {
			return nil, errSyntax
		}
		var err error
		if next.tests, err = p.compound(); err != nil {
			return nil, err
		}
		next.prefix = p.source[start:p.at]
		steps = append(steps, next)
		p.skipSpace()
	}
}

func (p *parser) compound() ([]test, error) {
	var tests []test
	start := p.at
	if !p.take("*") {
		if tag := p.identifier(); tag != "" {
			tests = append(tests, test{kind: isTag, value: lower(tag)})
		}
	}
	for {
		var err error
		switch c := p.peek(); {
		case c == '#' || c == '.':
			p.at++
			next := test{kind: hasClass, value: p.identifier()}
			if c == '#' {
				next.kind = isID
			}
			if tests = append(tests, next); next.value == "" {
				err = errSyntax
			}
		case p.take("["):
			tests, err = p.attribute(tests)
		case p.take(":"):
			tests, err = p.pseudoClass(tests)
		case p.at == start:
			err = errSyntax
		default:
			return tests, nil
		}
		if err != nil {
			return nil, err
		}
	}
}

func (p *parser) attribute(tests []test) ([]test, error) {
	p.skipSpace()
	next := test{kind: hasAttribute, name: lower(p.identifier())}
	p.skipSpace()
	if c := p.peek(); p.take("=") || strings.IndexByte("~|^$*", c) >= 0 && p.take(string(c)+"=") {
		next.operator = c
		p.skipSpace()
		if quote := p.peek(); p.take(`"`) || p.take("'") {
			next.value = p.unescapeWhile(func(c byte) bool { return c != quote })
			p.take(string(quote))
		} else {
			next.value = p.identifier()
		}
		p.skipSpace()
		next.anyCase = p.take("i") || p.take("I") || slices.Contains([]string{"type", "rel", "method", "target", "lang"}, next.name)
		p.skipSpace()
	}
	if next.name == "" || !p.take("]") {
		return nil, errSyntax
	}
	return append(tests, next), nil
}

func (p *parser) pseudoClass(tests []test) ([]test, error) {
	name := lower(p.identifier())
	place := test{kind: atPlace, from: 1, ofType: strings.HasSuffix(name, "-of-type"), fromEnd: strings.Contains(name, "last")}
	switch name {
	case "":
		return nil, errSyntax
	case "scope": // a script may start from any element
		return tests, nil
	case "host":
		return append(tests, test{kind: isHost}), nil
	case "root":
		return append(tests, test{kind: isRoot}), nil
	case "first-child", "last-child", "first-of-type", "last-of-type":
		return append(tests, place), nil
	case "only-child", "only-of-type":
		last := place
		last.fromEnd = true
		return append(tests, place, last), nil
	case "nth-child", "nth-last-child", "nth-of-type", "nth-last-of-type":
		err := p.formula(&place)
		return append(tests, place), err
	case "has":
		return p.nested(tests, holds)
	case "is", "where":
		return p.nested(tests, isOneOf)
	case "not":
		return p.nested(tests, isNoneOf)
	}
	return nil, fmt.Errorf("a recorded page cannot answer :%s", name)
}

func (p *parser) nested(tests []test, kind testKind) ([]test, error) {
	if p.nesting++; p.nesting > maxNesting || !p.take("(") {
		return nil, errSyntax
	}
	start := p.at
	inner, err := p.list(kind == holds)
	if p.nesting--; err == nil && !p.take(")") {
		err = errSyntax
	}
	return append(tests, test{kind: kind, value: p.source[start:p.at], inner: inner}), err
}

// formula reads "(An+B)".
func (p *parser) formula(place *test) error {
	end := strings.IndexByte(p.source[p.at:], ')')
	if end < 0 || p.peek() != '(' {
		return errSyntax
	}
	text := lower(strings.ReplaceAll(p.source[p.at+1:p.at+end], " ", ""))
	p.at += end + 1
	switch text {
	case "odd":
		text = "2n+1"
	case "even":
		text = "2n"
	}
	every, from, periodic := strings.Cut(text, "n")
	switch {
	case !periodic:
		every, from = "0", text
	case every == "" || every == "+" || every == "-":
		every += "1"
	}
	if periodic && from == "" {
		from = "0"
	}
	var everyErr, fromErr error
	place.every, everyErr = strconv.Atoi(every)
	if place.from, fromErr = strconv.Atoi(from); everyErr != nil || fromErr != nil {
		return errors.New("a recorded page can answer only places of the form An+B")
	}
	return nil
}

func (p *parser) identifier() string {
	if rest := strings.TrimPrefix(p.source[p.at:], "-"); rest != "" && rest[0]-'0' < 10 {
		return ""
	}
	return p.unescapeWhile(func(c byte) bool {
		return (c|0x20)-'a' < 26 || c-'0' < 10 || c == '-' || c == '_' || c >= utf8.RuneSelf
	})
}

func (p *parser) unescapeWhile(plain func(byte) bool) string {
	start, text := p.at, []byte(nil)
	for p.at < len(p.source) {
		if c := p.source[p.at]; c == '\\' && p.at+1 < len(p.source) {
			text = p.appendEscape(append(text, p.source[start:p.at]...))
			start = p.at
		} else if plain(c) {
			p.at++
		} else {
			break
		}
	}
	if text == nil {
		return p.source[start:p.at]
	}
	return string(text) + p.source[start:p.at]
}

func (p *parser) appendEscape(text []byte) []byte {
	p.at++
	start := p.at
	for c := p.peek(); p.at-start < 6 && (c-'0' < 10 || (c|0x20)-'a' < 6); c = p.peek() {
		p.at++
	}
	code, err := strconv.ParseInt(p.source[start:p.at], 16, 32)
	if err != nil {
		p.at++
		return append(text, p.source[start])
	}
	if isSpace(p.peek()) {
		p.at++
	}
	return utf8.AppendRune(text, rune(code))
}
