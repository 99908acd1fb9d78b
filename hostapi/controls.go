package hostapi

import (
	"cmp"
	"context"

	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/hostapi/see"
)

func init() { Register("page.controls", listControls) }

type controlsArgs struct {
	PageRef
	Limit float64 `json:"limit"`
}

type listedControl struct {
	see.Control
	Selector string `json:"selector"`
	Frame    string `json:"frame,omitzero"`
}

type controlsResult struct {
	URL       string          `json:"url"`
	Title     string          `json:"title"`
	Total     int             `json:"total"`
	Returned  int             `json:"returned"`
	Truncated bool            `json:"truncated"`
	Items     []listedControl `json:"items"`
}

const maxListedControls = 400

func listControls(ctx context.Context, call *Call, args controlsArgs) (controlsResult, error) {
	p, err := call.Page(ctx, args.PageRef)
	if err != nil {
		return controlsResult{}, err
	}
	source := call.captureSource(p)
	source.Runner.Warm()
	controls, total, err := see.Controls(ctx, p, source.Redactor, int(min(max(args.Limit, 1), maxListedControls)))
	if err != nil {
		return controlsResult{}, err
	}
	elements := make([]page.Element, len(controls))
	for i, control := range controls {
		elements[i] = control.Element
	}
	selections, err := source.Select(ctx, elements)
	if err != nil {
		return controlsResult{}, err
	}
	items := make([]listedControl, len(controls))
	for i, control := range controls {
		items[i] = listedControl{control, cmp.Or(selections[i].Best, control.Ref), selections[i].Frame}
	}
	return controlsResult{p.URL(), p.Facts(ctx).Title, total, len(items), total > len(items), items}, nil
}
