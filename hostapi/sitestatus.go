package hostapi

import (
	"context"

	"github.com/sitehand/sitehand/hostapi/traffic"
)

func init() { Register("tabs.status", siteStatus) }

type statusTarget struct {
	tabTarget
	// At is when the tab was attached, in epoch milliseconds.
	At        int64 `json:"at"`
	Recording bool  `json:"recording"`
	Captured  int   `json:"captured"`
}

type siteStatusResult struct {
	// Browser is the kind that site_tabs uses, and Connected says whether it can be used now.
	Browser     string         `json:"browser"`
	Connected   bool           `json:"connected"`
	Problem     string         `json:"problem,omitzero"`
	Port        any            `json:"port"`
	TokenFile   any            `json:"tokenFile"`
	Target      *statusTarget  `json:"target"`
	Targets     []statusTarget `json:"targets"`
	ActiveTabID *int           `json:"activeTabId"`
	Recording   bool           `json:"recording"`
	Captured    int            `json:"captured"`
}

func siteStatus(ctx context.Context, call *Call, _ struct{}) (result siteStatusResult, err error) {
	s := call.Session
	connector, err := s.connectorFor("", ForTabs)
	if err != nil {
		return result, err
	}
	listed, _ := listPages(ctx, call, listArgs{}) // a browser that cannot be listed shows in its own row
	result.Browser = connector.Kind
	for _, row := range s.browserStatuses(ctx) {
		if row.Kind == connector.Kind {
			result.Connected, result.Problem = row.Connected, row.Problem
		}
		if row.Kind == "extension" {
			result.Port, result.TokenFile = row.Details["port"], row.Details["tokenFile"]
		}
	}
	for _, row := range listed.Pages {
		owned, err := s.find(PageRef{PageID: *row.PageID})
		if err != nil {
			continue // it closed just now
		}
		recorder := traffic.Of(owned.Page)
		target := statusTarget{targetOf(owned.Page, row.Title), owned.since.UnixMilli(), recorder.Recording(), recorder.Count()}
		result.Targets = append(result.Targets, target)
		result.Recording, result.Captured = result.Recording || target.Recording, result.Captured+target.Captured
		if row.Current {
			result.Target, result.ActiveTabID = &target, &target.ID
		}
	}
	return result, nil
}
