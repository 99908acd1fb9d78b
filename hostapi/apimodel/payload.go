package apimodel

import (
	"cmp"
	"io"
	"mime"
	"mime/multipart"
	"net/url"
	"strings"

	"github.com/sitehand/sitehand/scripts/plugins/netlog"
	"github.com/sitehand/sitehand/scripts/plugins/sdk"
)

const (
	formType      = "application/x-www-form-urlencoded"
	multipartType = "multipart/form-data"
	binaryType    = "application/octet-stream"
	longestText   = 300 // of an example that is not JSON
)

// body is what one side of a call carried. A stream or a socket carries several texts.
type body struct {
	contentType string
	texts       []string
	binary      bool
}

func requestBody(s *sample) body { return bodyOf(s, &s.Request, s.request, true) }

func responseBody(s *sample) body {
	b := bodyOf(s, &s.Response, s.response, false)
	b.contentType = cmp.Or(b.contentType, s.MimeType)
	return b
}

func bodyOf(s *sample, side *netlog.Side, text string, sent bool) body {
	b := body{contentType: side.Header("content-type"), binary: side.Base64Chars > 0}
	switch mimeType := mimeTypeOf(b.contentType); {
	case s.Type == netlog.WebSocket:
		for _, message := range s.Messages {
			if message.Sent == sent && message.Data != "" {
				b.texts = append(b.texts, message.Data)
			}
		}
	case mimeType == "text/event-stream":
		for line := range strings.Lines(text) {
			if data, ok := strings.CutPrefix(line, "data:"); ok {
				b.texts = append(b.texts, strings.TrimSpace(data))
			}
		}
	case strings.HasSuffix(mimeType, "ndjson") || strings.HasSuffix(mimeType, "jsonl"):
		b.texts = strings.FieldsFunc(text, func(c rune) bool { return c == '\n' })
	case text != "":
		b.texts = []string{text}
	}
	return b
}

func mimeTypeOf(contentType string) string {
	mimeType, _, _ := strings.Cut(contentType, ";")
	return strings.ToLower(strings.TrimSpace(mimeType))
}

// payloadOf merges one side of the samples. It is nil if none had a body.
func payloadOf(samples []*sample, side func(*sample) body) *netlog.Payload {
	var merged shape
	var payload netlog.Payload
	for _, s := range samples {
		b := side(s)
		if b.binary {
			merged.kinds |= netlog.File
			payload.MimeType = cmp.Or(payload.MimeType, mimeTypeOf(b.contentType), binaryType)
		}
		for _, text := range b.texts {
			if example, isJSON := merged.addBody(b.contentType, text); payload.Example == "" || isJSON && len(payload.Example) <= len("[]") {
				payload = netlog.Payload{MimeType: mimeTypeOf(b.contentType), Example: example(), IsJSON: isJSON}
			}
		}
	}
	if merged.kinds == 0 {
		return nil
	}
	if payload.IsJSON {
		payload.MimeType = cmp.Or(payload.MimeType, "application/json")
	}
	payload.MimeType, payload.Schema = cmp.Or(payload.MimeType, "text/plain"), *merged.schema()
	return &payload
}

// addBody goes by what a body holds, since JSON is often sent under another type.
func (s *shape) addBody(contentType, text string) (example func() string, isJSON bool) {
	if value := parseJSON(text); value.Exists() || isJSONScalar(contentType, text, &value) {
		s.addJSON(value, 0)
		return func() string { return shorten(value) }, true
	}
	fields := formFields(contentType, text)
	if fields == nil {
		s.kinds |= netlog.String
		return func() string { return cutText(strings.TrimSpace(text), longestText) }, false
	}
	s.openObject()
	for _, field := range fields {
		if field.isFile {
			s.field(field.name).kinds |= netlog.File
		} else {
			s.field(field.name).kinds |= netlog.String
		}
	}
	return func() string { return formExample(fields) }, false
}

func cutText(text string, limit int) string {
	if cut := sdk.Cut(text, limit); len(cut) < len(text) {
		return cut + "…"
	}
	return text
}

// field is a member of a query or a form. The value of a file is its name.
type field struct {
	name, value string
	isFile      bool
}

func formExample(fields []field) string {
	lines := make([]string, 0, len(fields))
	for _, f := range fields[:min(len(fields), exampleKeys)] {
		lines = append(lines, f.name+"="+cutText(f.value, exampleChars))
	}
	return strings.Join(lines, "\n")
}

// formFields is nil for a body that is not a form.
func formFields(contentType, text string) []field {
	switch mimeTypeOf(contentType) {
	case formType:
		if !parseJSON(text).Exists() {
			return queryFields(text)
		}
	case multipartType:
		_, parameters, _ := mime.ParseMediaType(contentType)
		return multipartFields(multipart.NewReader(strings.NewReader(text), parameters["boundary"]))
	}
	return nil
}

// queryFields keeps the order and the malformed pairs that url.ParseQuery drops.
func queryFields(query string) (fields []field) {
	for pair := range strings.SplitSeq(query, "&") {
		if name, value, _ := strings.Cut(pair, "="); name != "" {
			fields = append(fields, field{name: queryUnescape(name), value: queryUnescape(value)})
		}
	}
	return fields
}

func queryUnescape(text string) string {
	if plain, err := url.QueryUnescape(text); err == nil {
		return plain
	}
	return text
}

func multipartFields(reader *multipart.Reader) (fields []field) {
	for {
		part, err := reader.NextRawPart()
		if err != nil {
			return fields
		}
		if strings.Contains(part.Header.Get("Content-Disposition"), "filename=") {
			fields = append(fields, field{part.FormName(), part.FileName(), true})
			continue
		}
		value, _ := io.ReadAll(part) // A cut body still gives the start of its last field.
		fields = append(fields, field{name: part.FormName(), value: string(value)})
	}
}
