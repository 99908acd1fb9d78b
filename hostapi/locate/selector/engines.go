package selector

import (
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/sitehand/sitehand/internal/jsonx"
)

func (b *builder) parseStep(engine, body string) (Step, error) {
	if body == "" {
		return Step{}, fmt.Errorf("nothing follows %s=", engine)
	}
	name := strings.TrimPrefix(engine, "internal:")
	switch engine {
	case "css":
		return parseCSS(body)
	case "xpath":
		return Step{Engine: engine, Source: body}, nil
	case "id", "data-testid", "data-test-id", "data-test":
		if value, rest, err := cutQuoted(body); err == nil && rest == "" {
			body = value
		}
		return Step{Engine: "attribute", Source: engine, Text: &Text{Op: "=", Value: body}}, nil
	case "internal:attr", "internal:testid":
		return parseAttribute(body)
	case "role", "internal:role":
		return parseRole(body, engine != name)
	case "text", "internal:text", "internal:label", "internal:has-text", "internal:has-not-text":
		text, err := parseText(body, engine != name)
		name, negate := cutNegation(name)
		return Step{Engine: name, Text: text, Negate: negate}, err
	case "internal:has", "internal:has-not", "internal:and", "internal:or", "internal:chain":
		inner, err := b.parseNested(body)
		name, negate := cutNegation(name)
		return Step{Engine: name, Inner: inner, Negate: negate}, err
	case "nth":
		index, err := strconv.Atoi(body)
		if err != nil {
			return Step{}, errors.New("nth= takes a whole number, counted from 0")
		}
		return Step{Engine: engine, Index: index}, nil
	case "visible":
		if body != "true" && body != "false" {
			return Step{}, errors.New("visible= takes true or false")
		}
		return Step{Engine: engine, Negate: body == "false"}, nil
	case "aria-ref", "ref":
		return Step{}, errors.New("a ref looks like e12, and must come first")
	}
	return Step{}, fmt.Errorf("there is no %s= engine", engine)
}

// cutNegation turns "has-not-text" into "has-text" and true.
func cutNegation(name string) (string, bool) {
	before, after, found := strings.Cut(name, "-not")
	return before + after, found
}

// parseNested reads a selector given as a JSON string. It may repeat the frames that the outer one has entered.
func (b *builder) parseNested(body string) ([]Step, error) {
	var source string
	if jsonx.Unmarshal([]byte(body), &source) != nil {
		return nil, errors.New("an inner selector must be a JSON string")
	}
	inner, err := parse(source, b.depth+1)
	if err != nil {
		return nil, err
	}
	last := len(inner.Segments) - 1
	if last == 0 && inner.Ref != "" {
		return nil, errors.New("a ref cannot be used in an inner selector")
	}
	if last > 0 && (inner.Ref != b.Ref || !reflect.DeepEqual(inner.Segments[:last], b.Segments[:len(b.Segments)-1])) {
		return nil, errors.New("an inner selector must stay in the frame of the outer one")
	}
	return inner.Segments[last].Steps, nil
}

func parseAttribute(body string) (Step, error) {
	condition, rest, err := cutCondition(body)
	if err != nil {
		return Step{}, err
	}
	if rest != "" || condition.text == nil {
		return Step{}, errors.New(`an attribute looks like [name="value"]`)
	}
	return Step{Engine: "attribute", Source: condition.name, Text: condition.text.loosened()}, nil
}

func parseRole(body string, internal bool) (Step, error) {
	role, _, _ := strings.Cut(body, "[")
	step := Step{Engine: "role", Source: strings.ToLower(strings.TrimSpace(role)), States: map[string]any{}}
	if step.Source == "" || strings.ContainsAny(step.Source, " \"'") {
		return step, errors.New(`a role looks like role=button[name="Save"]`)
	}
	for rest := body[len(role):]; rest != ""; {
		var c condition
		var err error
		if c, rest, err = cutCondition(rest); err == nil {
			err = step.addRoleCondition(c)
		}
		if err != nil {
			return step, err
		}
	}
	if internal && step.Text != nil {
		step.Text = step.Text.loosened()
	}
	return step, nil
}

func (s *Step) addRoleCondition(c condition) error {
	value := "true"
	if c.text != nil {
		value = c.text.Value
	}
	switch c.name {
	case "name":
		if s.Text = c.text; c.text == nil {
			return errors.New("[name] needs a value")
		}
	case "level":
		level, err := strconv.Atoi(value)
		if err != nil {
			return errors.New("[level] takes a number")
		}
		s.States[c.name] = level
	case "checked", "pressed", "selected", "expanded", "disabled", "include-hidden":
		switch {
		case value == "mixed" && (c.name == "checked" || c.name == "pressed"):
			s.States[c.name] = value
		case value != "true" && value != "false":
			return fmt.Errorf("[%s] takes true or false", c.name)
		case c.name == "include-hidden":
			s.IncludeHidden = value == "true"
		default:
			s.States[c.name] = value == "true"
		}
	default:
		return fmt.Errorf("a role has no [%s]; it has name, checked, disabled, expanded, include-hidden, level, pressed and selected", c.name)
	}
	return nil
}
