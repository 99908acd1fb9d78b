// Package evaluate runs a script's functions in a page's own world, and keeps handles to what they return.
package evaluate

import (
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/runtime"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/jsonx"
	"github.com/sitehand/sitehand/scripts"
)

// Script is a function or an expression, with its argument as scripts/lib/playwright/values.js packs it.
type Script struct {
	Source     string          `json:"source"`
	IsFunction bool            `json:"isFunction"`
	Arg        json.RawMessage `json:"arg"`
	// Handles are those that Arg refers to by position.
	Handles []int `json:"handles"`
	// helperMethod names a method of the helper to run in place of Source.
	helperMethod string
}

// Dispatching turns a script whose argument is [type, init] into one that dispatches that event at its subject.
func (s Script) Dispatching() Script {
	s.helperMethod = "dispatch"
	return s
}

// callable is an expression for the function to run, in a place where `this` is the helper.
func (s Script) callable() string {
	switch {
	case s.helperMethod != "":
		return "this." + s.helperMethod
	case s.IsFunction:
		// The inner function keeps the helper from being an arrow function's `this`.
		return "function(){return(" + s.Source + "\n)}()"
	}
	return "()=>(0,eval)(" + quote(s.Source) + ")"
}

func quote(text string) string {
	quoted, _ := jsonx.Marshal(text) // any string can be encoded
	return string(quoted)
}

// Subject is what a script gets before its argument. The zero value is nothing.
type Subject struct {
	kind    string
	handles []*Handle
}

// One gives a script the handle's value.
func One(handle *Handle) Subject { return Subject{"one", []*Handle{handle}} }

// All gives a script an array of the handles' values.
func All(handles []*Handle) Subject { return Subject{"all", handles} }

// ErrContextDestroyed ends an evaluation whose document went away. Playwright's users know its first words.
var ErrContextDestroyed = fault.New(fault.StaleRef,
	"Execution context was destroyed, most likely because of a navigation. Wait for the new document, and find its elements again.")

// Value runs the script and returns a packed copy of its result.
func (s *Scope) Value(ctx context.Context, frame *page.Frame, script Script, subject Subject) (json.RawMessage, error) {
	result, _, err := s.run(ctx, frame, script, subject, true)
	if err != nil {
		return nil, err
	}
	return json.RawMessage(result.Value), nil
}

// Handle runs the script and returns a handle to its result.
func (s *Scope) Handle(ctx context.Context, frame *page.Frame, script Script, subject Subject) (*Handle, error) {
	result, world, err := s.run(ctx, frame, script, subject, false)
	if err != nil {
		return nil, err
	}
	return Adopt(frame, world, result), nil
}

func (s *Scope) run(ctx context.Context, frame *page.Frame, script Script, subject Subject, byValue bool) (*runtime.RemoteObject, page.Context, error) {
	ctx, done := frame.Page().Guard(ctx)
	defer done()
	world, err := frame.Context(ctx, page.MainWorld)
	if err != nil {
		return nil, world, explain(frame, err)
	}
	arguments, err := s.arguments(frame, world, script, subject, byValue)
	if err != nil {
		return nil, world, err
	}
	helper, err := helperIn(ctx, frame, world)
	if err != nil {
		return nil, world, explain(frame, err)
	}
	if !byValue {
		s.use(world.Session)
	}
	called, err := cdp.Do(ctx, world.Session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		FunctionDeclaration: "function(){return this.run(" + script.callable() + ",arguments)}",
		ObjectID:            helper,
		Arguments:           arguments,
		ReturnByValue:       &byValue,
		AwaitPromise:        new(true),
		UserGesture:         new(true),
		ObjectGroup:         s.group,
	})
	if err != nil {
		return nil, world, explain(frame, err)
	}
	if called.ExceptionDetails != nil {
		s.use(world.Session)
		return nil, world, failure(Thrown(called.ExceptionDetails))
	}
	return called.Result, world, nil
}

