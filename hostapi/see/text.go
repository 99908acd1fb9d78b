package see

import (
	"context"
	"errors"
	"strings"

	cdptypes "github.com/chromedp/cdproto/cdp"

	"github.com/sitehand/sitehand/hostapi/locate"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/hostapi/redact"
)

// Text returns the visible text of an element, or of the page if target is empty, with its frames and redacted.
func Text(ctx context.Context, p *page.Page, r *redact.Redactor, target string) (text string, err error) {
	s, err := scopeOf(ctx, p, target)
	if err != nil {
		return "", err
	}
	for range readAttempts {
		var reach locate.Reach
		if reach, err = locate.Prepare(ctx, p.Main()); err == nil {
			learnFields(r, reach)
			text, err = frameText(ctx, reach, s.frame, s.Root)
		}
		if !errors.Is(err, page.ErrDocumentGone) {
			break
		}
	}
	return r.Text(tidyBlankLines(text)), err
}

func frameText(ctx context.Context, reach locate.Reach, frame *page.Frame, root int) (string, error) {
	var visible string
	if err := frame.Call(ctx, "readVisibleText", &visible, root); err != nil {
		return "", err
	}
	parts := strings.Split(visible, "\x00")
	for i := 1; i < len(parts); i += 2 {
		child := frame.Page().Frame(cdptypes.FrameID(parts[i]))
		parts[i] = "[a frame that could not be read]"
		if child != nil && reach.Unreadable[child] == nil && !child.ShowsErrorPage() {
			patient, cancel := context.WithTimeout(ctx, frameReadPatience)
			if text, err := frameText(patient, reach, child, 0); err == nil {
				parts[i] = text
			}
			cancel()
		}
	}
	return strings.Join(parts, ""), context.Cause(ctx)
}

// tidyBlankLines trims the text and the ends of its lines, and leaves one blank line of each run.
func tidyBlankLines(text string) string {
	var tidy strings.Builder
	afterBlank := false
	for row := range strings.Lines(text) {
		row = strings.TrimRight(row, " \t\r\n")
		if row != "" || !afterBlank {
			tidy.WriteString(row + "\n")
		}
		afterBlank = row == ""
	}
	return strings.TrimSpace(tidy.String())
}
