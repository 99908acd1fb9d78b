package hostapi

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"unicode/utf8"

	"github.com/sitehand/sitehand/hostapi/see"
	"github.com/sitehand/sitehand/hostapi/workspace"
)

func init() {
	Register("page.snapshot", takeSnapshot)
	Register("page.text", readText)
}

type snapshotArgs struct {
	PageRef
	MaxChars    *int   `json:"maxChars"`
	Target      string `json:"target"`
	Interactive bool   `json:"interactive"`
	Find        string `json:"find"`
	Diff        bool   `json:"diff"`
	URLs        bool   `json:"urls"`
}

type snapshotResult struct {
	PageID       string `json:"pageId"`
	Snapshot     string `json:"snapshot"`
	Truncated    bool   `json:"truncated"`
	MaxChars     int    `json:"maxChars"`
	TotalChars   int    `json:"totalChars"`
	SnapshotPath string `json:"snapshotPath,omitzero"`
	Diff         bool   `json:"diff,omitzero"`
}

func takeSnapshot(ctx context.Context, call *Call, args snapshotArgs) (snapshotResult, error) {
	p, err := call.Page(ctx, args.PageRef)
	if err != nil {
		return snapshotResult{}, err
	}
	limit := call.Session.Settings().SnapshotMaxChars
	if args.MaxChars != nil {
		limit = *args.MaxChars
	}
	limit = min(limit, see.MaxChars)
	taken, err := see.Take(ctx, p, call.Session.Redactor(), see.Options{
		MaxChars: limit, Target: args.Target, Interactive: args.Interactive, Find: args.Find, Diff: args.Diff, URLs: args.URLs,
	})
	result := snapshotResult{
		PageID: p.ID, Snapshot: taken.Shown, Truncated: taken.Shown != taken.Whole,
		MaxChars: limit, TotalChars: utf8.RuneCountInString(taken.Whole), Diff: taken.IsDiff,
	}
	if result.Truncated {
		result.SnapshotPath, err = saveWhole(ctx, call, "snapshot", taken.Whole)
	}
	return result, err
}

// saveWhole keeps a text that a reply has only part of. Like a reply, it may repeat a cookie or a secret learned late.
func saveWhole(ctx context.Context, call *Call, kind, text string) (string, error) {
	call.LearnCookies(ctx, text)
	var random [4]byte
	_, _ = rand.Read(random[:])
	name := kind + "-" + workspace.Stamp() + "-" + hex.EncodeToString(random[:]) + ".txt"
	return call.Session.Workspace().Save(workspace.Overflow, name, []byte(call.Session.Redactor().Text(text)))
}

type textArgs struct {
	PageRef
	Selector string  `json:"selector"`
	MaxChars float64 `json:"maxChars"`
}

type textResult struct {
	Text      string `json:"text"`
	Chars     int    `json:"chars"`
	Truncated bool   `json:"truncated"`
	TextPath  string `json:"textPath,omitzero"`
}

const minTextChars = 20

func readText(ctx context.Context, call *Call, args textArgs) (textResult, error) {
	p, err := call.Page(ctx, args.PageRef)
	if err != nil {
		return textResult{}, err
	}
	whole, err := see.Text(ctx, p, call.Session.Redactor(), args.Selector)
	if err != nil {
		return textResult{}, err
	}
	shown := see.FirstChars(whole, int(min(max(args.MaxChars, minTextChars), see.MaxChars)))
	result := textResult{Text: shown, Chars: utf8.RuneCountInString(whole), Truncated: shown != whole}
	if result.Truncated {
		result.TextPath, err = saveWhole(ctx, call, "text", whole)
	}
	return result, err
}
