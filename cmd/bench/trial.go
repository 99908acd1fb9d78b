package main

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"time"
)

// A trial takes one sample. Its first error sticks and makes the later steps do nothing,
// so that an operation reads as a plain list of steps.
type trial struct {
	*session
	ctx context.Context
	// round counts from 0, which is the warm-up if the operation has one.
	round int
	// replyBytes is the size of all the text that the trial's verbs returned.
	replyBytes int
	err        error
}

// check fails the trial if err is not nil, and reports whether the trial is still sound.
func (t *trial) check(err error) bool {
	if t.err == nil {
		t.err = err
	}
	return t.err == nil
}

func (t *trial) expect(ok bool, format string, values ...any) {
	if !ok {
		t.check(fmt.Errorf(format, values...))
	}
}

func (t *trial) expectText(text, want string) {
	t.expect(strings.Contains(text, want), "%q is not in %.200q", want, text)
}

// expectPage checks that an expression has the wanted value in the page.
func (t *trial) expectPage(expression string, want any) {
	got := t.read(expression)
	t.expect(got == fmt.Sprint(want), "%s is %q, not %v", expression, got, want)
}

func (t *trial) do(v verb, inputs ...string) reply {
	if t.err != nil {
		return reply{}
	}
	got, err := t.session.do(t.ctx, v, inputs...)
	t.check(err)
	t.replyBytes += len(got.text)
	return got
}

// time is do with a stopwatch, in milliseconds.
func (t *trial) time(v verb, inputs ...string) (reply, float64) {
	start := time.Now()
	got := t.do(v, inputs...)
	return got, cmp.Or(got.ms, millisecondsSince(start))
}

func millisecondsSince(start time.Time) float64 {
	return float64(time.Since(start)) / float64(time.Millisecond)
}

// visit loads a URL, opening the session's page if this is its first.
func (t *trial) visit(address string) {
	if t.opened {
		t.do(navigate, address)
		return
	}
	t.opened = true
	t.do(open, address)
}

var fenced = regexp.MustCompile(`@@([^@\s"]*)@@`)

// read gives an expression's value as a string. The fence finds it in any contender's wording.
func (t *trial) read(expression string) string {
	got := t.do(evaluate, `["@@", encodeURIComponent((`+expression+`)), "@@"].join("")`)
	value, err := url.PathUnescape(t.find(fenced, got.text))
	t.check(err)
	return value
}

// awaitPaint lets the page finish drawing, which would otherwise run into the next contender's turn.
func (t *trial) awaitPaint() {
	t.do(evaluate, `new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done("drawn"))))`)
}

// find gives the first group of pattern's first match in text.
func (t *trial) find(pattern *regexp.Regexp, text string) string {
	match := pattern.FindStringSubmatch(text)
	if match == nil {
		t.check(fmt.Errorf("nothing matches %s in %.200q", pattern, text))
		return ""
	}
	return match[1]
}

// refIn gives the ref on the first line of a snapshot that has control, a pattern such as `button "Save"`.
func (t *trial) refIn(tree, control string) string {
	line := t.find(regexp.MustCompile(`(?m)^(.*`+control+`.*)$`), tree)
	return t.find(regexp.MustCompile(`(?:ref|uid)=(\w+)`), line)
}

// mark puts text that no earlier round had at the very end of the page, and lets it be drawn.
// A result that lacks it was stale or cut short.
func (t *trial) mark() string {
	text := fmt.Sprintf("End of round %d.", t.round)
	t.read(fmt.Sprintf(`Object.assign(
		document.getElementById("mark") ?? document.body.appendChild(document.createElement("p")),
		{id: "mark", textContent: %q}).offsetHeight`, text))
	t.awaitPaint()
	return text
}
