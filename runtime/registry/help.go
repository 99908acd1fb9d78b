package registry

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sitehand/sitehand/internal/jsonx"
)

// Parameter is one argument of a tool, in words.
type Parameter struct {
	Name, Type string
	// Notes has whether it is required, its default and its description.
	Notes string
}

// Parameters describes the tool's arguments in the order declared.
func (d Definition) Parameters() ([]Parameter, error) {
	var input Schema
	if err := jsonx.Unmarshal(d.InputSchema, &input); err != nil {
		return nil, err
	}
	var parameters []Parameter
	for _, property := range input.Properties {
		var notes []string
		if slices.Contains(input.Required, property.Name) {
			notes = append(notes, "Required.")
		}
		if property.Default != nil {
			notes = append(notes, fmt.Sprintf("Default %s.", property.Default))
		}
		notes = append(notes, property.Description)
		parameters = append(parameters, Parameter{property.Name, property.Summary(), strings.TrimSpace(strings.Join(notes, " "))})
	}
	return parameters, nil
}

// FindDefinition is Registry.Find for a list that a hub sent.
func FindDefinition(tools []Definition, name string) (Definition, error) {
	names := make([]string, len(tools))
	for i, tool := range tools {
		if tool.Name == name {
			return tool, nil
		}
		names[i] = tool.Name
	}
	return Definition{}, notATool(name, names)
}
