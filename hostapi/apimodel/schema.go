package apimodel

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/sitehand/sitehand/scripts/plugins/netlog"
)

// Below this depth a schema says only "object" or "array". An object with more keys is taken for a map.
const (
	deepestSchema = 12
	mostKeys      = 200
)

// parseJSON returns an object or array, whole or cut, and the zero result for any other text.
func parseJSON(text string) gjson.Result {
	text = strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))
	if len(text) < 2 {
		return gjson.Result{}
	}
	next := strings.TrimSpace(text[1:])
	isObject := text[0] == '{' && strings.IndexAny(next, `"}`) == 0
	isArray := text[0] == '[' && (strings.IndexAny(next, `"{[]-0123456789`) == 0 ||
		strings.HasPrefix(next, "true") || strings.HasPrefix(next, "false") || strings.HasPrefix(next, "null"))
	if !isObject && !isArray {
		return gjson.Result{}
	}
	return gjson.Parse(text)
}

// shape gathers the values seen in one place.
type shape struct {
	kinds   int
	objects int // how many of the values were objects
	seen    int // how many of its parent's objects had it
	last    int // the last of them, so that a repeated key counts once
	names   []string
	fields  map[string]*shape
	values  *shape
	items   *shape
}

func (s *shape) addJSON(value gjson.Result, depth int) {
	switch {
	case value.IsObject():
		s.openObject()
		if depth < deepestSchema {
			value.ForEach(func(key, member gjson.Result) bool {
				s.field(key.Str).addJSON(member, depth+1)
				return true
			})
		}
	case value.IsArray():
		s.kinds |= netlog.Array
		if depth < deepestSchema {
			value.ForEach(func(_, item gjson.Result) bool {
				orNew(&s.items).addJSON(item, depth+1)
				return true
			})
		}
	case value.Type == gjson.String:
		s.kinds |= netlog.String
	case value.Type == gjson.Number && strings.ContainsAny(value.Raw, ".eE"):
		s.kinds |= netlog.Number
	case value.Type == gjson.Number:
		s.kinds |= netlog.Integer
	case value.IsBool():
		s.kinds |= netlog.Boolean
	default:
		s.kinds |= netlog.Null
	}
}

// addText takes a value from a URL or a form, where everything is written as text.
func (s *shape) addText(text string) {
	switch {
	case text == "true" || text == "false":
		s.kinds |= netlog.Boolean
	case text != "" && len(text) < 16 && strings.Trim(text, "0123456789") == "" && (text[0] != '0' || text == "0"):
		s.kinds |= netlog.Integer
	default:
		s.kinds |= netlog.String
	}
	if s.kinds&(s.kinds-1) != 0 {
		s.kinds = netlog.String
	}
}

func (s *shape) openObject() {
	s.kinds |= netlog.Object
	s.objects++
}

// field returns the shape for a member of the object that was opened last.
func (s *shape) field(name string) *shape {
	field := s.fields[name]
	if field == nil {
		if len(s.names) == mostKeys || len(s.names) == 0 && isDataKey(name) {
			return orNew(&s.values)
		}
		if s.fields == nil {
			s.fields = map[string]*shape{}
		}
		field = &shape{}
		s.fields[name], s.names = field, append(s.names, name)
	}
	if field.last != s.objects {
		field.last = s.objects
		field.seen++
	}
	return field
}

// isDataKey is stricter than looksLikeID, since address_1 is a field's name.
func isDataKey(name string) bool {
	return looksLikeID(name) && (isDigit(name[0]) || len(name) >= 16 && !strings.Contains(name, "_"))
}

func orNew(s **shape) *shape {
	if *s == nil {
		*s = &shape{}
	}
	return *s
}

func (s *shape) schema() *netlog.Schema {
	if s == nil {
		return nil
	}
	schema := &netlog.Schema{Kinds: s.kinds, Values: s.values.schema(), Items: s.items.schema()}
	if s.kinds&netlog.Number != 0 {
		schema.Kinds &^= netlog.Integer
	}
	for _, name := range s.names {
		field := s.fields[name]
		schema.Fields = append(schema.Fields, netlog.Field{Name: name, Optional: field.seen < s.objects, Schema: *field.schema()})
	}
	return schema
}
