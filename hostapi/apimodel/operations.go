package apimodel

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

// splitOperations names the GraphQL or JSON-RPC operation of a call, and takes a batch apart.
func splitOperations(whole sample) []sample {
	body := parseJSON(whole.request)
	if !body.IsArray() {
		whole.operation = operationOf(body)
		if query := whole.url.Query(); whole.operation == "" {
			whole.operation = graphQLName(query.Get("operationName"), query.Get("query"), query.Has("extensions"))
		}
		return []sample{whole}
	}
	answers := parseJSON(whole.response).Array()
	byID := map[string]gjson.Result{}
	for _, answer := range answers {
		byID[answer.Get("id").Raw] = answer
	}
	var parts []sample
	for i, request := range body.Array() {
		part := whole
		if part.operation = operationOf(request); part.operation == "" {
			return []sample{whole}
		}
		part.request, part.response = request.Raw, ""
		if id := request.Get("id"); id.Exists() {
			part.response = byID[id.Raw].Raw
		} else if i < len(answers) && !request.Get("jsonrpc").Exists() {
			part.response = answers[i].Raw
		}
		parts = append(parts, part)
	}
	if parts == nil {
		return []sample{whole}
	}
	return parts
}

func operationOf(request gjson.Result) string {
	if !request.IsObject() {
		return ""
	}
	if method := request.Get("method").Str; method != "" &&
		(request.Get("jsonrpc").Exists() || request.Get("params").Exists() && request.Get("id").Exists()) {
		return method
	}
	return graphQLName(request.Get("operationName").Str, request.Get("query").Str, request.Get("extensions").Exists() || request.Get("variables").Exists())
}

// The operation's name, or else its first field. Fragments may come before it.
var graphQLOperation = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:(?:^|[}\n])\s*(?:query|mutation|subscription)\b\s*(\w*)[^{]*|^\s*)\{\s*([A-Za-z_]\w*)`)
})

// graphQLName is empty for what is not GraphQL. A persisted query has a name but no document.
func graphQLName(name, document string, persisted bool) string {
	if !strings.Contains(document, "{") {
		if persisted {
			return name
		}
		return ""
	}
	match := graphQLOperation().FindStringSubmatch(document)
	if match == nil {
		return ""
	}
	return cmp.Or(name, match[1], match[2])
}
