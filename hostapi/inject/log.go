package inject

import "fmt"

const (
	maxLogLines = 1000
	maxLogBytes = 1_000_000
)

// Log bounds what one script prints. It cuts no line, since a secret that is cut cannot be redacted.
type Log struct {
	lines, bytes int
	full         bool
}

// Admit returns the line to keep, if any. For the first that does not fit, that is a note which says so.
func (l *Log) Admit(line string) (kept string, ok bool) {
	if l.full {
		return "", false
	}
	l.lines, l.bytes = l.lines+1, l.bytes+len(line)
	if l.full = l.lines > maxLogLines || l.bytes > maxLogBytes; l.full {
		return fmt.Sprintf("(the rest is left out: a log holds %d lines and %d bytes)", maxLogLines, maxLogBytes), true
	}
	return line, true
}

// Thrown returns the text of what a script threw, or a note in place of one that is longer than a whole log.
func Thrown(text string) string {
	if len(text) > maxLogBytes {
		return fmt.Sprintf("the script threw %d bytes of text, which are left out. Throw a shorter message.", len(text))
	}
	return text
}
