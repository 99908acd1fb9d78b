package registry

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/sitehand/sitehand/hostapi"
	"github.com/sitehand/sitehand/hostapi/settings"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/property"
	"github.com/sitehand/sitehand/runtime/wire"
)

const echoInput = `{type: "object", required: ["text"], properties: {
	text: {type: "string"},
	maxChars: {type: "integer"},
	double: {type: "boolean"},
	button: {type: "string", enum: ["left", "right"], default: "left"},
	keys: {type: "array", items: {type: "string", enum: ["Alt", "Shift"]}},
	steps: {oneOf: [{type: "string"}, {type: "array", items: {type: "object", required: ["op"], properties: {op: {type: "string", description: "What to do."}}}}]},
}}`

func toolWith(t testing.TB, run string) *Tool {
	t.Helper()
	source := fmt.Sprintf(`export default {name: "echo", description: "Echoes.", input: %s, run: %s, text: (f) => f.text};`, echoInput, run)
	tool, err := Load(fstest.MapFS{"echo.js": {Data: []byte(source)}}, "echo.js")
	if err != nil {
		t.Fatal(err)
	}
	return tool
}

func newSession(t *testing.T, adjust func(*settings.Settings)) *hostapi.Session {
	chosen := settings.Defaults()
	chosen.Workspace, chosen.Structured = t.TempDir(), true
	if adjust != nil {
		adjust(&chosen)
	}
	host := hostapi.NewHost(t.TempDir())
	t.Cleanup(host.Close)
	return host.NewSession("test", chosen)
}

func callWith(t *testing.T, session *hostapi.Session, tool *Tool, arguments string) (wire.Reply, error) {
	args, err := ParseArguments(json.RawMessage(arguments))
	if err != nil {
		return wire.Reply{}, err
	}
	call := session.Begin()
	defer call.End()
	return tool.Call(t.Context(), call, args).Reply()
}

func TestACancelledCallLeavesTheNewsForTheNext(t *testing.T) {
	tool, session := toolWith(t, "(args) => args"), newSession(t, nil)
	session.Notify("A new page opened.")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	call := session.Begin()
	tool.Call(ctx, call, Arguments{"text": "unread"})
	call.End()
	if reply, err := callWith(t, session, tool, `{"text": "next"}`); err != nil || reply.Text != "next\nA new page opened." {
		t.Errorf("got %q, %v", reply.Text, err)
	}
}

func TestBadArgumentsSayHowToMendThem(t *testing.T) {
	tool, session := toolWith(t, "(args) => args"), newSession(t, nil)
	for arguments, want := range map[string]string{
		`{}`:                                  "echo: text is missing. Give a string.",
		`{"text": null}`:                      "echo: text is missing. Give a string.",
		`[1]`:                                 "the arguments are an array. Give one JSON object.",
		`{"text": 5}`:                         "echo: text is 5. Give a string.",
		`{"text": "", "max_chars": 1}`:        `echo: "max_chars" is not one of its arguments. Did you mean maxChars?`,
		`{"colour": 1}`:                       `echo: "colour" is not one of its arguments. Choose from text, maxChars, double, button, keys, steps.`,
		`{"text": "", "maxChars": 1.5}`:       "echo: maxChars is 1.5. Give a whole number.",
		`{"text": "", "maxChars": 1e30}`:      "echo: maxChars is 1e+30. Give a whole number.",
		`{"text": "", "double": "true"}`:      `echo: double is "true". Give true or false.`,
		`{"text": "", "button": "Right"}`:     `echo: button cannot be "Right". Did you mean right?`,
		`{"text": "", "keys": ["Alt", "Fn"]}`: `echo: keys[1] cannot be "Fn". Choose from Alt, Shift.`,
		`{"text": "", "steps": {}}`:           "echo: steps is an object. Give a string or an array of object.",
		`{"text": "", "steps": [{"o": 1}]}`:   "echo: steps[0].op is missing. Give a string: What to do.",
	} {
		if _, err := callWith(t, session, tool, arguments); err == nil || err.Error() != "INVALID_ARGUMENT: "+want {
			t.Errorf("%s:\n got %v\nwant %s", arguments, err, want)
		}
	}
}

func TestWordsTakeTheSchemasTypes(t *testing.T) {
	tool, args := toolWith(t, "(args) => args"), Arguments{}
	for name, word := range map[string]string{
		"text": "007", "max-chars": "12", "double": "true", "keys": "Alt, Shift", "steps": `[{"op":"x"}]`,
	} {
		tool.AddWord(args, name, word)
	}
	if err := tool.complete(args); err != nil {
		t.Fatal(err)
	}
	const want = `{"button":"left","double":true,"keys":["Alt","Shift"],"maxChars":12,"steps":[{"op":"x"}],"text":"007"}`
	if got, _ := json.Marshal(args); string(got) != want {
		t.Errorf("got %s", got)
	}
}

func TestFieldsAreSentOnlyWhenAskedFor(t *testing.T) {
	reply, err := callWith(t, newSession(t, func(s *settings.Settings) { s.Structured = false }), toolWith(t, "(args) => args"), `{"text": "hi"}`)
	if err != nil || reply.Text != "hi" || reply.Fields != nil {
		t.Errorf("got %+v, %v", reply, err)
	}
}

