package hostapi

import (
	"context"

	"github.com/sitehand/sitehand/hostapi/act"
	"github.com/sitehand/sitehand/hostapi/overlay"
	"github.com/sitehand/sitehand/hostapi/page"
)

func init() { Register("page.cursor", moveCursor) }

type cursorArgs struct {
	PageRef
	act.Point
	Click  bool   `json:"click"`
	Button string `json:"button"`
}

func moveCursor(ctx context.Context, call *Call, args cursorArgs) (actionResult, error) {
	return call.perform(ctx, actionArgs{PageRef: args.PageRef}, func(ctx context.Context, p *page.Page) (string, error) {
		if err := overlay.DrawCursor(ctx, p, args.X, args.Y, args.Click); err != nil {
			return "", err
		}
		if args.Click {
			return "", act.ClickAt(ctx, p, args.Point, act.Press{Button: args.Button})
		}
		return "", act.Mouse(p).Move(ctx, args.Point, 1)
	})
}
