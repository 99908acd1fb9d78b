// Package selector parses the ways to name an element into steps that the page scripts run.
package selector

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/sitehand/sitehand/internal/fault"
)

const (
	maxBytes   = 65536
	maxNesting = 32
)

// Selector is a parsed selector.
type Selector struct {
	// Ref is the ref that the selector starts from, such as "e12", or empty.
	Ref string
	// Segments are joined by a frame or shadow boundary. The first has no steps if a ref stands alone in it.
	Segments []Segment
}

// Segment is the part of a selector that runs inside one document or shadow root.
type Segment struct {
	Steps []Step `json:"steps"`
	// FrameOnly says that the boundary before this segment must be a frame.
	FrameOnly bool `json:"frameOnly,omitzero"`
}

// Step turns one list of elements into the next. scripts/page/selectors/steps.js says what each engine does.
type Step struct {
	Engine string `json:"engine"`
	// Source is an XPath expression, a role, an attribute's name, or CSS that the browser can run as it is.
	Source string    `json:"source,omitzero"`
	CSS    []Complex `json:"css,omitzero"`
	Text   *Text     `json:"text,omitzero"`
	Inner  []Step    `json:"inner,omitzero"`
	Index  int       `json:"index,omitzero"`
	Negate bool      `json:"negate,omitzero"`
	// States are the ARIA states that a role step asks for.
	States        map[string]any `json:"states,omitzero"`
	IncludeHidden bool           `json:"includeHidden,omitzero"`
}

// IsRef reports whether the selector is a ref and nothing more.
func (s Selector) IsRef() bool {
	return s.Ref != "" && len(s.Segments) == 1 && len(s.Segments[0].Steps) == 0
}

// Parse reads a ref, CSS, a `>>>` chain or a Playwright selector. It fails with INVALID_ARGUMENT or LIMIT.
func Parse(source string) (Selector, error) {
	if len(source) > maxBytes {
		return Selector{}, fault.New(fault.Limit, "the selector has %d bytes, over the limit of %d. Use a shorter one, or a ref.", len(source), maxBytes)
	}
	parsed, err := parse(source, 0)
	if err != nil {
		return Selector{}, fault.New(fault.InvalidArgument,
			"the selector %q is malformed: %w. Use a ref such as e12, CSS, or a Playwright selector such as text=Save.", source, err)
	}
	return parsed, nil
}

var (
	refForm      = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:(?:aria-)?ref=|\[ref=)?(e\d+)\]?$`) })
	enginePrefix = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\*?)([\w:-]+)\s*=\s*`) })
	errTooDeep   = fmt.Errorf("it is nested more than %d deep", maxNesting)
)

func parse(source string, depth int) (Selector, error) {
	if depth > maxNesting {
		return Selector{}, errTooDeep
	}
	if !utf8.ValidString(source) {
		return Selector{}, errors.New("it is not valid UTF-8")
	}
	b := builder{Selector: Selector{Segments: []Segment{{Steps: []Step{}}}}, depth: depth, captured: -1}
	for i, part := range splitParts(source) {
		if part.afterBoundary {
			if err := b.startSegment(false); err != nil {
				return Selector{}, err
			}
		}
		if ref := refForm().FindStringSubmatch(part.text); ref != nil && i == 0 {
			b.Ref = ref[1]
		} else if err := b.addPart(part.text); err != nil {
			return Selector{}, err
		}
	}
	err := b.endSegment()
	return b.Selector, err
}

type builder struct {
	Selector
	depth int
	// captured is the index of the step marked with `*` in the last segment, or -1.
	captured int
}

func (b *builder) steps() *[]Step { return &b.Segments[len(b.Segments)-1].Steps }

func (b *builder) startSegment(frameOnly bool) error {
	err := b.endSegment()
	b.Segments = append(b.Segments, Segment{FrameOnly: frameOnly})
	return err
}

// endSegment turns the steps after a `*` into a condition on the marked step.
func (b *builder) endSegment() error {
	steps := b.steps()
	if len(*steps) == 0 && (b.Ref == "" || len(b.Segments) > 1) {
		return errors.New("a part of it is empty")
	}
	if kept := b.captured + 1; kept > 0 && kept < len(*steps) {
		*steps = append((*steps)[:kept:kept], Step{Engine: "has", Inner: slices.Clone((*steps)[kept:])})
	}
	b.captured = -1
	return nil
}

func (b *builder) addPart(text string) error {
	engine, body := "css", text
	switch prefix := enginePrefix().FindStringSubmatch(text); {
	case text == "":
		return errors.New("a part of it is empty")
	case prefix != nil:
		engine, body = prefix[2], text[len(prefix[0]):]
		if prefix[1] == "*" {
			b.captured = len(*b.steps())
		}
	case text[0] == '"' || text[0] == '\'':
		engine = "text"
	case strings.HasPrefix(strings.TrimLeft(text, "("), "//"), strings.HasPrefix(text, ".."), strings.HasPrefix(text, "/html"):
		engine = "xpath"
	}
	switch {
	case engine == "internal:control" && body == "enter-frame":
		return b.startSegment(true)
	case engine == "internal:describe":
		return nil
	}
	step, err := b.parseStep(engine, body)
	*b.steps() = append(*b.steps(), step)
	return err
}

type part struct {
	text          string
	afterBoundary bool
}

// splitParts cuts at each `>>` and `>>>` outside quotes. Quotes in the middle of `text=it's` are only text.
func splitParts(source string) []part {
	var parts []part
	var quote byte
	start, afterBoundary := 0, false
	bareText := startsBareText(source)
	for i := 0; i < len(source); i++ {
		switch c := source[i]; {
		case c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case (c == '"' || c == '\'') && !bareText:
			quote = c
		case strings.HasPrefix(source[i:], ">>"):
			parts = append(parts, part{trimPart(source[start:i]), afterBoundary})
			afterBoundary = strings.HasPrefix(source[i:], ">>>")
			if i++; afterBoundary {
				i++
			}
			start = i + 1
			bareText = startsBareText(source[start:])
		}
	}
	return append(parts, part{trimPart(source[start:]), afterBoundary})
}

// trimPart drops the white space around a part, but not a space that CSS escapes, as in `#a\ `.
func trimPart(text string) string {
	const space = " \t\r\n\f"
	text = strings.TrimLeft(text, space+"\ufeff")
	trimmed := strings.TrimRight(text, space)
	if backslashes := len(trimmed) - len(strings.TrimRight(trimmed, `\`)); backslashes%2 == 1 && trimmed != text {
		return text[:len(trimmed)+1]
	}
	return trimmed
}

func startsBareText(rest string) bool {
	body, ok := strings.CutPrefix(strings.TrimLeft(rest, " "), "text=")
	return ok && body != "" && body[0] != '"' && body[0] != '\''
}
