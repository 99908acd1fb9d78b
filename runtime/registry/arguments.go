package registry

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/jsonx"
	"github.com/sitehand/sitehand/internal/suggest"
)

// Arguments are a call's arguments by name, as encoding/json decodes them.
type Arguments map[string]any

// ParseArguments reads a JSON object. Nothing, or null, is no arguments.
func ParseArguments(data json.RawMessage) (Arguments, error) {
	var value any
	if len(data) > 0 {
		if err := jsonx.Unmarshal(data, &value); err != nil {
			return nil, fault.New(fault.InvalidArgument, "the arguments are not valid JSON: %w. Give one JSON object.", err)
		}
	}
	switch value := value.(type) {
	case nil:
		return Arguments{}, nil
	case map[string]any:
		// Some models spell "not given" as null.
		maps.DeleteFunc(value, func(_ string, member any) bool { return member == nil })
		return value, nil
	}
	return nil, fault.New(fault.InvalidArgument, "the arguments are %s. Give one JSON object.", describe(value))
}

func (a Arguments) number(name string) int {
	// The bound keeps a huge number from overflowing a duration; tools have lower limits of their own.
	number, _ := a[name].(float64)
	return int(min(max(number, 0), 1<<30))
}

// AddWord adds an argument that was typed in a shell, where everything is text and names are often in kebab-case.
func (t *Tool) AddWord(args Arguments, name, word string) {
	for _, property := range t.Input.Properties {
		if suggest.Fold(property.Name) == suggest.Fold(name) {
			args[property.Name] = property.fromWord(word)
			return
		}
	}
	args[name] = word
}

// fromWord leaves a word that fits no type as it is, for the check to explain.
func (s *Schema) fromWord(word string) any {
	var value any
	if s.Type != "string" && jsonx.Unmarshal([]byte(word), &value) == nil && s.takesTypeOf(value) {
		return value
	}
	if s.Type == "array" && s.Items != nil && s.Items.Type != "object" && !strings.HasPrefix(word, "[") {
		var items []any
		for item := range strings.SplitSeq(word, ",") {
			items = append(items, s.Items.fromWord(strings.TrimSpace(item)))
		}
		return items
	}
	return word
}

// complete holds args against the tool's schema, and adds its defaults.
func (t *Tool) complete(args Arguments) error {
	if err := t.check(args); err != nil {
		return fault.New(fault.InvalidArgument, "%s: %w", t.Name, err)
	}
	for _, property := range t.Input.Properties {
		if property.Default != nil && args[property.Name] == nil {
			var value any
			if err := jsonx.Unmarshal(property.Default, &value); err != nil {
				return err
			}
			args[property.Name] = value
		}
	}
	return nil
}

func (t *Tool) check(args Arguments) error {
	var unknown []string
	for name := range args {
		if t.Input.Properties.Find(name) == nil {
			unknown = append(unknown, name)
		}
	}
	if unknown != nil {
		name := slices.Min(unknown)
		return fmt.Errorf("%s is not one of its arguments. %s", describe(name), suggest.Instead(name, t.Input.Properties.names()))
	}
	return t.Input.checkMembers("", args)
}
