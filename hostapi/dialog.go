package hostapi

import (
	"context"
	"strings"

	"github.com/sitehand/sitehand/hostapi/act"
	"github.com/sitehand/sitehand/hostapi/page"
)

func init() { Register("page.dialog", answerDialog) }

type dialogArgs struct {
	PageRef
	Accept bool    `json:"accept"`
	Text   *string `json:"text"`
}

type dialogResult struct {
	actionResult
	Answered *page.Dialog `json:"answered"`
}

// answerDialog does not queue, since the call ahead of it may be the one that the dialog holds up.
func answerDialog(ctx context.Context, call *Call, args dialogArgs) (dialogResult, error) {
	p, err := call.PageNow(args.PageRef)
	if err != nil {
		return dialogResult{}, err
	}
	dialog := p.Dialog()
	if dialog == nil {
		return dialogResult{}, page.ErrNoDialog
	}
	text := dialog.DefaultValue
	if args.Text != nil {
		text = *args.Text
	}
	lines, effects, err := call.watch(ctx, p, func(ctx context.Context, p *page.Page) (string, error) {
		if err := dialog.Answer(ctx, args.Accept, text); err != nil {
			return "", err
		}
		return "", act.Finish(ctx, p)
	})
	return dialogResult{actionResult{PageID: p.ID, Result: strings.Join(lines, "\n"), Effects: effects}, dialog}, err
}
