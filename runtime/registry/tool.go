package registry

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"github.com/sitehand/sitehand/hostapi"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/jsonx"
	"github.com/sitehand/sitehand/runtime/sandbox"
	"github.com/sitehand/sitehand/scripts"
)

// Tool is a declaration and its handler. It does not change once registered.
type Tool struct {
	Name        string
	Description string
	Hints       Hints
	Input       *Schema
	// TimeoutMs raises the deadline of a call above the setting.
	TimeoutMs int

	inputJSON json.RawMessage
	handler   Handler
}

// Hints tell a client what a tool may do. Nil is unsaid.
type Hints struct {
	ReadOnly    bool  `json:"readOnly"`
	Destructive *bool `json:"destructive"`
}

// Handler runs `invokeTool` of scripts/lib/handler.js, wherever the tool's code lives, and returns its result.
type Handler func(ctx context.Context, call *hostapi.Call, args, withFields json.RawMessage) (json.RawMessage, error)

// Definition is a tool as MCP lists it. Unlike the SDK's type, it spends no bytes on hints that a tool leaves unsaid.
type Definition struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	InputSchema json.RawMessage `json:"inputSchema"`
	Annotations struct {
		ReadOnly    bool  `json:"readOnlyHint,omitzero"`
		Destructive *bool `json:"destructiveHint,omitzero"`
	} `json:"annotations,omitzero"`
}

var toolName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[a-z][a-z0-9_]{0,63}$`) })

// NewTool makes a tool from what `declarationOfTool` of scripts/lib/handler.js returned.
func NewTool(declaration json.RawMessage, handler Handler) (*Tool, error) {
	var declared struct {
		Name        string          `json:"name"`
		Description string          `json:"description"`
		Hints       Hints           `json:"hints"`
		Input       json.RawMessage `json:"input"`
		TimeoutMs   int             `json:"timeoutMs"`
		Runs        bool            `json:"runs"`
	}
	if err := jsonx.Unmarshal(declaration, &declared); err != nil {
		return nil, err
	}
	input := &Schema{}
	switch {
	case !toolName().MatchString(declared.Name):
		return nil, fmt.Errorf("the name %q is not up to 64 lower-case letters, digits and underscores", declared.Name)
	case declared.Description == "" || declared.Input == nil || !declared.Runs:
		return nil, errors.New("a tool needs a description, an input schema, and the functions run and text")
	}
	if err := jsonx.Unmarshal(declared.Input, input); err != nil || input.Type != "object" {
		return nil, errors.Join(errors.New(`input must be a schema with type "object"`), err)
	}
	closed, err := withoutExtraProperties(declared.Input)
	return &Tool{
		Name: declared.Name, Description: declared.Description, Hints: declared.Hints, Input: input,
		TimeoutMs: declared.TimeoutMs, inputJSON: closed, handler: handler,
	}, err
}

// withoutExtraProperties edits the text, so that the properties keep their order.
func withoutExtraProperties(schema json.RawMessage) (json.RawMessage, error) {
	closed := slices.Concat(schema[:len(schema)-1], []byte(`,"additionalProperties":false}`))
	if jsonx.Unmarshal(closed, &struct{}{}) != nil {
		return nil, errors.New("input must leave out additionalProperties, which is always false")
	}
	return closed, nil
}

// Modules links a tool's file with the module that calls into it.
func Modules(files fs.FS, entry string) ([]scripts.Module, error) {
	modules, err := scripts.Link(files, entry)
	if err != nil {
		return nil, err
	}
	handler, err := scripts.Link(scripts.Files, "lib/handler.js")
	return append(modules, handler...), err
}

// Load makes a tool that runs in this process, so its code must be trusted.
func Load(files fs.FS, entry string) (*Tool, error) {
	modules, err := Modules(files, entry)
	if err != nil {
		return nil, err
	}
	program, err := sandbox.Compile(modules)
	if err != nil {
		return nil, err
	}
	declaration, err := program.Call(context.Background(), nil, "declarationOfTool")
	if err != nil {
		return nil, err
	}
	return NewTool(declaration, func(ctx context.Context, call *hostapi.Call, args, withFields json.RawMessage) (json.RawMessage, error) {
		return program.Call(ctx, hostOf(ctx, call), "invokeTool", args, withFields)
	})
}

// Definition returns the tool as MCP lists it.
func (t *Tool) Definition() Definition {
	definition := Definition{Name: t.Name, Description: t.Description, InputSchema: t.inputJSON}
	definition.Annotations.ReadOnly = t.Hints.ReadOnly
	if !t.Hints.ReadOnly {
		definition.Annotations.Destructive = t.Hints.Destructive
	}
	return definition
}

// output is what a handler returns. A failure may come with the fields so far.
type output struct {
	Text    string          `json:"text"`
	Fields  json.RawMessage `json:"fields"`
	Failure *fault.Error    `json:"failure"`
}

// run takes complete arguments.
func (t *Tool) run(ctx context.Context, call *hostapi.Call, args Arguments, withFields bool) (out output, err error) {
	encoded, err := jsonx.Marshal(args)
	if err != nil {
		return out, err
	}
	result, err := t.handler(ctx, call, encoded, strconv.AppendBool(nil, withFields))
	if err != nil {
		return out, err
	}
	if err := jsonx.Unmarshal(result, &out); err != nil {
		return out, fault.New(fault.ScriptError, "%s gave a malformed result (%w). Its text function must return a string.", t.Name, err)
	}
	if out.Failure == nil {
		return out, nil
	}
	if !out.Failure.Code.Known() {
		out.Failure.Code = fault.ScriptError
	}
	return out, out.Failure
}
