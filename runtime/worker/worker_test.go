package worker_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"strconv"
	"sync/atomic"
	"testing"

	"go.uber.org/goleak"

	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/runtime/worker"
)

var kind = worker.Register(&worker.Kind{Name: "test", MemoryLimit: 128 << 20, Prepare: func() worker.Handler { return handle }})

func handle(job *worker.Job) ([]byte, error) {
	switch string(job.Input) {
	case "pid":
		return strconv.AppendInt(nil, int64(os.Getpid()), 10), nil
	case "ask":
		return job.Call(context.Background(), "question", json.RawMessage(`1`))
	case "spin":
		job.Emit(strconv.Itoa(os.Getpid()), nil)
		for n := 0; ; n++ {
			_ = strconv.Itoa(n)
		}
	case "hoard":
		for kept := [][]byte{}; ; {
			kept = append(kept, bytes.Repeat([]byte{byte(len(kept))}, 1<<20))
		}
	case "recurse":
		return handle(job)
	case "panic":
		panic("broken")
	}
	job.Emit("first", job.Input)
	job.Emit("second", nil)
	return job.Input, nil
}

func TestMain(m *testing.M) {
	worker.ServeIfAsked()
	goleak.VerifyTestMain(m)
}

func run(t *testing.T, input string) (string, error) {
	t.Helper()
	t.Cleanup(kind.Stop)
	result, err := kind.Run(t.Context(), worker.Request{
		Input: []byte(input),
		Host: func(_ context.Context, method string, args json.RawMessage) (json.RawMessage, error) {
			return nil, fault.New(fault.Denied, "no %s %s.", method, args)
		},
	})
	return string(result), err
}

func TestAWorkerIsKeptAfterAJobThatFails(t *testing.T) {
	kind.Warm()
	first, _ := run(t, "pid")
	if _, err := run(t, "ask"); err == nil || err.Error() != "DENIED: no question 1." {
		t.Fatal(err)
	}
	if second, _ := run(t, "pid"); first != second || first == "" || first == strconv.Itoa(os.Getpid()) {
		t.Fatal(first, second)
	}
}

func TestBytesPassUnchanged(t *testing.T) {
	t.Cleanup(kind.Stop)
	input := bytes.Repeat([]byte{0, 0xff, '\n'}, 1<<20)
	var names string
	var streamed []byte
	result, err := kind.Run(t.Context(), worker.Request{Input: input, Output: func(name string, data []byte) error {
		names, streamed = names+name, append(streamed, data...)
		return nil
	}})
	if err != nil || !bytes.Equal(result, input) || !bytes.Equal(streamed, input) || names != "firstsecond" {
		t.Fatal(err, len(result), len(streamed), names)
	}
}

func TestARunawayEndsAndTheNextJobRuns(t *testing.T) {
	for input, want := range map[string]string{
		"hoard":   "LIMIT: the test needed more than its 128 MB of memory. Handle less data at once.",
		"recurse": "LIMIT: the test ran out of stack. End the recursion, or flatten the data.",
		"panic":   "SCRIPT_ERROR: the test ended its process (exit status 2 panic: broken). Check what it had done before running it again.",
	} {
		if _, err := run(t, input); err == nil || err.Error() != want {
			t.Errorf("%s: %v", input, err)
		}
		if _, err := run(t, "pid"); err != nil {
			t.Fatal(err)
		}
	}
}

func TestABusyWorkerHoldsUpNobodyAndEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	cause := errors.New("enough")
	_, err := kind.Run(ctx, worker.Request{Input: []byte("spin"), Output: func(string, []byte) error {
		_, err := run(t, "pid")
		cancel(cause)
		return err
	}})
	if !errors.Is(err, cause) {
		t.Fatal(err)
	}
}

func TestThereIsALimitToTheJobsAtOnce(t *testing.T) {
	t.Cleanup(kind.Stop)
	var running atomic.Int32
	var another func(context.Context, string, json.RawMessage) (json.RawMessage, error)
	another = func(ctx context.Context, _ string, _ json.RawMessage) (json.RawMessage, error) {
		running.Add(1)
		return kind.Run(ctx, worker.Request{Input: []byte("ask"), Host: another})
	}
	if _, err := another(t.Context(), "", nil); !fault.Is(err, fault.Limit) || running.Load() != 33 {
		t.Fatal(running.Load(), err)
	}
}
