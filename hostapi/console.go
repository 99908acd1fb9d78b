package hostapi

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/internal/fault"
)

func init() { Register("page.console", readConsole) }

type consoleArgs struct {
	PageRef
	Level string `json:"level"`
	Limit int    `json:"limit"`
}

type consoleResult struct {
	PageID   string `json:"pageId"`
	Messages string `json:"messages"`
}

const maxConsoleLineChars = 2000

var consoleLevels = []string{"debug", "info", "warning", "error"}

func levelOf(message page.Console) string {
	switch message.Type {
	case "error", "assert":
		return "error"
	case "warning":
		return "warning"
	case "debug", "verbose", "trace":
		return "debug"
	}
	return "info"
}

// readConsole does not queue: the log is most wanted when the page is stuck.
func readConsole(_ context.Context, call *Call, args consoleArgs) (consoleResult, error) {
	if args.Limit < 1 {
		return consoleResult{}, fault.New(fault.InvalidArgument, "limit is %d. Give 1 or more.", args.Limit)
	}
	p, err := call.PageNow(args.PageRef)
	if err != nil {
		return consoleResult{}, err
	}
	redactor, least := call.Session.Redactor(), slices.Index(consoleLevels, cmp.Or(args.Level, "info"))
	messages, _ := p.ConsoleMessages()
	var lines []string
	for _, message := range slices.Backward(messages) {
		if slices.Index(consoleLevels, levelOf(message)) < least || len(lines) >= args.Limit {
			continue
		}
		text := strings.TrimSpace(redactor.Text(message.Text))
		if message.URL != "" && levelOf(message) == "error" && !strings.Contains(text, "\n    at ") {
			text += fmt.Sprintf(" @ %s:%d", redactor.URL(message.URL), message.Line+1)
		}
		// Later lines are indented, so that a page cannot forge a message.
		text = "[" + strings.ToUpper(levelOf(message)) + "] " + strings.ReplaceAll(text, "\n", "\n  ")
		for _, line := range slices.Backward(strings.Split(text, "\n")) {
			if cut := fmt.Sprintf("%.*s", maxConsoleLineChars, line); len(cut) < len(line) {
				line = cut + "…"
			}
			if strings.TrimSpace(line) != "" && len(lines) < args.Limit {
				lines = append(lines, line)
			}
		}
	}
	slices.Reverse(lines)
	return consoleResult{p.ID, strings.Join(lines, "\n")}, nil
}
