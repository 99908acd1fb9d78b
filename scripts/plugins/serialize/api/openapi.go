package api

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/sitehand/sitehand/scripts/plugins/netlog"
	"github.com/sitehand/sitehand/scripts/plugins/record"
	"github.com/sitehand/sitehand/scripts/plugins/sdk"
)

// operation is the endpoints that share a path and a method. OpenAPI has room for only one of them, so
// GraphQL operations and other hosts become alternatives within it.
type operation []*netlog.Endpoint

func writeOpenAPI(f *sdk.File, log *netlog.Log, meta *record.Meta) {
	j := f.Object()
	j.Key("openapi").Quote("3.1.0")
	object(j, "info", func() {
		j.Key("title").Quote(cmp.Or(meta.Host, "site"))
		j.Key("version").Quote(meta.CapturedAt)
		j.Key("description").Quote("Inferred from recorded traffic. Secrets are replaced by " + record.Marker + ".")
	})
	if len(log.Endpoints) > 0 {
		writeServers(j, []string{log.Endpoints[0].Origin})
	}
	object(j, "paths", func() {
		paths, byPath := group(describable(log), func(e *netlog.Endpoint) string { return e.Path })
		for _, path := range paths {
			object(j, path, func() {
				methods, byMethod := group(byPath[path], func(e *netlog.Endpoint) string { return strings.ToLower(e.Method) })
				for _, method := range methods {
					object(j, method, func() { writeOperation(j, byMethod[method], log) })
				}
			})
		}
	})
	object(j, "components", func() {
		object(j, "schemas", func() {
			for i := range log.Endpoints {
				eachPayload(&log.Endpoints[i], func(name string, p *netlog.Payload) { writeSchema(j, name, &p.Schema) })
			}
		})
		object(j, "securitySchemes", func() { writeSecuritySchemes(j, log.Credentials) })
	})
	j.End()
}

func object(j *sdk.JSON, name string, members func()) {
	j.Key(name)
	j.Object()
	members()
	j.End()
}

// objects writes a member that is an array of objects, unless it would be empty.
func objects[Item any](j *sdk.JSON, name string, items []Item, members func(Item)) {
	if len(items) == 0 {
		return
	}
	j.Key(name)
	j.Array()
	for _, item := range items {
		j.Item()
		j.Object()
		members(item)
		j.End()
	}
	j.End()
}

// group keeps the order in which keys first appear.
func group[Item any](items []Item, keyOf func(Item) string) (keys []string, groups map[string][]Item) {
	groups = map[string][]Item{}
	for _, item := range items {
		key := keyOf(item)
		if groups[key] == nil {
			keys = append(keys, key)
		}
		groups[key] = append(groups[key], item)
	}
	return keys, groups
}

// describable leaves out the methods that OpenAPI 3.1 has no place for, such as PROPFIND.
func describable(log *netlog.Log) (endpoints []*netlog.Endpoint) {
	for i := range log.Endpoints {
		switch e := &log.Endpoints[i]; e.Method {
		case "GET", "PUT", "POST", "DELETE", "OPTIONS", "HEAD", "PATCH", "TRACE": //nolint:usestdlibvars // net/http is too heavy for a module
			endpoints = append(endpoints, e)
		}
	}
	return endpoints
}

func writeServers(j *sdk.JSON, origins []string) {
	objects(j, "servers", origins, func(origin string) { j.Key("url").Quote(origin) })
}

// body is a payload under its name among the components.
type body struct {
	status, name string
	payload      *netlog.Payload
}

func writeOperation(j *sdk.JSON, op operation, log *netlog.Log) {
	var titles, triggers []string
	var requests, responses []body
	for _, e := range op {
		titles = append(titles, e.Title)
		for _, trigger := range e.Triggers {
			triggers = append(triggers, trigger.String())
		}
		if e.Request != nil && e.Method != "GET" { //nolint:usestdlibvars // net/http is too heavy for a module
			requests = append(requests, body{"", requestName(e), e.Request})
		}
		for _, r := range e.Responses {
			status := "default"
			if r.Status >= 100 && r.Status < 600 {
				status = strconv.Itoa(r.Status)
			}
			responses = append(responses, body{status, responseName(e, r.Status), r.Payload})
		}
	}
	j.Key("operationId").Quote(op[0].Name)
	j.Key("summary").Quote(strings.Join(titles, "; "))
	if triggers != nil {
		j.Strings("x-triggers", triggers)
	}
	if origins, _ := group(op, func(e *netlog.Endpoint) string { return e.Origin }); len(origins) > 1 || origins[0] != log.Endpoints[0].Origin {
		writeServers(j, origins)
	}
	writeOperationParameters(j, op)
	if requests != nil {
		object(j, "requestBody", func() { writeContent(j, requests) })
	}
	if responses == nil {
		responses = []body{{status: "default"}}
	}
	object(j, "responses", func() {
		statuses, byStatus := group(responses, func(b body) string { return b.status })
		for _, status := range statuses {
			object(j, status, func() {
				j.Key("description").Quote("As recorded")
				writeContent(j, slices.DeleteFunc(byStatus[status], func(b body) bool { return b.payload == nil }))
			})
		}
	})
	writeSecurity(j, op[0].Credentials, log.Credentials)
}

