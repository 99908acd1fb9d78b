package sdk

import "strings"

// Prose writes text so that Markdown shows it as it is, on one line. It is safe in a table cell,
// and anywhere else but the very start of a line.
func (f *File) Prose(text string) *File {
	start := 0
	for i := range len(text) {
		switch text[i] {
		case '\n', '\r':
			f.Raw(text[start:i]).Raw(" ")
			start = i + 1
		case '\\', '`', '*', '_', '[', ']', '<', '>', '|', '&', '~', '#':
			f.Raw(text[start:i]).Raw(`\`)
			start = i
		}
	}
	return f.Raw(text[start:])
}

// Code writes text as a Markdown code span, on one line.
func (f *File) Code(text string) *File {
	if text == "" {
		return f
	}
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\n", " "), "\r", " ")
	fence, pad := fenceFor(text, 1), ""
	if len(fence) > 1 {
		pad = " "
	}
	return f.Raw(fence).Raw(pad).Raw(text).Raw(pad).Raw(fence)
}

// CodeCell is Code for a table cell, where a bar would end the cell even inside a span.
func (f *File) CodeCell(text string) *File { return f.Code(strings.ReplaceAll(text, "|", `\|`)) }

// CodeBlock writes text as a fenced block that the text cannot close.
func (f *File) CodeBlock(language, text string) *File {
	fence := fenceFor(text, 3)
	return f.Raw(fence).Raw(language).Raw("\n").Raw(strings.TrimSuffix(text, "\n")).Raw("\n").Raw(fence).Raw("\n")
}

// fenceFor returns a run of backticks longer than any in text.
func fenceFor(text string, length int) string {
	run := 0
	for i := range len(text) {
		if run++; text[i] != '`' {
			run = 0
		}
		length = max(length, run+1)
	}
	return strings.Repeat("`", length)
}
