package script

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"sync"

	"github.com/dop251/goja"

	"github.com/sitehand/sitehand/hostapi/inject"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/jsonx"
	"github.com/sitehand/sitehand/runtime/sandbox"
	"github.com/sitehand/sitehand/runtime/worker"
)

// job is what the hub asks of a worker.
type job struct {
	Source string `json:"source"`
	// Survey asks what the source needs, in place of running it.
	Survey bool   `json:"survey,omitzero"`
	PageID string `json:"pageId,omitzero"`
	// Tool is a plugin's tool, to run in place of the source.
	Tool     *toolJob `json:"tool,omitzero"`
	Deadline deadline `json:"deadline"`
}

// showroom is a realm that runs nothing. It only says which globals the sandbox has.
var showroom = sync.OnceValues(newRealm)

func handle(asked *worker.Job) ([]byte, error) {
	var j job
	if err := jsonx.Unmarshal(asked.Input, &j); err != nil {
		return nil, err
	}
	take := freshRealm
	if j.Survey {
		take = showroom
	}
	r, err := take()
	if err != nil {
		return nil, fault.New(fault.ScriptError, "%w", err)
	}
	switch r.job = asked; {
	case j.Survey:
		return jsonx.Marshal(surveySource(j.Source, func(global string) bool { return r.VM.Get(global) != nil }))
	case j.Tool != nil:
		return r.runTool(*j.Tool, j.Deadline)
	}
	return r.runSource(j)
}

func (r *realm) runSource(j job) (json.RawMessage, error) {
	program, browserOnly, err := compileBody(j.Source)
	if err != nil {
		return nil, err
	}
	return r.runUntil(j.Deadline, func(stack string) string { return placeInStack(j.Source, stack) }, func() (goja.Value, error) {
		wrapped, err := r.VM.RunProgram(program)
		if err != nil {
			return nil, err
		}
		return r.runBody(goja.Undefined(), wrapped, r.VM.ToValue(j.PageID), r.VM.ToValue(browserOnly))
	})
}

// runUntil ends a failure's message with what place makes of its stack.
func (r *realm) runUntil(due deadline, place func(stack string) string, start func() (goja.Value, error)) (json.RawMessage, error) {
	// The hub's kill is the deadline that counts. This one comes first, and can say where the script was.
	ctx, cancel := context.WithDeadline(context.Background(), due.At)
	defer cancel()
	result, err := r.Run(ctx, r.job.Call, start)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, due.passed(place(r.Whereabouts()))
	}
	if thrown, ok := errors.AsType[*sandbox.Thrown](err); ok {
		return nil, fault.New(fault.From(err).Code, "%s%s%s", inject.Thrown(thrown.Text), advise(thrown.Text), place(thrown.Stack))
	}
	return result, err
}

func (r *realm) log(line string) {
	if line, ok := r.logged.Admit(line); ok {
		r.job.Emit("", []byte(line))
	}
}

// advise adds the next step to the errors that come of mistaking the sandbox for Node or for the page.
func advise(text string) string {
	name, undefined := strings.CutSuffix(strings.TrimPrefix(text, "ReferenceError: "), " is not defined")
	switch {
	case !undefined:
		return ""
	case name == "require" || name == "process" || name == "module" || name == "fs" || name == "__dirname":
		return ". The sandbox is not Node: it has no modules, process or files."
	case name == "expect":
		return ". There is no test runner: wait with locator.waitFor(), and return what you want to check."
	case name == "context" || name == "browser":
		return ". Use page.context()."
	case isBrowserGlobal(name):
		return ". The body runs outside the page: use page.evaluate(() => ...), or site_inject."
	}
	return ""
}

func isBrowserGlobal(name string) bool {
	switch name {
	case "window", "document", "location", "navigator", "localStorage", "sessionStorage", "history", "getComputedStyle":
		return true
	}
	return false
}
