package scripts

import (
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// compact leaves out a page script's indentation and comment lines, and escapes all but ASCII. Each new document
// is sent these scripts, and takes a third less time over them. It goes by lines, inside template strings too.
func compact(source string) string {
	var out strings.Builder
	out.Grow(len(source))
	inComment := false
	for line := range strings.Lines(source) {
		line = strings.TrimSpace(line)
		if inComment || strings.HasPrefix(line, "/*") {
			var ends bool
			_, line, ends = strings.Cut(line, "*/")
			inComment = !ends
		}
		if line == "" || strings.HasPrefix(line, "//") {
			continue
		}
		for _, r := range line {
			if r < utf8.RuneSelf {
				out.WriteByte(byte(r))
				continue
			}
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(&out, `\u%04x`, unit)
			}
		}
		out.WriteByte('\n')
	}
	return out.String()
}
