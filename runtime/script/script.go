// Package script runs the JavaScript that agents write: in a worker's sandbox with `page` and `site`,
// or, where it needs the page itself, in the tab.
package script

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/sitehand/sitehand/hostapi"
	"github.com/sitehand/sitehand/hostapi/inject"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/jsonx"
	"github.com/sitehand/sitehand/runtime/worker"
)

// MaxTimeoutMs is the longest that a script or a plugin's tool may ask to run.
const MaxTimeoutMs = 3_600_000

const (
	maxSourceBytes = 4 << 20
	maxPatternTime = 5 * time.Second
	// readingMs is how long a worker may take to start and read a source, apart from running it.
	readingMs = 20_000
	// killDelay is the time a worker has to stop a body by itself, after which it is killed.
	killDelay = 300 * time.Millisecond
)

// Workers run the bodies.
var Workers = worker.Register(&worker.Kind{Name: "script", MemoryLimit: 512 << 20, Prepare: prepare})

func init() {
	hostapi.Register("script.run", runCode)
	hostapi.Register("script.inject", injectCode)
}

type runArgs struct {
	hostapi.PageRef
	Code      string `json:"code"`
	TimeoutMs int    `json:"timeoutMs"`
}

type runResult struct {
	PageID string   `json:"pageId"`
	Output string   `json:"output"`
	Logs   []string `json:"logs"`
}

func runCode(ctx context.Context, call *hostapi.Call, args runArgs) (runResult, error) {
	source := inject.Tidy(args.Code)
	if source == "" {
		return runResult{}, fault.New(fault.InvalidArgument, "code is blank. Give a body such as `return await page.title()`.")
	}
	if err := check(source, args.TimeoutMs); err != nil {
		return runResult{}, err
	}
	p, err := call.Page(ctx, args.PageRef)
	if err != nil {
		return runResult{}, err
	}
	value, report, err := runBody(ctx, call, p, source, newDeadline(args.TimeoutMs))
	if err != nil {
		return runResult{}, withLogs(err, report.Logs)
	}
	return runResult{PageID: p.ID, Output: value.Output, Logs: report.Logs}, nil
}

func check(source string, timeoutMs int) error {
	switch {
	case len(source) > maxSourceBytes:
		return fault.New(fault.Limit, "the script is larger than %d MB. Keep its data in the page, or split it.", maxSourceBytes>>20)
	case strings.HasPrefix(strings.TrimSpace(source), "```"):
		return fault.New(fault.InvalidArgument, "the script is inside a Markdown fence. Give it without the lines of backticks.")
	case timeoutMs < 1 || timeoutMs > MaxTimeoutMs:
		return fault.New(fault.InvalidArgument, "timeoutMs is %d. Give one from 1 to %d.", timeoutMs, MaxTimeoutMs)
	}
	return nil
}

// deadline is a call's timeoutMs, from when it had its turn.
type deadline struct {
	At time.Time `json:"at"`
	Ms int       `json:"ms"`
}

func newDeadline(ms int) deadline {
	return deadline{time.Now().Add(time.Duration(ms) * time.Millisecond), ms}
}

// overdue starts the message of a script that outlived its deadline.
const overdue = "the script did not end within"

// IsOverdue tells a script that outlived its deadline from one of its waits that ran out of time.
func IsOverdue(err error) bool {
	return fault.Is(err, fault.Timeout) && strings.HasPrefix(fault.From(err).Message, overdue)
}

func (d deadline) passed(place string) error {
	return fault.New(fault.Timeout, overdue+" %d ms. Mend its loop or wait, or raise timeoutMs.%s", d.Ms, place)
}

// runBody runs source in the sandbox. The report holds what it did up to a failure too.
func runBody(ctx context.Context, call *hostapi.Call, p *page.Page, source string, due deadline) (returned, inject.Report, error) {
	var value returned
	g, err := openGate(ctx, call, func(context.Context) (*page.Page, error) { return p, nil })
	if err != nil {
		return value, inject.Report{}, err
	}
	err = ask(ctx, job{Source: source, PageID: p.ID, Deadline: due}, worker.Request{Host: g.counted(g.route), Output: g.log}, &value)
	g.close(err == nil)
	if utf8.RuneCountInString(value.Output) > inject.MaxResultChars {
		err = inject.ResultTooLarge()
	}
	return value, g.report, err
}

func ask(ctx context.Context, j job, request worker.Request, answer any) (err error) {
	ctx, cancel := context.WithDeadline(ctx, j.Deadline.At.Add(killDelay))
	defer cancel()
	if request.Input, err = jsonx.Marshal(j); err != nil {
		return err
	}
	result, err := Workers.Run(ctx, request)
	if errors.Is(err, context.DeadlineExceeded) {
		return j.Deadline.passed("")
	}
	if err != nil {
		return err
	}
	return jsonx.Unmarshal(result, answer)
}

// returned is a body's value.
type returned struct {
	// Output is a string as it is, anything else as JSON, and empty for undefined.
	Output   string `json:"output"`
	IsString bool   `json:"isString"`
}

func (r returned) json() (json.RawMessage, error) {
	if r.IsString {
		return jsonx.Marshal(r.Output)
	}
	if r.Output == "" {
		return json.RawMessage("null"), nil
	}
	return json.RawMessage(r.Output), nil
}

func withLogs(err error, logs []string) error {
	if len(logs) == 0 {
		return err
	}
	failure := fault.From(err)
	return fault.New(failure.Code, "%s\nConsole:\n%s", failure.Message, strings.Join(logs, "\n"))
}
