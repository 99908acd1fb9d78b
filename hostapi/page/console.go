package page

import (
	"cmp"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/internal/jsonx"
)

const (
	maxConsoleMessages = 1000
	maxConsoleBytes    = 4 << 20
)

// Console is a message from the page's console, or from the browser about the page.
type Console struct {
	// Type is the console method, such as log or warning.
	Type string
	Text string
	// URL, Line and Column, counted from 0, are where it was logged.
	URL          string
	Line, Column int64
	// Args can be read in Session until the console has had a thousand more messages.
	Args      []*runtime.RemoteObject
	Session   *cdp.Session
	ContextID runtime.ExecutionContextID
}

// Uncaught is an exception or rejection that the page did not handle.
type Uncaught struct {
	// Text is the exception's first line, and Details has the rest.
	Text    string
	Details *runtime.ExceptionDetails
}

type consoleLog struct {
	mu       sync.Mutex
	messages []Console
	bytes    int
	total    int
}

// ConsoleMessages returns the latest messages and uncaught errors, oldest first, and how many came before them.
func (p *Page) ConsoleMessages() (messages []Console, dropped int) {
	p.console.mu.Lock()
	defer p.console.mu.Unlock()
	return slices.Clone(p.console.messages), p.console.total - len(p.console.messages)
}

func (c *consoleLog) add(message Console) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.total++; c.total%maxConsoleMessages == 0 {
		// Otherwise the page could never free an object that it has logged.
		cdp.Start(message.Session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: "console"})
	}
	message.Args = nil
	c.messages, c.bytes = append(c.messages, message), c.bytes+len(message.Text)
	for len(c.messages) > maxConsoleMessages || c.bytes > maxConsoleBytes && len(c.messages) > 1 {
		c.bytes -= len(c.messages[0].Text)
		c.messages[0] = Console{}
		c.messages = c.messages[1:]
	}
}

func (p *Page) followConsole(target Target) {
	session := target.Session
	cdp.On(session, runtime.ConsoleAPICalled, func(e *runtime.EventConsoleAPICalled) {
		message := Console{Type: string(e.Type), Text: formatArguments(e.Args), Args: e.Args, Session: session, ContextID: e.ExecutionContextID}
		if e.StackTrace != nil && len(e.StackTrace.CallFrames) > 0 {
			top := e.StackTrace.CallFrames[0]
			message.URL, message.Line, message.Column = top.URL, top.LineNumber, top.ColumnNumber
		}
		p.console.add(message)
		p.events.Emit(message)
	})
	cdp.On(session, runtime.ExceptionThrown, func(e *runtime.EventExceptionThrown) {
		details := e.ExceptionDetails
		if _, worldName := p.FrameOf(session, details.ExecutionContextID); worldName == Isolated {
			slog.Warn("a page script failed", "script", details.Text, "line", details.LineNumber)
			return
		}
		text := ExceptionText(details)
		p.console.add(Console{Type: "error", Text: "Uncaught " + text, URL: details.URL, Line: details.LineNumber, Session: session})
		firstLine, _, _ := strings.Cut(text, "\n")
		p.events.Emit(Uncaught{firstLine, details})
	})
	if !target.IsFrame() {
		return
	}
	cdp.On(session, log.EntryAdded, func(e *log.EventEntryAdded) {
		if e.Entry.Source == "worker" {
			return // the worker's own session has said it
		}
		message := Console{Type: string(e.Entry.Level), Text: e.Entry.Text, URL: e.Entry.URL, Line: e.Entry.LineNumber, Session: session}
		p.console.add(message)
		p.events.Emit(message)
	})
	cdp.Start(session, log.Enable, cdp.Empty{})
}

// ExceptionText is what was thrown, with its stack if it has one.
func ExceptionText(details *runtime.ExceptionDetails) string {
	if details.Exception == nil {
		return details.Text
	}
	return formatObject(details.Exception)
}

// formatArguments joins console arguments, filling the first one's placeholders as the console does.
func formatArguments(args []*runtime.RemoteObject) string {
	if len(args) == 0 {
		return ""
	}
	var text strings.Builder
	first, rest := formatObject(args[0]), args[1:]
	for args[0].Type == "string" && len(rest) > 0 {
		at := strings.IndexByte(first, '%')
		if at < 0 || at == len(first)-1 {
			break
		}
		text.WriteString(first[:at])
		switch verb := first[at+1]; {
		case verb == 'c':
			rest = rest[1:]
		case strings.IndexByte("sdifoO", verb) >= 0:
			text.WriteString(formatObject(rest[0]))
			rest = rest[1:]
		default:
			text.WriteString(first[at : at+2])
		}
		first = first[at+2:]
	}
	text.WriteString(first)
	for _, arg := range rest {
		text.WriteString(" " + formatObject(arg))
	}
	return text.String()
}

func formatObject(object *runtime.RemoteObject) string {
	var text string
	switch {
	case object.Type == "string" && jsonx.Unmarshal(object.Value, &text) == nil:
		return text
	case object.Preview != nil && (object.Subtype == "" || object.Subtype == "array"):
		return formatPreview(object.Preview)
	}
	return cmp.Or(object.Description, string(object.Value), string(object.Type))
}

func formatPreview(preview *runtime.ObjectPreview) string {
	var parts []string
	for _, property := range preview.Properties {
		value := property.Value
		if property.Type == "string" {
			value = fmt.Sprintf("%q", value)
		}
		if preview.Subtype != "array" {
			value = property.Name + ": " + value
		}
		parts = append(parts, value)
	}
	if preview.Overflow {
		parts = append(parts, "…")
	}
	if preview.Subtype == "array" {
		return "[" + strings.Join(parts, ", ") + "]"
	}
	return "{" + strings.Join(parts, ", ") + "}"
}
