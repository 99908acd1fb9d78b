package apimodel

import (
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/sitehand/sitehand/scripts/plugins/netlog"
)

// longestCallBody bounds the body that a call spells out.
const longestCallBody = 20_000

const socketProtocols = "Sec-WebSocket-Protocol"

// call returns a JavaScript expression that repeats the sample, reading each credential from where the page keeps it.
func (s site) call(sample *sample) string {
	fill := s.tracer.fillerFor(sample)
	target := s.target(sample, fill)
	switch sample.Type {
	case netlog.WebSocket:
		if protocols := sample.Request.Header(socketProtocols); protocols != "" {
			target += ", (" + fill.code(netlog.InHeader, socketProtocols, protocols) + `).split(", ")`
		}
		return "new WebSocket(" + target + `).addEventListener("message", (event) => console.log(event.data))`
	case netlog.EventSource:
		return "new EventSource(" + target + `).addEventListener("message", (event) => console.log(event.data))`
	}
	var options, headers []string
	if sample.Method != http.MethodGet {
		options = append(options, "method: "+quote(sample.Method))
	}
	for _, header := range ownHeaders(sample.Entry) {
		// A FormData body brings a boundary of its own.
		if !strings.EqualFold(header.name, "content-type") || mimeTypeOf(header.value) != multipartType {
			headers = append(headers, quote(header.name)+": "+fill.code(netlog.InHeader, header.name, header.value))
		}
	}
	if headers != nil {
		options = append(options, "headers: "+block("{", headers, "}", "  "))
	}
	if body := fill.body(sample); body != "" {
		options = append(options, "body: "+body)
	}
	// Another origin that allows everyone refuses a call with credentials, so ask only where they were sent.
	if sample.origin != s.origin && sample.Request.Header("cookie") != "" {
		options = append(options, `credentials: "include"`)
	}
	if options == nil {
		return "await fetch(" + target + ")"
	}
	return "await fetch(" + target + ", " + block("{", options, "}", "") + ")"
}

func block(opener string, lines []string, closer, indent string) string {
	inner := "\n  " + indent
	return opener + inner + strings.Join(lines, ","+inner) + ",\n" + indent + closer
}

func (f filler) code(in, name, value string) string {
	code, _ := f.value(slot{in, name, value})
	return code
}

func (s site) target(sample *sample, fill filler) string {
	var pieces []string
	text := ""
	if sample.origin != s.origin || strings.HasPrefix(sample.url.Opaque, "//") {
		text = sample.origin
	}
	if path, filled := fill.value(slot{in: netlog.InPath, value: sample.url.Opaque}); filled {
		pieces, text = []string{quote(text), path}, ""
	} else {
		text += sample.url.Opaque
	}
	separator := "?"
	for pair := range strings.FieldsFuncSeq(sample.url.RawQuery, func(c rune) bool { return c == '&' }) {
		name, value, _ := strings.Cut(pair, "=")
		if code, filled := fill.value(slot{netlog.InQuery, queryUnescape(name), queryUnescape(value)}); filled {
			pieces, text = append(pieces, quote(text+separator+name+"="), "encodeURIComponent("+code+")"), ""
		} else {
			text += separator + pair
		}
		separator = "&"
	}
	return joinCode(append(pieces, quote(text)))
}

func (f filler) body(sample *sample) string {
	contentType := sample.Request.Header("content-type")
	fields := formFields(contentType, sample.request)
	switch value := parseJSON(sample.request); {
	case mimeTypeOf(contentType) == multipartType:
		return f.formPairs(fields) + ".reduce((form, [name, value]) => (form.append(name, value), form), new FormData())"
	case sample.Request.Base64Chars > 0:
		return "new Blob([/* binary data */])"
	case sample.request == "":
		return ""
	case len(sample.request) > longestCallBody:
		return `"" /* too long to repeat here: see network.jsonl */`
	case fields != nil:
		return "new URLSearchParams(" + f.formPairs(fields) + ")"
	case value.Exists() && gjson.Valid(sample.request) && !strings.Contains(sample.request, `"__proto__"`):
		var out strings.Builder
		writeJSON(&out, value, jsonStyle{
			fits:   func(int, bool) bool { return true },
			scalar: f.jsonScalar,
		}, "", "  ")
		return "JSON.stringify(" + out.String() + ")"
	}
	return f.code(wholeBody, "", sample.request)
}

func (f filler) jsonScalar(path string, value gjson.Result) string {
	switch {
	case value.Type == gjson.String:
		return f.code(netlog.InBody, path, value.Str)
	case value.Type == gjson.Number && len(value.Raw) > 15: // JavaScript would round it
		return "JSON.rawJSON(" + quote(value.Raw) + ")"
	}
	return value.Raw
}

func (f filler) formPairs(fields []field) string {
	if len(fields) == 0 {
		return "[]"
	}
	pairs := make([]string, len(fields))
	for i, field := range fields {
		value := `new File(["…"], ` + quote(field.value) + ")"
		if !field.isFile {
			value = f.code(netlog.InBody, field.name, cutText(field.value, longestCallBody))
		}
		pairs[i] = "[" + quote(field.name) + ", " + value + "]"
	}
	return block("[", pairs, "]", "  ")
}
