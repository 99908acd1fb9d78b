package registry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/sitehand/sitehand/hostapi"
	"github.com/sitehand/sitehand/hostapi/workspace"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/runtime/wire"
)

const (
	// MaxReplyChars is the most text in a reply, unless the call or the settings ask for more.
	MaxReplyChars = 40_000
	// replyFraming is room for the lines around a text of maxChars.
	replyFraming = 2_000
	// deadlineGrace lets a wait inside the call end first, since it can say what it waited for.
	deadlineGrace = 2 * time.Second
)

// Call runs the tool for a client. All that it returns has been through the session's redactor.
func (t *Tool) Call(ctx context.Context, call *hostapi.Call, args Arguments) wire.ToolResult {
	session := call.Session
	settings := session.Settings()
	var out output
	err := t.complete(args)
	if err == nil {
		timeout := time.Duration(max(t.TimeoutMs, settings.TimeoutMs, args.number("timeoutMs"))) * time.Millisecond
		ctx, cancel := context.WithTimeout(ctx, timeout+deadlineGrace)
		defer cancel()
		out, err = t.run(ctx, call, args, settings.Structured)
	}
	if err != nil {
		out.Text = fault.From(err).Error()
	}

	// Nobody reads the reply to a call that was cancelled, so the session's news is left for the next.
	if errors.Is(ctx.Err(), context.Canceled) {
		return wire.Failure(ctx.Err())
	}
	call.LearnCookies(ctx, out.Text, string(out.Fields))
	redactor := session.Redactor()
	result := wire.ToolResult{IsError: err != nil}
	// The fields go first: their names give away secrets that the text repeats bare.
	if len(out.Fields) > 0 && out.Fields[0] == '{' {
		result.Fields = redactor.JSON(out.Fields)
	}
	limit := max(MaxReplyChars, max(args.number("maxChars"), settings.SnapshotMaxChars)+replyFraming)
	text := capped(redactor.Text(out.Text), limit, func(whole string) (string, error) {
		return session.Workspace().Save(workspace.Overflow, t.Name+"-"+workspace.Stamp()+".txt", []byte(whole))
	})
	if notices := call.Notices(); len(notices) > 0 {
		text += "\n" + redactor.Text(strings.Join(notices, "\n"))
	}
	result.Content = []wire.Content{{Type: "text", Text: cmp.Or(text, "Done.")}}
	for _, image := range call.Images() {
		result.Content = append(result.Content, wire.Content{Type: "image", MIMEType: image.MIME, Data: image.Data})
	}
	return result
}

// capped keeps the first limit characters, ending at a line break if one is near, and says where all the text is.
func capped(text string, limit int, save func(whole string) (path string, err error)) string {
	if len(text) <= limit {
		return text
	}
	kept, chars := text, 0
	for offset := range text {
		if chars == limit {
			kept = text[:offset]
		}
		chars++
	}
	if chars <= limit {
		return text
	}
	if end := strings.LastIndexByte(kept, '\n'); end > len(kept)*9/10 {
		kept = kept[:end]
	}
	path, err := save(text)
	if err != nil {
		return fmt.Sprintf("%s\n[Cut: the reply has %d characters, and could not be saved. %s]", kept, chars, fault.From(err).Message)
	}
	return fmt.Sprintf("%s\n[Cut: all %d characters are in %s]", kept, chars, path)
}
