package api

import (
	"cmp"
	"strings"

	"github.com/sitehand/sitehand/scripts/plugins/netlog"
	"github.com/sitehand/sitehand/scripts/plugins/record"
	"github.com/sitehand/sitehand/scripts/plugins/sdk"
)

// mostFields bounds the fields listed for one body. api.d.ts has them all.
const mostFields = 60

func writeMarkdown(f *sdk.File, log *netlog.Log, meta *record.Meta) {
	f.Raw("# BFF API\n\n")
	count(f, len(log.Endpoints), "endpoint").Raw(", from ")
	count(f, len(log.Entries), "request").Raw(" recorded on ").Code(meta.URL).Raw(".\n\n")
	f.Raw("Secrets are replaced by " + record.Marker + "; names and shapes are kept. Paste a call into that tab's console, " +
		"a userscript or `site_inject`: it reads its credentials from the page. `api.d.ts` and `openapi.json` have the full types.\n")
	if len(log.Entries) == 0 {
		f.Raw("\nTo record calls, run `site_network` with `start`, use the page, and capture again.\n")
	}
	writeAuthentication(f, log.Credentials)
	for i := range log.Endpoints {
		writeEndpoint(f, &log.Endpoints[i], log.Credentials)
	}
}

func count(f *sdk.File, n int, noun string) *sdk.File {
	if f.Int(n).Raw(" ").Raw(noun); n != 1 {
		f.Raw("s")
	}
	return f
}

func writeAuthentication(f *sdk.File, credentials []netlog.Credential) {
	if len(credentials) == 0 {
		return
	}
	f.Raw("\n## Authentication\n\n")
	for i := range credentials {
		c := &credentials[i]
		writeCredentialName(f.Raw("- "), c)
		if c.Scheme != "" {
			f.Raw(" (").Prose(strings.TrimSpace(c.Scheme)).Raw(")")
		}
		writeSource(f.Raw(", sent to ").Code(c.Origin).Raw(": "), c.Source)
		if c.Read != "" {
			f.Raw(" Read it with ").Code(c.Read).Raw(".")
		}
		f.Raw("\n")
	}
}

// writeSource shows what a source has in double quotes as code.
func writeSource(f *sdk.File, source string) {
	for i, piece := range strings.Split(source, `"`) {
		if i%2 == 0 {
			f.Prose(piece)
		} else {
			f.Code(piece)
		}
	}
}

func writeCredentialName(f *sdk.File, c *netlog.Credential) {
	switch f.Raw(c.In); c.In {
	case netlog.InQuery:
		f.Raw(" parameter")
	case netlog.InBody:
		f.Raw(" field")
	}
	f.Raw(" ").Code(c.Name)
}

func writeEndpoint(f *sdk.File, e *netlog.Endpoint, credentials []netlog.Credential) {
	writeTitle(f.Raw("\n## "), e.Title)
	f.Raw("\n\n- calls: ").Int(e.Calls).Raw("\n")
	bullet(f, "status", len(e.Responses), func(i int) { f.Int(e.Responses[i].Status) })
	bullet(f, "failed", len(e.Failures), func(i int) { f.Code(e.Failures[i]) })
	bullet(f, "resource", len(e.Types), func(i int) { f.Raw(e.Types[i]) })
	for _, response := range e.Responses {
		if response.Payload != nil {
			f.Raw("- mime: ").Code(response.Payload.MimeType).Raw("\n")
			break
		}
	}
	bullet(f, "frame", len(e.Frames), func(i int) { f.Code(e.Frames[i]) })
	bullet(f, "credentials", len(e.Credentials), func(i int) { writeCredentialName(f, &credentials[e.Credentials[i]]) })
	for _, trigger := range e.Triggers {
		f.Raw("- trigger: ").Prose(trigger.String()).Raw(", ").Code(trigger.Selector).Raw("\n")
	}
	writeParameters(f, e.Parameters)
	if e.Request != nil {
		writeFields(f, "Request fields:", &e.Request.Schema)
		writeExample(f.Raw("\nRequest body: "), e.Request)
	}
	for _, response := range e.Responses {
		count(f.Raw("\n### Status ").Int(response.Status).Raw(" ("), response.Calls, "call").Raw(")\n")
		if response.Payload == nil {
			f.Raw("\nNo body.\n")
			continue
		}
		writeFields(f, "Response fields:", &response.Payload.Schema)
		writeExample(f.Raw("\nResponse body: "), response.Payload)
	}
	f.Raw("\n### Call it\n\n").CodeBlock("js", e.Call)
}

