package sandbox_test

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/dop251/goja"
	"go.uber.org/goleak"
	"pgregory.net/rapid"

	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/property"
	"github.com/sitehand/sitehand/runtime/sandbox"
	"github.com/sitehand/sitehand/scripts"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func testHost(ctx context.Context, method string, args json.RawMessage) (json.RawMessage, error) {
	switch method {
	case "echo":
		return args, nil
	case "hang":
		<-ctx.Done()
		return nil, ctx.Err()
	}
	return nil, fault.New(fault.Denied, "no %s.", method)
}

func run(ctx context.Context, host sandbox.Host, body string) (string, error) {
	r := sandbox.New()
	r.AddTimers()
	result, err := r.Run(ctx, host, func() (goja.Value, error) {
		return r.VM.RunScript("body.js", "(async () => {"+body+"\n})()")
	})
	return string(result), err
}

func TestOutcomes(t *testing.T) {
	for body, want := range map[string]string{
		``: `null`,
		`return host.call("echo", {b: [1.5, undefined, "é"], a: new Date(0), f() {}})`:   `{"b":[1.5,null,"é"],"a":"1970-01-01T00:00:00.000Z"}`,
		`return host.call("echo", JSON.parse('{"__proto__":1}'))`:                        `{"__proto__":1}`,
		`host.call("hang"); setTimeout(() => {}, 1e9); return host.call("echo")`:         `{}`,
		`try { await host.call("x") } catch (e) { return [e instanceof Error, e.code] }`: `[true,"DENIED"]`,
		`await host.call("x")`:                                        `DENIED: no x.`,
		`host.call("y"); await host.call("hang")`:                     `DENIED: no y.`,
		`Promise.reject(new Error("lost")); return 1`:                 `SCRIPT_ERROR: Error: lost`,
		`throw {status: 4}`:                                           `SCRIPT_ERROR: {"status":4}`,
		`throw {get stack() { throw 1 }}`:                             `SCRIPT_ERROR: the script threw a value that cannot be shown.`,
		`await new Promise(() => {})`:                                 `SCRIPT_ERROR: the script awaits a promise that nothing`,
		`const a = []; a.push(a); return a`:                           `SCRIPT_ERROR: TypeError: a circular value`,
		`(function f() { f() })()`:                                    `LIMIT: the script's calls nest more than 2,000 deep`,
		`await host.call("echo"); (function f() { f() })()`:           `LIMIT: the script's calls nest`,
		`for (;;) host.call("hang")`:                                  `LIMIT: more than 1000 calls`,
		`let a; for (let i = 0; i < 2000; i++) a = [a]; return a`:     `LIMIT: a value nests more than 1000 deep`,
		`return Array(4e9).fill("x".repeat(1e6), 0, 100)`:             `LIMIT: a value is larger than 64 MB`,
		`setTimeout(() => { throw "late" }); await host.call("hang")`: `SCRIPT_ERROR: late`,
		`const seen = []; setTimeout(() => seen.push(1)); clearTimeout(setTimeout(() => seen.push(0)));
		 setImmediate((n) => seen.push(n), 2);
		 await new Promise((done) => { const id = setInterval(() => seen.push(3) > 3 && done(clearInterval(id))) });
		 return seen`: `[1,2,3,3]`,
		`const seen = [], ids = Array.from({length: 9}, (_, i) => setTimeout(() => seen.push(i), i % 2 ? 1e6 : 0));
		 for (const i of [4, 1, 0, 4, 7]) clearTimeout(ids[i]);
		 await new Promise((done) => setTimeout(done)); return seen`: `[2,6,8]`,
	} {
		got, err := run(t.Context(), testHost, body)
		if err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("%s\n got %s\nwant %s", body, got, want)
		}
	}
}

