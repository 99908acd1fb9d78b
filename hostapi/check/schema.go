package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sitehand/sitehand/scripts/plugins/netlog"
)

const (
	maxChanges    = 20
	maxFieldNames = 64
)

func payloadChanges(side string, was, now *netlog.Payload) []string {
	if was == nil || now == nil {
		return nil
	}
	if was.IsJSON != now.IsJSON && was.MimeType != now.MimeType {
		return []string{fmt.Sprintf("the %s is now %s, and was %s", side, now.MimeType, was.MimeType)}
	}
	changes := schemaChanges(nil, side, &was.Schema, &now.Schema)
	if more := len(changes) - maxChanges; more > 0 {
		changes = append(changes[:maxChanges], fmt.Sprintf("the %s has %d more changes", side, more))
	}
	return changes
}

// schemaChanges leaves out what other data would explain: a null, an empty list, a field that only some items have.
func schemaChanges(changes []string, path string, was, now *netlog.Schema) []string {
	if was == nil || now == nil {
		return changes
	}
	if before, after := kindNames(was.Kinds), kindNames(now.Kinds); len(before) > 0 &&
		slices.ContainsFunc(after, func(kind string) bool { return !slices.Contains(before, kind) }) {
		return append(changes, fmt.Sprintf("%s is now %s, and was %s", path, strings.Join(after, " or "), strings.Join(before, " or ")))
	}
	changes = schemaChanges(changes, path+"[]", was.Items, now.Items)
	changes = schemaChanges(changes, path+".*", was.Values, now.Values)
	if was.Kinds&now.Kinds&netlog.Object == 0 || was.Values != nil || now.Values != nil {
		return changes
	}
	fields := map[string]*netlog.Field{}
	for i := range now.Fields {
		fields[now.Fields[i].Name] = &now.Fields[i]
	}
	for i := range was.Fields {
		field := &was.Fields[i]
		if twin := fields[field.Name]; twin != nil {
			changes = schemaChanges(changes, path+"."+field.Name, &field.Schema, &twin.Schema)
		} else if !field.Optional {
			changes = append(changes, path+"."+field.Name+" is gone")
		}
		delete(fields, field.Name)
	}
	for _, field := range now.Fields {
		if fields[field.Name] != nil && !field.Optional {
			changes = append(changes, path+"."+field.Name+" is new")
		}
	}
	return changes
}

func kindNames(kinds int) (names []string) {
	for _, kind := range [...]struct {
		bits int
		name string
	}{
		{netlog.Boolean, "a boolean"}, {netlog.Integer | netlog.Number, "a number"}, {netlog.String, "a string"},
		{netlog.Object, "an object"}, {netlog.Array, "an array"}, {netlog.File, "a file"},
	} {
		if kinds&kind.bits != 0 {
			names = append(names, kind.name)
		}
	}
	return names
}

// fieldNames returns the first names in an endpoint's request and first response, at any depth.
func fieldNames(e *netlog.Endpoint) (names []string) {
	var visit func(*netlog.Schema)
	visit = func(s *netlog.Schema) {
		if s == nil {
			return
		}
		for i := 0; i < len(s.Fields) && len(names) < maxFieldNames; i++ {
			names = append(names, s.Fields[i].Name)
			visit(&s.Fields[i].Schema)
		}
		visit(s.Items)
		visit(s.Values)
	}
	if e.Request != nil {
		visit(&e.Request.Schema)
	}
	if len(e.Responses) > 0 && e.Responses[0].Payload != nil {
		visit(&e.Responses[0].Payload.Schema)
	}
	return names
}