func TestSecretsLeaveNeitherInTextNorFieldsNorErrors(t *testing.T) {
	const secret = "k9Xq2Lm7Zp4Vt8Rw1Yb6"
	session := newSession(t, nil)
	session.Redactor().Learn(secret)
	for run, code := range map[string]fault.Code{
		`(args) => args`:                         "",
		`({text}) => { throw new Error(text); }`: fault.ScriptError,
		`({text}) => { throw Object.assign(new Error(text), {code: "TIMEOUT", fields: {text}}); }`: fault.Timeout,
	} {
		reply, err := callWith(t, session, toolWith(t, run), `{"text": "is `+secret+`"}`)
		if (err != nil || code != "") && !fault.Is(err, code) {
			t.Errorf("%s: got %v, want %s", run, err, code)
		}
		if !strings.HasSuffix(reply.Text, "is «redacted»") || strings.Contains(string(reply.Fields), secret) ||
			(reply.Fields == nil) != (code == fault.ScriptError) {
			t.Errorf("%s: got %s and %s", run, reply.Text, reply.Fields)
		}
	}
}

func TestEveryCallEnds(t *testing.T) {
	session := newSession(t, func(s *settings.Settings) { s.TimeoutMs = 1 })
	if _, err := callWith(t, session, toolWith(t, "() => { for (;;); }"), `{"text": ""}`); !fault.Is(err, fault.Timeout) {
		t.Errorf("got %v", err)
	}
}

func TestLongReplyIsCutAndSaved(t *testing.T) {
	tool, session := toolWith(t, `({text}) => ({text: text.repeat(20000)})`), newSession(t, nil)
	whole := strings.Repeat("строка\n", 20000)
	reply, err := callWith(t, session, tool, `{"text": "строка\n"}`)
	kept, path, _ := strings.Cut(strings.TrimSuffix(reply.Text, "]"), "[Cut: all 140000 characters are in ")
	saved, readErr := os.ReadFile(path)
	if err := errors.Join(err, readErr); err != nil || string(saved) != whole || kept != strings.Repeat("строка\n", MaxReplyChars/7) {
		t.Errorf("kept %d bytes and saved %d: %v", len(kept), len(saved), err)
	}
	if reply, err := callWith(t, session, tool, `{"text": "строка\n", "maxChars": 140000}`); err != nil || reply.Text != whole {
		t.Errorf("maxChars was not honoured: %d bytes, %v", len(reply.Text), err)
	}
}

func TestCappedKeepsAWholePrefix(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		text, limit := rapid.String().Draw(t, "text"), rapid.IntRange(1, 20).Draw(t, "limit")
		got := capped(text, limit, func(string) (string, error) { return "", errors.New("the disk is full") })
		kept, _, cut := strings.Cut(got, "\n[Cut: ")
		if cut != (utf8.RuneCountInString(text) > limit) || utf8.RuneCountInString(kept) > limit ||
			!strings.HasPrefix(text, kept) || !utf8.ValidString(kept) {
			t.Errorf("got %q", got)
		}
	})
}

func TestWatchersAndScriptsSeeChanges(t *testing.T) {
	tools := &Registry{tools: map[string]func() *Tool{}}
	changes := 0
	tools.Watch(func() { changes++ })
	echo := toolWith(t, "(args) => args")
	if first, second := tools.Add(echo), tools.Add(echo); first != nil || !fault.Is(second, fault.PluginError) {
		t.Errorf("adding gave %v, then %v", first, second)
	}
	runIn := func(disabled ...string) (string, error) {
		call := newSession(t, func(s *settings.Settings) { s.DisabledTools = disabled }).Begin()
		defer call.End()
		_, text, err := tools.RunIn(t.Context(), call, "echo", json.RawMessage(`{"text": "hi"}`))
		return text, err
	}
	if text, err := runIn(); text != "hi" || err != nil {
		t.Errorf("got %q, %v", text, err)
	}
	if _, err := runIn("echo"); !fault.Is(err, fault.Denied) {
		t.Errorf("a disabled tool gave %v", err)
	}
	tools.Remove("echo")
	if _, err := runIn(); !fault.Is(err, fault.InvalidArgument) || changes != 2 {
		t.Errorf("got %v after %d changes", err, changes)
	}
}

func FuzzArguments(f *testing.F) {
	tool := toolWith(f, "(args) => args")
	f.Add(`{"text": "a", "steps": [{"op": "x"}, null], "button": [[]]}`, "keys", "Alt,[")
	f.Fuzz(func(t *testing.T, arguments, name, word string) {
		args, err := ParseArguments(json.RawMessage(arguments))
		if err == nil {
			tool.AddWord(args, name, word)
			err = tool.complete(args)
		}
		if _, isText := args["text"].(string); err == nil && !isText || err != nil && !fault.Is(err, fault.InvalidArgument) {
			t.Errorf("%v gave %v", args, err)
		}
	})
}
