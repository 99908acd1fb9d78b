package hostapi

import (
	"context"

	"github.com/sitehand/sitehand/hostapi/page"
)

func init() { Register("tabs.diagnose", diagnoseTab) }

// Diagnoser is a browser that can say more about a tab than its listing does, without attaching to it.
type Diagnoser interface {
	Diagnose(ctx context.Context, tabID string) (map[string]any, error)
}

func diagnoseTab(ctx context.Context, call *Call, args tabArgs) (map[string]any, error) {
	tab, err := call.findTab(ctx, args)
	if err != nil {
		return nil, err
	}
	browser := tab.link.browser()
	owned := call.Session.Host.pageOfTab(browser, tab.ID)
	if owned != nil && owned.session() != call.Session && !owned.session().Lends {
		return nil, foreignTab(tab.Tab)
	}
	if diagnoser, ok := browser.(Diagnoser); ok {
		return diagnoser.Diagnose(ctx, tab.ID)
	}
	type object = map[string]any
	status, frames := "unknown", []object{}
	targets := []object{{"id": tab.ID, "type": "page", "url": tab.URL, "title": tab.Title, "attached": owned != nil}}
	if owned != nil {
		if status = "loading"; owned.Main().Reached(page.Load) {
			status = "complete"
		}
		for _, frame := range owned.Frames() {
			row := object{"frameId": frame.ID, "parentFrameId": nil, "url": frame.URL()}
			if parent := frame.Parent(); parent != nil {
				row["parentFrameId"] = parent.ID
			}
			frames = append(frames, row)
		}
		for _, target := range owned.Targets() {
			if target.Type != "page" {
				targets = append(targets, object{"id": target.ID, "type": target.Type, "url": target.URL, "title": "", "attached": true})
			}
		}
	}
	return object{
		"tab": object{
			"id": tab.Number, "url": tab.URL, "title": tab.Title, "status": status,
			"active": tab.Active, "discarded": tab.Sleeping, "windowId": tab.WindowID,
		},
		"window": object{"id": tab.WindowID, "type": tab.WindowType}, "targets": targets, "frames": frames, "targetCount": len(targets),
	}, nil
}