// arguments are those of mainWorldHelper.run.
func (s *Scope) arguments(frame *page.Frame, world page.Context, script Script, subject Subject, byValue bool) ([]*runtime.CallArgument, error) {
	request, err := jsonx.Marshal(struct {
		Arg      json.RawMessage `json:"arg,omitzero"`
		Subject  string          `json:"subject"`
		Subjects int             `json:"subjects"`
		Copy     bool            `json:"copy"`
	}{script.Arg, subject.kind, len(subject.handles), byValue})
	if err != nil {
		return nil, err
	}
	handles := append([]*Handle(nil), subject.handles...)
	for _, id := range script.Handles {
		handle, err := s.Get(id)
		if err != nil {
			return nil, err
		}
		handles = append(handles, handle)
	}
	arguments := []*runtime.CallArgument{{Value: request}}
	for _, handle := range handles {
		switch {
		case handle.object.ObjectID == "" || handle.world.UniqueID == world.UniqueID:
			arguments = append(arguments, handle.argument())
		case handle.Frame == frame:
			return nil, ErrContextDestroyed
		default:
			return nil, fault.New(fault.InvalidArgument, "a handle can be used only in the frame that it came from. Evaluate in that frame.")
		}
	}
	return arguments, nil
}

var unnamedFrames = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\n    at .*<anonymous>.*`) })

// Thrown is what the page threw, with only those frames of its stack that are in the page's files.
func Thrown(details *runtime.ExceptionDetails) string {
	return unnamedFrames().ReplaceAllString(page.ExceptionText(details), "")
}

// failure tells the helper's refusal of a result, as values.js words it, from what the script threw.
func failure(thrown string) error {
	if message, _ := strings.CutPrefix(thrown, "RangeError: "); strings.HasPrefix(message, "the value is too large to be copied") {
		return fault.New(fault.Limit, "%s", message)
	}
	return fault.New(fault.ScriptError, "%s", thrown)
}

// explain words the ways in which the browser refuses an evaluation.
func explain(frame *page.Frame, err error) error {
	refusal, refused := errors.AsType[*cdp.Error](err)
	switch {
	case frame.Page().Err() != nil:
		return frame.Page().Err()
	case !refused && (errors.Is(err, page.ErrDocumentGone) || fault.Is(err, fault.PageNotFound)):
		return ErrContextDestroyed
	case !refused:
		return err
	case strings.Contains(refusal.Message, "terminated"):
		return fault.New(fault.Timeout, "the function was stopped because it did not end. Check its loops.")
	case strings.Contains(refusal.Message, "too long"), strings.Contains(refusal.Message, "stack limit"), strings.Contains(refusal.Message, "Invalid parameters"):
		return fault.New(fault.Limit, "the value nests too deeply to be copied. Use a flatter one, or a handle.")
	case strings.Contains(refusal.Message, "collected"):
		return fault.New(fault.ScriptError, "the function's promise can never settle, as nothing refers to it. Resolve or reject it.")
	}
	return ErrContextDestroyed
}

// helperSource is an expression for a new mainWorldHelper.
var helperSource = sync.OnceValues(func() (string, error) {
	source, err := scripts.Bundle("page/mainworld/helper.js")
	return "(()=>{" + source + "return mainWorldHelper})()", err
})

// helpers holds the helper of each frame's present document.
type helpers struct {
	byFrame sync.Map // *page.Frame to installed
}

type installed struct {
	world  string
	object runtime.RemoteObjectID
}

func helperIn(ctx context.Context, frame *page.Frame, world page.Context) (runtime.RemoteObjectID, error) {
	known := page.State(frame.Page(), func() *helpers {
		known := &helpers{}
		frame.Page().Listen(func(event page.Event) {
			if gone, ok := event.(page.FrameDetached); ok {
				known.byFrame.Delete(gone.Frame)
			}
		})
		return known
	})
	if helper, ok := known.byFrame.Load(frame); ok && helper.(installed).world == world.UniqueID {
		return helper.(installed).object, nil
	}
	source, err := helperSource()
	if err != nil {
		return "", err
	}
	made, err := cdp.Do(ctx, world.Session, runtime.Evaluate, runtime.EvaluateParams{Expression: source, UniqueContextID: world.UniqueID})
	if err != nil {
		return "", err
	}
	known.byFrame.Store(frame, installed{world.UniqueID, made.Result.ObjectID})
	return made.Result.ObjectID, nil
}
