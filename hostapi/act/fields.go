package act

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"unicode"

	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/hostapi/redact"
	"github.com/sitehand/sitehand/internal/fault"
)

const maxFillBytes = 10 << 20

// Filled is what a field holds after Fill.
type Filled struct {
	// Value is the redaction marker for a secret field.
	Value string
	// Note says so if the field has changed the text's form.
	Note string
	// MovedOn says that the field was gone before it could be read.
	MovedOn bool

	field   page.Element
	focused bool
}

// Refocus gives the keyboard back to the field if its handlers have moved it on, and reports whether the field has it.
func (f Filled) Refocus(ctx context.Context) (focused bool) {
	if f.MovedOn || f.focused {
		return f.focused
	}
	return f.field.Call(ctx, "refocusField", &focused) == nil && focused
}

// Fill replaces a field's content by a trusted edit, and reads it back. A password is taught to the redactor first.
func Fill(ctx context.Context, target Target, text string, redactor *redact.Redactor, options Options) (filled Filled, err error) {
	if len(text) > maxFillBytes {
		return filled, fault.New(fault.Limit, "the text has %d bytes. Fill in at most %d.", len(text), maxFillBytes)
	}
	p := target.Page
	err = Retry(ctx, target, func(element page.Element) (err error) {
		defer func() {
			if err != nil || filled.MovedOn {
				disarm(element.Frame)
			}
		}()
		if !options.Playwright {
			if err := checkFramesAround(ctx, element); err != nil {
				return err
			}
		}
		var plan fillPlan
		verdictsOf(p).reset()
		if err := element.Call(ctx, "beginFill", &plan, text, options.forScript("")); plan.check(err) != nil {
			return plan.check(err)
		}
		if plan.Secret {
			redactor.LearnPassword(text)
		}
		switch {
		case plan.By == "selecting":
			chosen, err := selectOnce(ctx, element, []Choice{{Text: &text}}, options)
			filled = Filled{Value: strings.Join(chosen.Values, ", "), field: element, focused: chosen.Focused}
			if err == nil && chosen.Values == nil {
				filled = movedOn(text)
			}
			return err
		case plan.Picked != nil:
			text = *plan.Picked // it is set by the call that reads it back
		case text != "":
			err = Keyboard(p).InsertText(ctx, text)
		case !plan.Empty:
			err = Keyboard(p).Press(ctx, "Delete", 0)
		}
		if err != nil {
			return final(err)
		}
		filled, err = readBack(ctx, element, text, plan, options)
		return err
	})
	return filled, err
}

// fillPlan is how a field takes its text.
type fillPlan struct {
	readiness
	By     string `json:"by"`
	Secret bool   `json:"secret"`
	Empty  bool   `json:"empty"`
	// Picked is the value for a field that takes no typed text.
	Picked *string `json:"wanted"`
}

func movedOn(value string) Filled {
	return Filled{Value: value, Note: "The page moved on as soon as the text was entered, so it could not be read back.", MovedOn: true}
}

func readBack(ctx context.Context, element page.Element, wanted string, plan fillPlan, options Options) (Filled, error) {
	var field struct {
		Value   string `json:"value"`
		Editor  bool   `json:"editor"`
		Name    string `json:"name"`
		Gone    bool   `json:"gone"`
		Focused bool   `json:"focused"`
	}
	p, secret := element.Frame.Page(), plan.Secret
	err := element.Call(ctx, "finishFill", &field, plan.Picked, wanted)
	_, reached := verdictsOf(p).has("hit")
	reached = reached || plan.Picked != nil && errors.Is(err, page.ErrDocumentGone)
	if other, missed := verdictsOf(p).has("missed"); missed && !reached {
		return Filled{}, NotYet("the focus moved to " + other + " before the text could be entered")
	}
	filled := Filled{Value: field.Value, field: element, focused: field.Focused}
	switch {
	case err != nil && (!interrupted(p, err) || !reached && p.Dialog() == nil && !options.Playwright):
		return Filled{}, final(deliveredButLate(err))
	case err != nil || field.Gone:
		filled = movedOn(wanted)
	case options.Playwright, field.Value == wanted, field.Editor && withoutSpace(field.Value) == withoutSpace(wanted):
	case onlyReformatted(wanted, field.Value):
		filled.Note = "The field shows it as " + shown(field.Value, secret) + "."
	default:
		return Filled{}, final(fault.New(fault.NotActionable,
			"%s did not keep the text: it now holds %s. Give text in the form that the field takes.", field.Name, shown(field.Value, secret)))
	}
	if secret {
		filled.Value = redact.Marker
	}
	return filled, nil
}

