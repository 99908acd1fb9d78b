package sdk

import "unicode/utf8"

// Quote writes text as a JSON string, which is also a JavaScript one.
func (f *File) Quote(text string) *File { return f.Raw(`"`).Escape(text).Raw(`"`) }

// Escape writes text as part of a JSON string. Bytes that are not UTF-8 become U+FFFD.
func (f *File) Escape(text string) *File {
	const hex = "0123456789abcdef"
	start := 0
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c >= ' ' && c < utf8.RuneSelf && c != '"' && c != '\\' {
			continue
		}
		if c >= utf8.RuneSelf {
			if _, size := utf8.DecodeRuneInString(text[i:]); size > 1 {
				i += size - 1
				continue
			}
		}
		f.Raw(text[start:i])
		start = i + 1
		switch {
		case c == '"' || c == '\\':
			f.buffer = append(f.buffer, '\\', c)
		case c == '\n':
			f.Raw(`\n`)
		case c < ' ':
			f.buffer = append(f.buffer, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		default:
			f.Raw("\uFFFD")
		}
	}
	return f.Raw(text[start:])
}

// JSON writes a document indented by two spaces, and places the commas.
type JSON struct {
	file    *File
	closers []byte
	empty   bool
}

// Object starts a document that is an object.
func (f *File) Object() *JSON { return (&JSON{file: f}).open("{", '}') }

// Key starts a member of the open object, and returns the file for its value.
func (j *JSON) Key(name string) *File { return j.Item().Quote(name).Raw(": ") }

// Item starts an element of the open array, and returns the file for its value.
func (j *JSON) Item() *File {
	if !j.empty {
		j.file.Raw(",")
	}
	j.empty = false
	return j.newLine()
}

// Object opens an object as the value that Key or Item started.
func (j *JSON) Object() *JSON { return j.open("{", '}') }

// Array opens an array as the value that Key or Item started.
func (j *JSON) Array() *JSON { return j.open("[", ']') }

// End closes the innermost object or array. The outermost one ends its line too.
func (j *JSON) End() {
	last := len(j.closers) - 1
	closer := j.closers[last]
	j.closers = j.closers[:last]
	if !j.empty {
		j.newLine()
	}
	j.empty = false
	j.file.buffer = append(j.file.buffer, closer)
	if last == 0 {
		j.file.Raw("\n")
	}
}

// Strings writes a member that is an array of strings, on one line.
func (j *JSON) Strings(name string, values []string) {
	file := j.Key(name).Raw("[")
	for i, value := range values {
		if i > 0 {
			file.Raw(", ")
		}
		file.Quote(value)
	}
	file.Raw("]")
}

func (j *JSON) open(opener string, closer byte) *JSON {
	j.file.Raw(opener)
	j.closers, j.empty = append(j.closers, closer), true
	return j
}

func (j *JSON) newLine() *File {
	j.file.Raw("\n")
	for range j.closers {
		j.file.Raw("  ")
	}
	return j.file
}
