package apimodel

import (
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/sitehand/sitehand/scripts/plugins/netlog"
	"github.com/sitehand/sitehand/scripts/plugins/record"
)

// longestCallBody bounds the body that a call spells out.
const longestCallBody = 20_000

// call returns a JavaScript expression that repeats the sample, reading each credential from where the page keeps it.
func (s site) call(sample *sample) string {
	target := s.target(sample)
	switch sample.Type {
	case netlog.WebSocket:
		if protocols := sample.Request.Header("sec-websocket-protocol"); protocols != "" {
			target += ", " + quote(protocols) + `.split(", ")`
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
			headers = append(headers, quote(header.name)+": "+s.value(sample, netlog.InHeader, header.name, header.value))
		}
	}
	if headers != nil {
		options = append(options, "headers: "+block("{", headers, "}", "  "))
	}
	if body := s.body(sample); body != "" {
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

// read returns the expression for a redacted value, or "" if it is not one or has no known source.
func (s site) read(sample *sample, in, name, value string) string {
	index, known := s.indexes[keyOf(sample.origin, in, name)]
	if !known || !strings.HasSuffix(value, record.Marker) || s.credentials[index].Read == "" {
		return ""
	}
	if scheme := strings.TrimSuffix(value, record.Marker); scheme != "" {
		return quote(scheme) + " + " + s.credentials[index].Read
	}
	return s.credentials[index].Read
}

func (s site) value(sample *sample, in, name, value string) string {
	if read := s.read(sample, in, name, value); read != "" {
		return read
	}
	return quote(value)
}

func (s site) target(sample *sample) string {
	text := sample.url.Opaque
	if sample.origin != s.origin || strings.HasPrefix(text, "//") {
		text = sample.origin + text
	}
	if sample.url.RawQuery == "" {
		return quote(text)
	}
	var pieces []string
	separator := "?"
	for pair := range strings.SplitSeq(sample.url.RawQuery, "&") {
		name, value, _ := strings.Cut(pair, "=")
		if read := s.read(sample, netlog.InQuery, queryUnescape(name), queryUnescape(value)); read != "" {
			pieces, text = append(pieces, quote(text+separator+name+"="), "encodeURIComponent("+read+")"), ""
		} else {
			text += separator + pair
		}
		separator = "&"
	}
	if text != "" {
		pieces = append(pieces, quote(text))
	}
	return strings.Join(pieces, " + ")
}

func (s site) body(sample *sample) string {
	contentType := sample.Request.Header("content-type")
	fields := formFields(contentType, sample.request)
	switch value := parseJSON(sample.request); {
	case mimeTypeOf(contentType) == multipartType:
		return s.formPairs(sample, fields) + ".reduce((form, [name, value]) => (form.append(name, value), form), new FormData())"
	case sample.Request.Base64Chars > 0:
		return "new Blob([/* binary data */])"
	case sample.request == "":
		return ""
	case len(sample.request) > longestCallBody:
		return `"" /* too long to repeat here: see network.jsonl */`
	case fields != nil:
		return "new URLSearchParams(" + s.formPairs(sample, fields) + ")"
	case value.Exists() && gjson.Valid(sample.request) && !strings.Contains(sample.request, `"__proto__"`):
		var out strings.Builder
		writeJSON(&out, value, jsonStyle{
			fits:   func(int, bool) bool { return true },
			scalar: func(path string, value gjson.Result) string { return s.jsonScalar(sample, path, value) },
		}, "", "  ")
		return "JSON.stringify(" + out.String() + ")"
	}
	return quote(sample.request)
}

func (s site) jsonScalar(sample *sample, path string, value gjson.Result) string {
	switch {
	case value.Type == gjson.String:
		return s.value(sample, netlog.InBody, path, value.Str)
	case value.Type == gjson.Number && len(value.Raw) > 15: // JavaScript would round it
		return "JSON.rawJSON(" + quote(value.Raw) + ")"
	}
	return value.Raw
}

func (s site) formPairs(sample *sample, fields []field) string {
	if len(fields) == 0 {
		return "[]"
	}
	pairs := make([]string, len(fields))
	for i, f := range fields {
		value := `new File(["…"], ` + quote(f.value) + ")"
		if !f.isFile {
			value = s.value(sample, netlog.InBody, f.name, cutText(f.value, longestCallBody))
		}
		pairs[i] = "[" + quote(f.name) + ", " + value + "]"
	}
	return block("[", pairs, "]", "  ")
}
