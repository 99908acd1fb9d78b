package registry

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/sitehand/sitehand/internal/jsonx"
	"github.com/sitehand/sitehand/internal/suggest"
)

// Schema is the part of JSON Schema that tools may use.
type Schema struct {
	Type        string          `json:"type"`
	Description string          `json:"description"`
	Properties  Properties      `json:"properties"`
	Required    []string        `json:"required"`
	Items       *Schema         `json:"items"`
	Enum        []any           `json:"enum"`
	OneOf       []*Schema       `json:"oneOf"`
	Default     json.RawMessage `json:"default"`
}

// Property is one member of an object.
type Property struct {
	Name string
	*Schema
}

// Properties keep the order in which they were declared.
type Properties []Property

// UnmarshalJSONFrom reads a JSON object.
func (p *Properties) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if token, err := decoder.ReadToken(); err != nil || token.Kind() != '{' {
		return errors.Join(err, errors.New("properties must be an object"))
	}
	for {
		token, err := decoder.ReadToken()
		if err != nil || token.Kind() == '}' {
			return err
		}
		property := Property{token.String(), &Schema{}}
		value, err := decoder.ReadValue()
		if err != nil {
			return err
		}
		if err := jsonx.Unmarshal(value, property.Schema); err != nil {
			return err
		}
		*p = append(*p, property)
	}
}

// Find returns nil when there is no such property.
func (p Properties) Find(name string) *Schema {
	for _, property := range p {
		if property.Name == name {
			return property.Schema
		}
	}
	return nil
}

func (p Properties) names() []string {
	names := make([]string, len(p))
	for i, property := range p {
		names[i] = property.Name
	}
	return names
}

// Summary says in a few words what a value may be.
func (s *Schema) Summary() string {
	var choices []string
	for _, choice := range s.Enum {
		choices = append(choices, fmt.Sprint(choice))
	}
	for _, choice := range s.OneOf {
		choices = append(choices, choice.Summary())
	}
	switch {
	case choices != nil:
		return strings.Join(choices, " | ")
	case s.Items != nil:
		return "array of " + s.Items.Summary()
	case s.Type == "":
		return "any"
	}
	return s.Type
}

// check returns a message about the value at path that says how to mend it.
func (s *Schema) check(path string, value any) error {
	if !s.takesTypeOf(value) {
		return fmt.Errorf("%s is %s. Give %s.", path, describe(value), s.wanted())
	}
	if s.Enum != nil && !slices.ContainsFunc(s.Enum, func(choice any) bool { return sameScalar(choice, value) }) {
		return fmt.Errorf("%s cannot be %s. %s", path, describe(value),
			suggest.Instead(fmt.Sprint(value), strings.Split(s.Summary(), " | ")))
	}
	if s.OneOf != nil {
		return s.checkChoices(path, value)
	}
	switch value := value.(type) {
	case []any:
		for i := 0; s.Items != nil && i < len(value); i++ {
			if err := s.Items.check(fmt.Sprintf("%s[%d]", path, i), value[i]); err != nil {
				return err
			}
		}
	case map[string]any:
		return s.checkMembers(path+".", value)
	}
	return nil
}

func (s *Schema) checkChoices(path string, value any) (err error) {
	for _, choice := range s.OneOf {
		if !choice.takesTypeOf(value) {
			continue
		}
		if err = choice.check(path, value); err == nil {
			break
		}
	}
	return err
}

func (s *Schema) checkMembers(prefix string, members map[string]any) error {
	for _, name := range s.Required {
		if members[name] == nil {
			return fmt.Errorf("%s%s is missing. Give %s.", prefix, name, s.Properties.Find(name).wantedAndDescribed())
		}
	}
	for _, property := range s.Properties {
		if value := members[property.Name]; value != nil {
			if err := property.check(prefix+property.Name, value); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Schema) takesTypeOf(value any) bool {
	if s.OneOf != nil {
		return slices.ContainsFunc(s.OneOf, func(choice *Schema) bool { return choice.takesTypeOf(value) })
	}
	var kind string
	switch value := value.(type) {
	case string:
		kind = "string"
	case bool:
		kind = "boolean"
	case []any:
		kind = "array"
	case map[string]any:
		kind = "object"
	case float64:
		const exactIntegers = 1 << 53
		if kind = "number"; s.Type == "integer" && value == math.Trunc(value) && math.Abs(value) <= exactIntegers {
			return true
		}
	}
	return s.Type == "" || s.Type == kind
}

// wantedAndDescribed takes nil for a required name that has no schema.
func (s *Schema) wantedAndDescribed() string {
	switch {
	case s == nil:
		return "it a value"
	case s.Description == "":
		return s.wanted()
	}
	return s.wanted() + ": " + strings.TrimRight(s.Description, ". \n")
}

func (s *Schema) wanted() string {
	switch {
	case s.Enum != nil:
		return "one of " + s.Summary()
	case s.OneOf != nil:
		choices := make([]string, len(s.OneOf))
		for i, choice := range s.OneOf {
			choices[i] = choice.wanted()
		}
		return strings.Join(choices, " or ")
	}
	switch s.Type {
	case "boolean":
		return "true or false"
	case "integer":
		return "a whole number"
	case "array", "object":
		return "an " + s.Summary()
	case "":
		return "it a value"
	}
	return "a " + s.Type
}

func sameScalar(a, b any) bool {
	switch a.(type) {
	case string, float64, bool:
		return a == b
	}
	return false
}

// describe quotes only short text: a long one could be cut in the middle of a secret, past the redactor's sight.
func describe(value any) string {
	switch value := value.(type) {
	case nil:
		return "null"
	case string:
		if len(value) > 40 {
			return "a long string"
		}
		return fmt.Sprintf("%q", value)
	case []any:
		return "an array"
	case map[string]any:
		return "an object"
	}
	return fmt.Sprint(value)
}
