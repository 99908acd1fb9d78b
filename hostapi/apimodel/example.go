package apimodel

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/sitehand/sitehand/internal/jsonx"
)

// An example shows this much of each array, object and string, and stops opening more past exampleBytes.
const (
	exampleItems = 1
	exampleKeys  = 30
	exampleChars = 120
	exampleBytes = 1200
)

func isJSONScalar(contentType, text string, value *gjson.Result) bool {
	if !strings.HasSuffix(mimeTypeOf(contentType), "json") || strings.IndexAny(text, "[{") == 0 || len(text) > exampleBytes || !gjson.Valid(text) {
		return false
	}
	*value = gjson.Parse(text)
	return true
}

// shorten returns valid JSON with the start of each part of value.
func shorten(value gjson.Result) string {
	var out strings.Builder
	writeJSON(&out, value, jsonStyle{
		fits: func(index int, object bool) bool {
			return out.Len() < exampleBytes && (index < exampleItems || object && index < exampleKeys)
		},
		scalar: func(_ string, value gjson.Result) string {
			switch {
			case value.Type == gjson.String:
				return quote(cutText(value.Str, exampleChars))
			case value.Type == gjson.JSON || !gjson.Valid(value.Raw):
				return "null"
			}
			return value.Raw
		},
	}, "", "")
	return out.String()
}

// jsonStyle says which members writeJSON writes, and how it writes the values that it does not open.
type jsonStyle struct {
	fits   func(index int, object bool) bool
	scalar func(path string, value gjson.Result) string
}

func writeJSON(out *strings.Builder, value gjson.Result, style jsonStyle, path, indent string) {
	if value.Type != gjson.JSON || len(indent) > 2*deepestSchema {
		out.WriteString(style.scalar(path, value))
		return
	}
	object, brackets := value.IsObject(), "[]"
	if object {
		brackets = "{}"
	}
	out.WriteByte(brackets[0])
	written := 0
	value.ForEach(func(key, member gjson.Result) bool {
		if !style.fits(written, object) {
			return false
		}
		if written++; written > 1 {
			out.WriteByte(',')
		}
		out.WriteString("\n  " + indent)
		if object {
			out.WriteString(quote(key.Str) + ": ")
		}
		writeJSON(out, member, style, joinPath(path, key), indent+"  ")
		return true
	})
	if written > 0 {
		out.WriteString("\n" + indent)
	}
	out.WriteByte(brackets[1])
}

// joinPath names a member: user.password. The items of an array share its name.
func joinPath(path string, key gjson.Result) string {
	if path == "" || key.Type != gjson.String {
		return path + key.Str
	}
	return path + "." + key.Str
}

// quote writes text as a JSON string, which is also a JavaScript one.
func quote(text string) string {
	quoted, _ := jsonx.Marshal(text) // Any string can be encoded.
	return string(quoted)
}
