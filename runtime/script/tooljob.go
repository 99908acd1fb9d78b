package script

import (
	"cmp"
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"sync"

	"github.com/dop251/goja"

	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/jsonx"
	"github.com/sitehand/sitehand/runtime/sandbox"
	"github.com/sitehand/sitehand/runtime/worker"
	"github.com/sitehand/sitehand/scripts"
)

const (
	// maxCompiledTools is how many tools a worker keeps compiled.
	maxCompiledTools = 32
	// codeMethod gives the modules of the job's tool.
	codeMethod = "script.code"
)

// toolJob calls a plugin's tool or, without arguments, asks for its declaration.
type toolJob struct {
	CodeID     uint64          `json:"codeId"`
	Args       json.RawMessage `json:"args,omitzero"`
	WithFields json.RawMessage `json:"withFields,omitzero"`
	PageID     string          `json:"pageId,omitzero"`
}

func (r *realm) runTool(j toolJob, due deadline) (json.RawMessage, error) {
	program, err := compileTool(r.job, j.CodeID)
	if err != nil {
		return nil, err
	}
	return r.runUntil(due, placeInTool, func() (goja.Value, error) { return r.startTool(program, j) })
}

func (r *realm) startTool(program *sandbox.Program, j toolJob) (goja.Value, error) {
	if _, err := r.openToolScope(goja.Undefined(), r.VM.ToValue(j.PageID)); err != nil {
		return nil, err
	}
	if err := r.Load(program); err != nil {
		return nil, err
	}
	if j.Args == nil {
		return r.VM.RunString("declarationOfTool()")
	}
	invoke, ok := goja.AssertFunction(r.VM.Get("invokeTool"))
	if !ok {
		return nil, fault.New(fault.ScriptError, "it has replaced invokeTool, a name that sitehand uses. Choose another.")
	}
	args, err := r.Decode(j.Args)
	if err != nil {
		return nil, err
	}
	return invoke(goja.Undefined(), args, r.VM.ToValue(string(j.WithFields) == "true"))
}

type compiledTool struct {
	codeID  uint64
	program *sandbox.Program
}

// compiledTools are a worker's, the newest first. A worker runs one job at a time.
var compiledTools []compiledTool

func compileTool(asked *worker.Job, codeID uint64) (*sandbox.Program, error) {
	for _, known := range compiledTools {
		if known.codeID == codeID {
			return known.program, nil
		}
	}
	var modules []scripts.Module
	code, err := asked.Call(context.Background(), codeMethod, nil)
	if err = cmp.Or(err, jsonx.Unmarshal(code, &modules)); err != nil {
		return nil, err
	}
	program, err := sandbox.Compile(modules)
	if err == nil {
		compiledTools = slices.Insert(compiledTools[:min(len(compiledTools), maxCompiledTools-1)], 0, compiledTool{codeID, program})
	}
	return program, err
}

var toolFrame = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^\s*at (?:.* \()?(.+\.m?js):(\d+):\d+\(`) })

// placeInTool names the innermost frame that is in one of the plugin's files.
func placeInTool(stack string) string {
	for _, frame := range toolFrame().FindAllStringSubmatch(stack, -1) {
		if frame[1] != "lib/handler.js" {
			return " (" + frame[1] + ", line " + frame[2] + ")"
		}
	}
	return ""
}
