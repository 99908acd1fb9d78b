package hostapi

import (
	"context"
	"path/filepath"
	"time"

	"github.com/sitehand/sitehand/hostapi/overlay"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/jsonx"
)

func init() {
	Register("page.pick", awaitPick)
	Register("page.picks", func(_ context.Context, call *Call, ref PageRef) ([]overlay.Pick, error) {
		p, err := call.PageNow(ref)
		if err != nil {
			return nil, err
		}
		return overlay.Picks(p), nil
	})
}

// MaxPickWait is the longest that the picker stays armed.
const MaxPickWait = 2 * time.Minute

// Pick has the user point at an element of the page, outside any tool call. site_pick lists the result.
func (s *Session) Pick(ctx context.Context, p *page.Page, timeout time.Duration) (overlay.Pick, error) {
	call := s.Begin()
	defer call.End()
	return overlay.AwaitPick(ctx, call.captureSource(p), min(timeout, MaxPickWait))
}

type pickArgs struct {
	PageRef
	TimeoutMs float64 `json:"timeoutMs"`
}

func awaitPick(ctx context.Context, call *Call, args pickArgs) (overlay.Pick, error) {
	if args.TimeoutMs < 1 {
		return overlay.Pick{}, fault.New(fault.InvalidArgument, "timeoutMs is %v. Give 1 or more, or leave it out.", args.TimeoutMs)
	}
	p, err := call.PageNow(args.PageRef)
	if err == nil {
		err = p.Ready(ctx)
	}
	if err != nil {
		return overlay.Pick{}, err
	}
	timeout := time.Duration(min(args.TimeoutMs, float64(MaxPickWait.Milliseconds()))) * time.Millisecond
	pick, err := call.Session.Pick(ctx, p, timeout)
	if err != nil {
		return pick, err
	}
	// The user's pick is worth more than its log.
	if err := logPick(call.Session, pick); err != nil {
		call.Notify("The pick was not added to picks.jsonl. " + err.Error())
	}
	return pick, nil
}

func logPick(session *Session, pick overlay.Pick) error {
	root, err := session.Workspace().CaptureRoot("")
	if err != nil {
		return err
	}
	entry, err := jsonx.Marshal(pick)
	if err != nil {
		return err
	}
	return session.Workspace().Append(filepath.Join(root, "picks.jsonl"), append(session.Redactor().JSON(entry), '\n'))
}
