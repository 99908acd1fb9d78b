package act

import (
	"context"

	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/jsonx"
)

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

type selection struct {
	readiness
	Values  []string `json:"values"`
	Focused bool     `json:"focused"`
	Other   bool     `json:"other"`
	// interrupted says that the change handler has navigated or asked something, so the choice was not read back.
	interrupted bool
}

func selectOnce(ctx context.Context, element page.Element, choices []Choice, options Options) (result selection, err error) {
	p := element.Frame.Page()
	if err := mayTakeInput(ctx, p); err != nil {
		return result, err
	}
	verdictsOf(p).reset()
	err = element.Call(ctx, "chooseOptions", &result, append([]Choice{}, choices...), options.forScript(""))
	switch values, chosen := verdictsOf(p).has("chosen"); {
	case chosen && interrupted(p, err):
		result.interrupted = true
		err = jsonx.Unmarshal([]byte(values), &result.Values)
		return result, err
	case chosen:
		return result, final(afterInput(p, err))
	case result.Other:
		return result, ErrNotSelect
	}
	return result, result.check(err)
}
