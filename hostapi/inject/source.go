package inject

import (
	"fmt"
	"strings"
)

// Tidy drops what editors and shells add to a script, and keeps its lines. Blank source becomes empty.
func Tidy(source string) string {
	source = strings.TrimPrefix(source, "\ufeff")
	if strings.TrimSpace(source) == "" {
		return ""
	}
	if rest, ok := strings.CutPrefix(source, "#!"); ok {
		source = "//" + rest
	}
	// JavaScript reads all three line ends alike, even in a template.
	return strings.ReplaceAll(strings.ReplaceAll(source, "\r\n", "\n"), "\r", "\n")
}

// Form is the shape in which a script was written.
type Form int

// The forms of a script.
const (
	// Statements is the body of an async function.
	Statements Form = iota
	// Function is one function, which is to be called.
	Function
	// Invocation is one function that calls itself, whose result is to be awaited.
	Invocation
)

// Body turns source into an async function that starts on the line before the source's first.
// A Function is given args.
func (f Form) Body(source, args string) string {
	before, after := "", ""
	switch f {
	case Function:
		before, after = "const $ß =", ";return $ß("+args+")"
	case Invocation:
		before, after = "const $ß =", ";return $ß"
	}
	return "async function () {" + before + "\n" + source + "\n" + after + "}"
}

// maxQuotedLine keeps a minified script out of an error.
const maxQuotedLine = 200

// Place names a position in source, counted from 1, on a new line. It quotes a line whole or not at all,
// since a secret that is cut cannot be redacted.
func Place(source string, line, column int) string {
	return placeAmong(strings.Split(source, "\n"), line, column)
}

func placeAmong(lines []string, line, column int) string {
	switch {
	case line < 1:
		return ""
	case line > len(lines):
		return "\n  at the end of the script"
	}
	place := fmt.Sprintf("\n  at line %d, column %d", line, column)
	if text := strings.TrimSpace(lines[line-1]); len(text) <= maxQuotedLine {
		place += ": " + text
	}
	return place
}