func writeOperationParameters(j *sdk.JSON, op operation) {
	var all []*netlog.Parameter
	for _, e := range op {
		for i := range e.Parameters {
			// OpenAPI describes these three elsewhere.
			name := strings.ToLower(e.Parameters[i].Name)
			if e.Parameters[i].In != netlog.InHeader || name != "accept" && name != "content-type" && name != "authorization" {
				all = append(all, &e.Parameters[i])
			}
		}
	}
	keys, byKey := group(all, func(p *netlog.Parameter) string { return p.In + " " + p.Name })
	objects(j, "parameters", keys, func(key string) {
		uses := byKey[key]
		j.Key("name").Quote(uses[0].Name)
		j.Key("in").Quote(uses[0].In)
		j.Key("required").Bool(len(uses) == len(op) && !slices.ContainsFunc(uses, func(p *netlog.Parameter) bool { return p.Optional }))
		writeSchema(j, "schema", &uses[0].Schema)
	})
}

func writeContent(j *sdk.JSON, bodies []body) {
	if len(bodies) == 0 {
		return
	}
	reference := func(b body) { j.Key("$ref").Quote("#/components/schemas/" + b.name) }
	mimeTypes, byType := group(bodies, func(b body) string { return b.payload.MimeType })
	object(j, "content", func() {
		for _, mimeType := range mimeTypes {
			object(j, mimeType, func() {
				object(j, "schema", func() {
					if alternatives := byType[mimeType]; len(alternatives) == 1 {
						reference(alternatives[0])
					} else {
						objects(j, "anyOf", alternatives, reference)
					}
				})
			})
		}
	})
}

func writeSchema(j *sdk.JSON, name string, s *netlog.Schema) {
	var types []string
	for _, kind := range kinds {
		if s.Kinds&kind.bit != 0 {
			types = append(types, kind.jsonSchema)
		}
	}
	object(j, name, func() {
		if types = slices.Compact(types); len(types) == 1 {
			j.Key("type").Quote(types[0])
		} else if types != nil {
			j.Strings("type", types)
		}
		if s.Kinds&netlog.File != 0 {
			j.Key("contentMediaType").Quote("application/octet-stream")
		}
		if s.Kinds&netlog.Array != 0 {
			writeSchema(j, "items", cmp.Or(s.Items, &netlog.Schema{}))
		}
		if s.Values != nil {
			writeSchema(j, "additionalProperties", s.Values)
		}
		writeProperties(j, s.Fields)
	})
}

func writeProperties(j *sdk.JSON, fields []netlog.Field) {
	if len(fields) == 0 {
		return
	}
	var required []string
	object(j, "properties", func() {
		for i := range fields {
			if writeSchema(j, fields[i].Name, &fields[i].Schema); !fields[i].Optional {
				required = append(required, fields[i].Name)
			}
		}
	})
	if required != nil {
		j.Strings("required", required)
	}
}

// schemeName is empty for a credential in a body, which OpenAPI does not count as security.
func schemeName(credentials []netlog.Credential, index int) string {
	if credentials[index].In == netlog.InBody {
		return ""
	}
	return credentials[index].In + strconv.Itoa(index+1)
}

func writeSecuritySchemes(j *sdk.JSON, credentials []netlog.Credential) {
	for i, c := range credentials {
		if schemeName(credentials, i) == "" {
			continue
		}
		object(j, schemeName(credentials, i), func() {
			if c.Scheme != "" && strings.EqualFold(c.Name, "authorization") {
				j.Key("type").Quote("http")
				j.Key("scheme").Quote(strings.ToLower(strings.TrimSpace(c.Scheme)))
			} else {
				j.Key("type").Quote("apiKey")
				j.Key("in").Quote(c.In)
				j.Key("name").Quote(c.Name)
			}
			j.Key("description").Quote(c.Source)
		})
	}
}

func writeSecurity(j *sdk.JSON, used []int, credentials []netlog.Credential) {
	used = slices.DeleteFunc(slices.Clone(used), func(index int) bool { return schemeName(credentials, index) == "" })
	if len(used) == 0 {
		return
	}
	objects(j, "security", [][]int{used}, func(together []int) {
		for _, index := range together {
			j.Strings(schemeName(credentials, index), nil)
		}
	})
}
