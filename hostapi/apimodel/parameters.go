package apimodel

import (
	"strings"

	"github.com/sitehand/sitehand/scripts/plugins/netlog"
)

func parameters(samples []*sample) []netlog.Parameter {
	variables := names(samples[0].segments)
	inPath := func(s *sample) (fields []field) {
		for i, name := range variables {
			if name != "" {
				fields = append(fields, field{name: name, value: queryUnescape(s.segments[i].text)})
			}
		}
		return fields
	}
	inQuery := func(s *sample) []field { return queryFields(s.url.RawQuery) }
	inHeader := func(s *sample) []field {
		fields := ownHeaders(s.Entry)
		for i := range fields {
			fields[i].name = strings.ToLower(fields[i].name)
		}
		return fields
	}
	all := mergeParameters(nil, netlog.InPath, samples, inPath)
	all = mergeParameters(all, netlog.InQuery, samples, inQuery)
	return mergeParameters(all, netlog.InHeader, samples, inHeader)
}

func mergeParameters(all []netlog.Parameter, in string, samples []*sample, fieldsOf func(*sample) []field) []netlog.Parameter {
	var merged shape
	examples := map[string]string{}
	for _, s := range samples {
		merged.openObject()
		for _, f := range fieldsOf(s) {
			if merged.field(f.name).addText(f.value); examples[f.name] == "" {
				examples[f.name] = cutText(f.value, exampleChars)
			}
		}
	}
	for _, f := range merged.schema().Fields {
		all = append(all, netlog.Parameter{In: in, Name: f.Name, Example: examples[f.Name], Optional: f.Optional, Schema: f.Schema})
	}
	return all
}

// ownHeaders returns the request headers that the page's code chose, without those a browser adds.
func ownHeaders(e *netlog.Entry) (fields []field) {
	for _, header := range e.Request.Headers {
		name := strings.ToLower(header.Name)
		switch name {
		case "accept-encoding", "accept-language", "cache-control", "connection", "content-length", "cookie", "dnt", "host",
			"if-modified-since", "if-none-match", "origin", "ping-from", "ping-to", "pragma", "priority", "referer", "upgrade",
			"upgrade-insecure-requests", "user-agent":
			continue
		case "accept":
			if header.Value == "*/*" || e.Type == netlog.Form {
				continue
			}
		}
		if !strings.HasPrefix(name, ":") && !strings.HasPrefix(name, "sec-") && !strings.HasPrefix(name, "proxy-") {
			fields = append(fields, field{name: header.Name, value: header.Value})
		}
	}
	return fields
}
