package see

import (
	"context"
	"strings"

	cdptypes "github.com/chromedp/cdproto/cdp"

	"github.com/sitehand/sitehand/hostapi/locate"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/hostapi/redact"
)

// Text returns the visible text of an element, or of the page if target is empty, with its frames and redacted.
func Text(ctx context.Context, p *page.Page, r *redact.Redactor, target string) (string, error) {
	s, err := scopeOf(ctx, p, target)
	if err != nil {
		return "", err
	}
	text, err := locate.Again(func() (string, error) {
		reach, err := locate.Prepare(ctx, p.Main())
		if err != nil {
			return "", err
		}
		learnFields(r, reach)
		reader := textReader{reach: reach}
		err = reader.addFrame(ctx, s.frame, s.Root)
		return reader.text.String(), err
	})
	if err != nil {
		return "", err
	}
	return r.Text(tidyBlankLines(text)), nil
}

type textReader struct {
	reach locate.Reach
	text  strings.Builder
}

func (t *textReader) addFrame(ctx context.Context, frame *page.Frame, root int) error {
	var visible string
	if err := frame.Call(ctx, "readVisibleText", &visible, root); err != nil {
		return err
	}
	for i, part := range strings.Split(visible, "\x00") {
		if i%2 == 0 {
			t.text.WriteString(part)
		} else if !t.addChildFrame(ctx, frame.Page().Frame(cdptypes.FrameID(part))) {
			t.text.WriteString("[a frame that could not be read]")
		}
	}
	return context.Cause(ctx)
}

func (t *textReader) addChildFrame(ctx context.Context, frame *page.Frame) bool {
	ctx, cancel := context.WithTimeout(ctx, frameReadPatience)
	defer cancel()
	return whyUnreadable(t.reach, frame, t.text.Len()) == nil && t.addFrame(ctx, frame, 0) == nil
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