func TestHostErrorPointsAtItsCall(t *testing.T) {
	_, err := run(t.Context(), testHost, "await host.call('echo');\n\nawait host.call('x')")
	if thrown, ok := errors.AsType[*sandbox.Thrown](err); !ok || !strings.Contains(thrown.Stack, "body.js:3:") {
		t.Fatalf("got %#v", thrown)
	}
}

func TestCallsStartInOrder(t *testing.T) {
	var seen []int
	_, err := run(t.Context(), func(ctx context.Context, method string, args json.RawMessage) (json.RawMessage, error) {
		n, _ := strconv.Atoi(string(args))
		seen = append(seen, n)
		return testHost(ctx, method, args)
	}, `for (let i = 0; i < 500; i++) host.call(i % 2 ? "hang" : "echo", i)`)
	if err != nil || len(seen) != 500 || !slices.IsSorted(seen) {
		t.Fatal(err, seen)
	}
}

func TestContextEndsALoop(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	cause := errors.New("enough")
	_, err := run(ctx, func(context.Context, string, json.RawMessage) (json.RawMessage, error) {
		cancel(cause)
		return nil, nil
	}, `host.call("x"); for (;;) try { for (;;); } catch {}`)
	if !errors.Is(err, cause) {
		t.Fatal(err)
	}
}

func compile(tb testing.TB, source string) *sandbox.Program {
	tb.Helper()
	program, err := sandbox.Compile([]scripts.Module{{Path: "tool.js", Source: source}})
	if err != nil {
		tb.Fatal(err)
	}
	return program
}

func TestConversionAgreesWithJSON(t *testing.T) {
	program := compile(t, `const same = (value, text) => [JSON.stringify(value) === JSON.stringify(JSON.parse(text)), value]`)
	leaf := rapid.OneOf(rapid.String().AsAny(), rapid.Int32().AsAny(), rapid.Bool().AsAny(), rapid.Just[any](nil))
	key := rapid.Map(rapid.String(), func(s string) string { return "k" + s })
	property.Check(t, func(t *rapid.T) {
		data, _ := json.Marshal(rapid.MapOf(key, rapid.SliceOf(leaf)).Draw(t, "value"))
		text, _ := json.Marshal(string(data))
		result, err := program.Call(context.Background(), nil, "same", data, text)
		var pair []any
		if err != nil || json.Unmarshal(result, &pair) != nil {
			t.Fatal(err, string(result))
		}
		if back, _ := json.Marshal(pair); string(back) != "[true,"+string(data)+"]" {
			t.Fatalf("%s became %s", data, back)
		}
	})
}

func TestACallIsUntouchedByTheOnesBeforeIt(t *testing.T) {
	program := compile(t, `async function run(how) {
		if (how === "abandon") host.call("wait").then(() => {});
		if (how === "reject") Promise.reject(new Error("unhandled"));
		while (how === "loop");
		return host.call("echo", how);
	}`)
	host := func(ctx context.Context, method string, args json.RawMessage) (json.RawMessage, error) {
		if method == "wait" {
			<-ctx.Done()
			return nil, ctx.Err()
		}
		return args, nil
	}
	for range 10 {
		for _, how := range []string{`"abandon"`, `"reject"`, `"loop"`} {
			ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
			_, _ = program.Call(ctx, host, "run", json.RawMessage(how))
			cancel()
			if result, err := program.Call(t.Context(), host, "run", json.RawMessage(`"clean"`)); err != nil || string(result) != `"clean"` {
				t.Fatalf("after %s: %s, %v", how, result, err)
			}
		}
	}
}

func BenchmarkCall(b *testing.B) {
	program := compile(b, `async function run(args) { return {fields: await host.call("echo", args)} }`)
	for _, size := range []int{10, 10 << 20} {
		args := json.RawMessage(`{"text":"é` + strings.Repeat("x", size) + `"}`)
		b.Run(strconv.Itoa(size), func(b *testing.B) {
			for b.Loop() {
				if _, err := program.Call(b.Context(), testHost, "run", args); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
