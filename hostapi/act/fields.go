package act

import (
	"cmp"
	"context"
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
		if plan.By != "selecting" {
			filled, err = enter(ctx, element, *cmp.Or(plan.Picked, &text), plan, options)
			return err
		}
		chosen, err := selectOnce(ctx, element, []Choice{{Text: &text}}, options)
		if filled = (Filled{Value: strings.Join(chosen.Values, ", "), field: element, focused: chosen.Focused}); chosen.interrupted {
			filled = movedOn(filled.Value)
		}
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
	// Rest is what is left to type of a text whose start the field has been given.
	Rest string `json:"rest"`
}

func movedOn(value string) Filled {
	return Filled{Value: value, Note: "The page moved on as soon as the text was entered, so it could not be read back.", MovedOn: true}
}

// fieldState is what finishFill reads from a field.
type fieldState struct {
	Value   string `json:"value"`
	Editor  bool   `json:"editor"`
	Name    string `json:"name"`
	Gone    bool   `json:"gone"`
	Focused bool   `json:"focused"`
}

// enter gives a field that is ready its text, and reads it back.
func enter(ctx context.Context, element page.Element, text string, plan fillPlan, options Options) (Filled, error) {
	var field fieldState
	keys, typed := Keyboard(element.Frame.Page()), plan.Picked == nil
	if typed && text != "" {
		finish, err := element.Start("finishFill", nil, text, true)
		if err != nil {
			return Filled{}, err
		}
		if err := keys.InsertText(ctx, cmp.Or(plan.Rest, text)); err != nil {
			return Filled{}, final(err)
		}
		err = awaitEcho(ctx, element.Frame, finish, &field)
		return field.judge(element, text, plan.Secret, options, err)
	}
	if typed && !plan.Empty {
		if err := keys.press(ctx, []key{layout()["delete"]}, 0); err != nil {
			return Filled{}, final(err)
		}
	}
	err := element.Call(ctx, "finishFill", &field, plan.Picked, text, false)
	return field.judge(element, text, plan.Secret, options, err)
}

// judge holds what was read, or the failure to read it, against what was wanted.
func (field fieldState) judge(element page.Element, wanted string, secret bool, options Options, err error) (Filled, error) {
	p := element.Frame.Page()
	_, reached := verdictsOf(p).has("hit")
	if other, missed := verdictsOf(p).has("missed"); missed && !reached {
		return Filled{}, NotYet("the focus moved to " + other + " before the text could be entered")
	}
	filled := Filled{Value: field.Value, field: element, focused: field.Focused}
	switch {
	case err != nil && (!interrupted(p, err) || !reached && p.Dialog() == nil && !options.Playwright):
		return Filled{}, final(cmp.Or(afterInput(p, err), err))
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
