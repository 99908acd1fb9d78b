package hostapi

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/jsonx"
)

func init() { Register("page.steps", runSteps) }

const (
	maxSteps       = 200
	stepsTimeoutMs = 90000
	// maxStepBytes bounds the values and pictures that the steps of one call hand back.
	maxStepBytes = 64 << 20
)

// outcome is a step's result keys.
type outcome = map[string]any

// step is one op of site_act with its keys.
type step interface {
	// check refuses what could never run, before any step has.
	check(s *Session) error
	run(ctx context.Context, call *Call, p *page.Page) (outcome, error)
}

// op is the key that every step has.
type op struct {
	Op string `json:"op"`
}

var ops = map[string]func() step{
	"click":      func() step { return &clickStep{} },
	"hover":      func() step { return &hoverStep{} },
	"fill":       func() step { return &fillStep{} },
	"type":       func() step { return &fillStep{} },
	"select":     func() step { return &selectStep{} },
	"check":      func() step { return &checkStep{Checked: true} },
	"press":      func() step { return &pressStep{Key: "Enter"} },
	"drag":       func() step { return &dragStep{} },
	"scroll":     func() step { return &scrollStep{} },
	"upload":     func() step { return &uploadStep{} },
	"goto":       func() step { return &gotoStep{} },
	"back":       func() step { return &historyStep{} },
	"forward":    func() step { return &historyStep{} },
	"reload":     func() step { return &reloadStep{} },
	"wait":       func() step { return &waitStep{QuietMs: 400, TimeoutMs: 15000} },
	"exists":     func() step { return &existsStep{} },
	"eval":       func() step { return &evalStep{} },
	"screenshot": func() step { return &screenshotStep{} },
}

type namedStep struct {
	op
	step
}

// parseSteps reads an array of steps, or a string that holds one.
func parseSteps(s *Session, raw json.RawMessage) ([]namedStep, error) {
	var text string
	if json.Unmarshal(raw, &text) == nil {
		raw = json.RawMessage(strings.TrimPrefix(text, "\ufeff"))
	}
	var each []json.RawMessage
	if err := json.Unmarshal(raw, &each); err != nil || len(each) == 0 {
		reason := "it is empty"
		if err != nil {
			reason = strings.TrimPrefix(err.Error(), "json: ")
		}
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			reason = fmt.Sprintf("line %d: %s", 1+bytes.Count(raw[:syntax.Offset], []byte("\n")), reason)
		}
		return nil, fault.New(fault.InvalidArgument, `steps is not a JSON array of steps (%s). Give one like [{"op":"click","selector":"#go"}].`, reason)
	}
	if len(each) > maxSteps {
		return nil, fault.New(fault.Limit, "there are %d steps. Give at most %d in one call.", len(each), maxSteps)
	}
	steps := make([]namedStep, len(each))
	for index, raw := range each {
		next := &steps[index]
		if json.Unmarshal(raw, &next.op) != nil || ops[next.Op] == nil {
			return nil, fault.New(fault.InvalidArgument, `step %d: unknown step op: %q. Set "op" to one of %s. No step was run.`,
				index+1, next.Op, strings.Join(slices.Sorted(maps.Keys(ops)), ", "))
		}
		next.step = ops[next.Op]()
		name := fmt.Sprintf("step %d (%s)", index+1, next.Op)
		if err := DecodeArgs(name, raw, next.step); err != nil {
			return nil, fault.New(fault.InvalidArgument, "%s Its keys are %s. No step was run.", fault.From(err).Message, keysOf(next.step))
		}
		if err := next.check(s); err != nil {
			return nil, fault.New(fault.From(err).Code, "%s: %s No step was run.", name, fault.From(err).Message)
		}
	}
	return steps, nil
}

func keysOf(of step) string {
	var keys map[string]any
	encoded, _ := json.Marshal(of) // a step is plain data
	_ = json.Unmarshal(encoded, &keys)
	return strings.Join(slices.Sorted(maps.Keys(keys)), ", ")
}

type stepsArgs struct {
	actionArgs
	Steps json.RawMessage `json:"steps"`
}

type stepsResult struct {
	PageID  string    `json:"pageId"`
	Results []outcome `json:"results"`
	Summary string    `json:"summary"`
	// Failure is that of the last step in Results.
	Failure *fault.Error `json:"failure,omitzero"`
	observation
}

func runSteps(ctx context.Context, call *Call, args stepsArgs) (stepsResult, error) {
	steps, err := parseSteps(call.Session, args.Steps)
	if err != nil {
		return stepsResult{}, err
	}
	p, err := call.Page(ctx, args.PageRef)
	if err != nil {
		return stepsResult{}, err
	}
	result := stepsResult{PageID: p.ID}
	var lines []string
	// Leave time to hand back the results so far.
	ctx, cancel := withTimeout(ctx, stepsTimeoutMs)
	defer cancel()
	result.observation, err = call.observe(ctx, p, args.Observe, func() error {
		room := maxStepBytes
		for index, next := range steps {
			done, err := next.run(ctx, call, p)
			if room -= bulkOf(done); err == nil && room < 0 {
				err = fault.New(fault.Limit, "it ran, but the steps' values and pictures are over %d MiB. Return less, or split the steps.", maxStepBytes>>20)
			}
			if err != nil {
				failure := fault.From(err)
				result.Failure = &fault.Error{Code: failure.Code, Message: fmt.Sprintf("step %d (%s): %s", index+1, next.Op, failure.Message)}
				result.Results = append(result.Results, outcome{"op": next.Op, "ok": false, "error": failure.Error()})
				lines = append(lines, "✗ "+next.Op)
				break
			}
			lines = append(lines, call.summarize(next.Op, done))
			done["op"], done["ok"] = next.Op, true
			result.Results = append(result.Results, done)
		}
		return nil
	})
	result.Summary = strings.Join(append(lines, result.lines()...), "\n")
	return result, err
}

// bulkOf is the size of a step's value or picture, which the page decides.
func bulkOf(done outcome) int {
	value, _ := done["value"].(json.RawMessage)
	picture, _ := done["png"].([]byte)
	return len(value) + len(picture)
}

// summarize gives a step's line, and under it what the step set off.
func (c *Call) summarize(name string, done outcome) string {
	words := []string{"✓", name}
	for _, key := range slices.Sorted(maps.Keys(done)) {
		if key == "effects" || key == "png" {
			continue
		}
		limit := 120
		if name == "eval" {
			limit = 4000 // its value is what it was run for
		}
		encoded, _ := jsonx.Marshal(done[key]) // outcomes are plain data
		value := string(c.Session.Redactor().JSON(encoded))
		if cut := fmt.Sprintf("%.*s", limit, value); len(cut) < len(value) {
			value = cut + "…"
		}
		words = append(words, key+"="+value)
	}
	effects, _ := done["effects"].([]string)
	return strings.Join(append([]string{strings.Join(words, " ")}, effects...), "\n  ")
}

// withEffects adds the lines about what a step set off, if there are any.
func withEffects(done outcome, lines []string) outcome {
	if len(lines) > 0 {
		done["effects"] = lines
	}
	return done
}

func missing(keys string) error { return fault.New(fault.InvalidArgument, "it needs %s.", keys) }
