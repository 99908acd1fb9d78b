package see

import (
	"regexp"
	"slices"
	"strings"

	"github.com/sitehand/sitehand/internal/fault"
)

const (
	maxFindBytes = 1000
	// maxContextLines is the largest row, item or match that find shows whole.
	maxContextLines = 20
	// maxDescribingLines is how much of a nameless control's content a list of controls keeps.
	maxDescribingLines = 4
)

// interactive keeps the controls, the text that tells nameless ones apart, and the frames and dialogs that hold them.
func (o outline) interactive() outline {
	kept := make([]bool, len(o))
	// wanted counts down the lines that may still describe the last nameless control, which ends at depth.
	wanted, depth := 0, 0
	for i := range o {
		l := &o[i]
		kept[i] = l.control || l.role == "iframe" || l.role == "cut" || l.isDialog() || l.has("scrollable")
		switch {
		case l.control && l.name == "" && l.text == "":
			wanted, depth = maxDescribingLines, l.depth
		case l.depth <= depth:
			wanted = 0
		case wanted > 0 && !kept[i] && (l.name != "" || l.text != ""):
			kept[i] = true
			wanted--
		}
	}
	return o.only(kept)
}

func (l *line) isDialog() bool { return strings.HasSuffix(l.role, "dialog") }

func (l *line) has(state string) bool { return strings.Contains(l.states, state) }

// finder tests a line. It reads `/pattern/` as a regular expression and anything else as words, both in any case.
type finder func(*line) bool

func newFinder(query string) (finder, error) {
	if len(query) > maxFindBytes {
		return nil, fault.New(fault.Limit, "find has %d bytes, over the limit of %d. Search for a few words.", len(query), maxFindBytes)
	}
	words := strings.ToLower(strings.Join(strings.Fields(query), " "))
	test := func(text string) bool { return strings.Contains(strings.ToLower(text), words) }
	if source := strings.TrimSuffix(query, "i"); len(source) > 2 && source[0] == '/' && source[len(source)-1] == '/' {
		pattern, err := regexp.Compile("(?i)" + source[1:len(source)-1])
		if err != nil {
			return nil, fault.New(fault.InvalidArgument, "find is not a valid regular expression: %w. Correct it, or leave out the slashes.", err)
		}
		test = pattern.MatchString
	}
	// A query such as `button "Save"` or `[checked]` is meant for the whole line.
	wholeLine := strings.ContainsAny(query, `"[`)
	return func(l *line) bool {
		return l.name != "" && test(l.name) || l.text != "" && test(l.text) || l.url != "" && test(l.url) ||
			l.control && l.role == words || wholeLine && test(l.String())
	}, nil
}

// find keeps each matching line with its ancestors, its children and the rest of its row, which has its buttons.
func (o outline) find(matches finder) outline {
	kept := make([]bool, len(o))
	parents := o.ancestry()
	sizes := make([]int, len(o))
	for i, parent := range slices.Backward(parents) {
		if sizes[i]++; parent >= 0 {
			sizes[parent] += sizes[i]
		}
	}
	for i := range o {
		if !matches(&o[i]) {
			continue
		}
		parents.keep(kept, i)
		whole := -1
		for up := range parents.upFrom(i) {
			if sizes[up] > maxContextLines {
				break
			}
			isItem := o[up].role == "row" || o[up].role == "listitem"
			if up == i || isItem {
				whole = up
			}
			if isItem {
				break
			}
		}
		for j := whole; whole >= 0 && j < whole+sizes[whole]; j++ {
			kept[j] = true
		}
	}
	return o.only(kept)
}
