package api

import (
	"strconv"
	"strings"

	"github.com/sitehand/sitehand/scripts/plugins/netlog"
	"github.com/sitehand/sitehand/scripts/plugins/sdk"
)

func writeTypes(f *sdk.File, log *netlog.Log) {
	f.Raw("// Inferred from recorded traffic. A field is optional or nullable only if a sample showed it so.\n")
	for i := range log.Endpoints {
		e := &log.Endpoints[i]
		if query := querySchema(e); query != nil {
			writeAlias(f, e.Name+"Query", query)
		}
		eachPayload(e, func(name string, p *netlog.Payload) { writeAlias(f, name, &p.Schema) })
	}
	f.Raw("\n/** The endpoints, by their headings in api.md. */\nexport interface Endpoints {\n")
	for i := range log.Endpoints {
		e := &log.Endpoints[i]
		f.Raw("  ")
		quoteForTypeScript(f, e.Title).Raw(": {\n")
		if querySchema(e) != nil {
			f.Raw("    query: ").Raw(e.Name).Raw("Query;\n")
		}
		if e.Request != nil {
			f.Raw("    request: ").Raw(requestName(e)).Raw(";\n")
		}
		f.Raw("    responses: {")
		for _, response := range e.Responses {
			name := "null"
			if response.Payload != nil {
				name = responseName(e, response.Status)
			}
			f.Raw(" ").Int(response.Status).Raw(": ").Raw(name).Raw(";")
		}
		f.Raw(" };\n  };\n")
	}
	f.Raw("}\n")
}

// eachPayload names an endpoint's bodies as both api.d.ts and openapi.json do.
func eachPayload(e *netlog.Endpoint, visit func(name string, p *netlog.Payload)) {
	if e.Request != nil {
		visit(requestName(e), e.Request)
	}
	for _, response := range e.Responses {
		if response.Payload != nil {
			visit(responseName(e, response.Status), response.Payload)
		}
	}
}

func requestName(e *netlog.Endpoint) string { return e.Name + "Request" }

func responseName(e *netlog.Endpoint, status int) string {
	if status == e.Responses[0].Status && status < 300 {
		return e.Name + "Response"
	}
	return e.Name + "Response" + strconv.Itoa(status)
}

func querySchema(e *netlog.Endpoint) *netlog.Schema {
	var fields []netlog.Field
	for _, p := range e.Parameters {
		if p.In == netlog.InQuery {
			fields = append(fields, netlog.Field{Name: p.Name, Optional: p.Optional, Schema: p.Schema})
		}
	}
	if fields == nil {
		return nil
	}
	return &netlog.Schema{Kinds: netlog.Object, Fields: fields}
}

func writeAlias(f *sdk.File, name string, s *netlog.Schema) {
	writeType(f.Raw("\nexport type ").Raw(name).Raw(" = "), s, 0)
	f.Raw(";\n")
}

func writeType(f *sdk.File, s *netlog.Schema, depth int) {
	if s == nil || s.Kinds == 0 {
		f.Raw("unknown")
		return
	}
	separator := ""
	for _, kind := range kinds {
		if s.Kinds&kind.bit == 0 {
			continue
		}
		f.Raw(separator)
		separator = " | "
		switch kind.bit {
		case netlog.Object:
			writeObjectType(f, s, depth)
		case netlog.Array:
			writeType(f.Raw("Array<"), s.Items, depth)
			f.Raw(">")
		default:
			f.Raw(kind.typeScript)
		}
	}
}

var kinds = [...]struct {
	bit                    int
	jsonSchema, typeScript string
}{
	{netlog.Object, "object", ""},
	{netlog.Array, "array", ""},
	{netlog.String, "string", "string"},
	{netlog.File, "string", "Blob"},
	{netlog.Integer, "integer", "number"},
	{netlog.Number, "number", "number"},
	{netlog.Boolean, "boolean", "boolean"},
	{netlog.Null, "null", "null"},
}

func writeObjectType(f *sdk.File, s *netlog.Schema, depth int) {
	if len(s.Fields) == 0 {
		writeType(f.Raw("Record<string, "), s.Values, depth)
		f.Raw(">")
		return
	}
	indent := strings.Repeat("  ", depth)
	f.Raw("{\n")
	for i := range s.Fields {
		field := &s.Fields[i]
		if f.Raw(indent).Raw("  "); isIdentifier(field.Name) {
			f.Raw(field.Name)
		} else {
			quoteForTypeScript(f, field.Name)
		}
		if field.Optional {
			f.Raw("?")
		}
		writeType(f.Raw(": "), &field.Schema, depth+1)
		f.Raw(";\n")
	}
	f.Raw(indent).Raw("}")
}

// quoteForTypeScript also escapes the two Unicode line separators, at which older compilers end a string.
func quoteForTypeScript(f *sdk.File, text string) *sdk.File {
	f.Raw(`"`)
	for {
		i := strings.IndexAny(text, "\u2028\u2029")
		if i < 0 {
			return f.Escape(text).Raw(`"`)
		}
		f.Escape(text[:i]).Raw(`\u202`).Int(int(text[i+2] & 15))
		text = text[i+len("\u2028"):]
	}
}

func isIdentifier(name string) bool {
	for i, c := range []byte(name) {
		if (c|0x20)-'a' >= 26 && c != '_' && c != '$' && (i == 0 || c-'0' >= 10) {
			return false
		}
	}
	return name != ""
}