// writeTitle keeps an underscore inside a word as it is: Markdown gives it no meaning there, and paths are full of them.
func writeTitle(f *sdk.File, title string) {
	start := 0
	for i := 1; i+1 < len(title); i++ {
		if title[i] == '_' && isAlnum(title[i-1]) && isAlnum(title[i+1]) {
			f.Prose(title[start:i]).Raw("_")
			start = i + 1
		}
	}
	f.Prose(title[start:])
}

func isAlnum(c byte) bool { return (c|0x20)-'a' < 26 || c-'0' < 10 }

func bullet(f *sdk.File, label string, items int, write func(i int)) {
	if items == 0 {
		return
	}
	f.Raw("- ").Raw(label).Raw(": ")
	for i := range items {
		if i > 0 {
			f.Raw(", ")
		}
		write(i)
	}
	f.Raw("\n")
}

func writeParameters(f *sdk.File, parameters []netlog.Parameter) {
	if len(parameters) == 0 {
		return
	}
	f.Raw("\n| Parameter | In | Type | Example |\n|---|---|---|---|\n")
	for i := range parameters {
		p := &parameters[i]
		f.Raw("| ").CodeCell(p.Name).Raw(" | ").Raw(p.In).Raw(" | ").Prose(describe(&p.Schema))
		if p.Optional {
			f.Raw(", optional")
		}
		f.Raw(" | ").CodeCell(p.Example).Raw(" |\n")
	}
}

func writeExample(f *sdk.File, p *netlog.Payload) {
	f.Code(p.MimeType).Raw("\n")
	if p.Example == "" {
		return
	}
	language := "text"
	if p.IsJSON {
		language = "json"
	}
	f.Raw("\n").CodeBlock(language, p.Example)
}

// writeFields lists a body's fields, each level before the one below it if they do not all fit.
func writeFields(f *sdk.File, label string, s *netlog.Schema) {
	lines := fieldLines(nil, "", s, 0)
	if len(lines) == 0 {
		return
	}
	perDepth := map[int]int{}
	for _, line := range lines {
		perDepth[line.depth]++
	}
	deepest := 0
	for fitting := perDepth[0]; perDepth[deepest+1] > 0 && fitting+perDepth[deepest+1] <= mostFields; fitting += perDepth[deepest] {
		deepest++
	}
	f.Raw("\n").Raw(label).Raw("\n\n")
	shown := 0
	for _, line := range lines {
		if line.depth <= deepest && shown < mostFields {
			f.Raw("- ").Code(line.text).Raw(line.remark).Raw("\n")
			shown++
		}
	}
	if shown < len(lines) {
		f.Raw("- and ").Int(len(lines) - shown).Raw(" more, in `api.d.ts`\n")
	}
}

type fieldLine struct {
	text, remark string
	depth        int
}

func fieldLines(lines []fieldLine, path string, s *netlog.Schema, depth int) []fieldLine {
	if s.Items != nil {
		lines = fieldLines(lines, path+"[]", s.Items, depth)
	}
	if path != "" {
		path += "."
	}
	if s.Values != nil {
		lines = fieldLines(lines, path+"{key}", s.Values, depth)
	}
	for i := range s.Fields {
		field := &s.Fields[i]
		line := fieldLine{text: path + field.Name + ": " + describe(&field.Schema), depth: depth}
		if field.Optional {
			line.remark = " (optional)"
		}
		lines = fieldLines(append(lines, line), path+field.Name, &field.Schema, depth+1)
	}
	return lines
}

// describe names a schema's kinds without their fields: string | null.
func describe(s *netlog.Schema) string {
	var names []string
	for _, kind := range kinds {
		switch {
		case s.Kinds&kind.bit == 0:
		case kind.bit == netlog.Array && s.Items != nil && s.Items.Kinds&(s.Items.Kinds-1) == 0:
			names = append(names, describe(s.Items)+"[]")
		default:
			names = append(names, cmp.Or(kind.typeScript, kind.jsonSchema))
		}
	}
	return cmp.Or(strings.Join(names, " | "), "unknown")
}