func shown(value string, secret bool) string {
	const limit = 200
	switch {
	case secret:
		return redact.Marker
	case len(value) > limit:
		// Cut at a space, so that no part of a token escapes the redactor.
		return strconv.Quote(value[:strings.LastIndexAny(value[:limit], " \n")+1]+"…") + " (" + strconv.Itoa(len(value)) + " bytes)"
	}
	return strconv.Quote(value)
}

func withoutSpace(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' {
			return -1
		}
		return r
	}, text)
}

// onlyReformatted reports whether a field has kept all of the text, changing only case and spaces or adding
// separators, as an input mask does. An added point would change a number, so it is no separator.
func onlyReformatted(typed, kept string) bool {
	rest := []rune(strings.ToLower(withoutSpace(typed)))
	for _, r := range strings.ToLower(withoutSpace(kept)) {
		if len(rest) > 0 && rest[0] == r {
			rest = rest[1:]
		} else if r == '.' || !unicode.IsPunct(r) && !unicode.IsSymbol(r) {
			return false
		}
	}
	return len(rest) == 0
}

// Choice names an option of a select. Text is its value or else its label; of the others, all that are set must match.
type Choice struct {
	Text  *string `json:"text,omitzero"`
	Value *string `json:"value,omitzero"`
	Label *string `json:"label,omitzero"`
	Index *int    `json:"index,omitzero"`
}

// ErrNotSelect is Select's refusal of any other element.
var ErrNotSelect = fault.New(fault.NotActionable, "Element is not a <select> element. Click it, and then the option.")

// Select chooses options of a select, and returns their values.
func Select(ctx context.Context, target Target, choices []Choice, options Options) (values []string, err error) {
	err = Retry(ctx, target, func(element page.Element) error {
		chosen, err := selectOnce(ctx, element, choices, options)
		values = chosen.Values
		return err
	})
	return values, err
}

// selection has no Values if the page moved on before they could be read.
type selection struct {
	readiness
	Values  []string `json:"values"`
	Focused bool     `json:"focused"`
	Other   bool     `json:"other"`
}

func selectOnce(ctx context.Context, element page.Element, choices []Choice, options Options) (result selection, err error) {
	p := element.Frame.Page()
	if err := mayTakeInput(ctx, p); err != nil {
		return result, err
	}
	err = element.Call(ctx, "chooseOptions", &result, append([]Choice{}, choices...), options.forScript(""))
	switch {
	case errors.Is(err, page.ErrDocumentGone), fault.Is(err, fault.DialogOpen):
		return result, nil // the change handler has navigated or asked something
	case result.Other:
		return result, ErrNotSelect
	}
	return result, result.check(err)
}

// Focus gives an element the keyboard, if it takes it, and returns the element.
func Focus(ctx context.Context, target Target) (focused page.Element, err error) {
	err = Retry(ctx, target, func(element page.Element) error {
		focused = element
		return element.Call(ctx, "focusElement", nil)
	})
	return focused, err
}

// LearnIfSecret teaches the redactor text that is about to be typed, if the focus is in a secret field.
func LearnIfSecret(ctx context.Context, p *page.Page, text string, redactor *redact.Redactor) {
	for _, frame := range p.Frames() {
		var secret bool
		if frame.Call(ctx, "focusIsSecret", &secret) == nil && secret {
			redactor.LearnPassword(text)
			return
		}
	}
}

// TakeFocus is Focus for keys that must not go anywhere else.
func TakeFocus(ctx context.Context, target Target) error {
	return Retry(ctx, target, func(element page.Element) error {
		var taken bool
		if err := element.Call(ctx, "focusElement", &taken); err != nil || taken {
			return err
		}
		return NotYet(element.String() + " does not take the focus")
	})
}
