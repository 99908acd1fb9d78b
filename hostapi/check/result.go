package check

import (
	"context"
	"slices"
	"strings"

	"github.com/sitehand/sitehand/hostapi/capture"
	"github.com/sitehand/sitehand/hostapi/report"
	"github.com/sitehand/sitehand/scripts/plugins/netlog"
	"github.com/sitehand/sitehand/scripts/plugins/record"
)

// Result is the outcome of a check.
type Result struct {
	URL   string `json:"url"` // of the live page
	Title string `json:"title"`
	// Drift is true if anything needs mending, or if the page could not be judged.
	Drift bool `json:"drift"`
	// LoginPage is true if the site asked to sign in, so that nothing was compared.
	LoginPage bool         `json:"loginPage"`
	Selectors []Selector   `json:"selectors"`
	Endpoints []Endpoint   `json:"endpoints"`
	Skipped   []Skipped    `json:"skipped,omitzero"`
	Gaps      []record.Gap `json:"gaps,omitzero"` // of the live page's reading

	checkedAt string
}

// Run judges the bundle by the reading that it was compared with, and the endpoints that the page called.
// With a script, only the selectors of that script are judged.
func (c *Comparison) Run(ctx context.Context, live *capture.Reading, called []netlog.Endpoint, script *Script) (result Result, err error) {
	result = Result{URL: live.Meta.URL, Title: live.Meta.Title, Gaps: live.Meta.Gaps, checkedAt: live.Meta.CapturedAt}
	if c.IsLoginPage() {
		result.Drift, result.LoginPage = true, true
		return result, nil
	}
	if script != nil {
		result.Selectors, result.Skipped, err = c.Script(ctx, *script)
	} else {
		result.Endpoints = Endpoints(c.bundle.Endpoints, called)
		result.Selectors, err = c.Selectors(ctx)
	}
	if err == nil {
		err = confirm(ctx, live, result.Selectors)
	}
	result.Drift = slices.ContainsFunc(result.Selectors, func(s Selector) bool { return s.State != OK }) ||
		slices.ContainsFunc(result.Endpoints, func(e Endpoint) bool { return e.State == Changed || e.State == Moved })
	return result, err
}

// View is the result as report.html shows it.
func (r Result) View() report.Drift {
	view := report.Drift{URL: r.URL, CheckedAt: r.checkedAt}
	for _, s := range r.Selectors {
		drift := report.SelectorDrift{I: s.I, Selector: s.Selector, State: s.State, Element: s.Element, Line: s.Line, Note: s.Note}
		if s.Repair != nil {
			drift.Repair = *s.Repair
		}
		view.Selectors = append(view.Selectors, drift)
	}
	for _, e := range r.Endpoints {
		path := strings.TrimSpace(e.Path + " " + e.Operation)
		view.Endpoints = append(view.Endpoints, report.EndpointDrift{Method: e.Method, Path: path, State: e.State, Changes: e.Changes})
	}
	return view
}
