package wasm_test

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/runtime/wasm"
	"github.com/sitehand/sitehand/runtime/worker"
	"github.com/sitehand/sitehand/scripts/plugins"
	"github.com/sitehand/sitehand/scripts/plugins/record"
)

func TestMain(m *testing.M) {
	worker.ServeIfAsked()
	m.Run()
}

func titled(title string) []byte {
	b := record.NewBuilder(1)
	b.Open(record.Node{Kind: record.Document}, nil, nil)
	return (&record.Record{Tree: b.Finish(), Meta: record.Meta{Title: title}}).Encode()
}

func wantFailure(t *testing.T, err error, cause string) {
	t.Helper()
	if !fault.Is(err, fault.PluginError) || !strings.Contains(err.Error(), `module "guest"`) || !strings.Contains(err.Error(), cause) {
		t.Errorf("got %v, want a PLUGIN_ERROR that names the module and %q", err, cause)
	}
}

func discard(string, []byte) error { return nil }

func TestGoGuest(t *testing.T) {
	dir := t.TempDir()
	guest := plugins.Module{Name: "guest", Path: filepath.Join(dir, "guest.wasm")}
	build := exec.CommandContext(t.Context(), "go", "build", "-buildmode=c-shared", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", guest.Path, "./testdata/guest")
	build.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm", "CGO_ENABLED=0", "GOFLAGS=-mod=readonly")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	runner := wasm.NewRunner(filepath.Join(dir, "cache"))
	defer runner.Close()

	for title, cause := range map[string]string{
		"refuse": "failed: not today", "panic": "panic: a bug of its own", "exit": "exit_code(0)",
		"bad pointer": "bad pointer", "hoard": "ran out of its 512 MB",
	} {
		wantFailure(t, runner.Run(t.Context(), guest, titled(title), discard), cause)
	}
	wantFailure(t, runner.Run(t.Context(), guest, titled("")[:20], discard), "cut short")

	looping, expire := context.WithCancelCause(t.Context())
	defer expire(nil)
	wantFailure(t, runner.Run(looping, guest, titled("loop"), func(string, []byte) error {
		expire(context.DeadlineExceeded)
		return nil
	}), "did not finish in time")

	for range 2 {
		var facts []byte
		err := runner.Run(t.Context(), guest, titled(""), func(_ string, data []byte) error {
			facts = append(facts, data...)
			return nil
		})
		if want := "calls 1, variables 0, files false"; err != nil || string(facts) != want {
			t.Errorf("got %q and %v, want %q", facts, err, want)
		}
	}

	full := errors.New("the disk is full")
	if err := runner.Run(t.Context(), guest, titled(""), func(string, []byte) error { return full }); !errors.Is(err, full) {
		t.Errorf("got %v, want the writer's own error", err)
	}
}

func TestADamagedCacheIsNamed(t *testing.T) {
	dir := t.TempDir()
	runner := wasm.NewRunner(dir)
	if err := runner.Check(t.Context(), plugins.Rank); err != nil {
		t.Fatal(err)
	}
	runner.Close()
	cached, err := filepath.Glob(filepath.Join(dir, "*", "*"))
	if err != nil || len(cached) == 0 {
		t.Fatalf("the cache holds %v: %v", cached, err)
	}
	for _, path := range cached {
		if err := os.Truncate(path, 100); err != nil {
			t.Fatal(err)
		}
	}
	defer runner.Close()
	if err := runner.Check(t.Context(), plugins.Rank); !fault.Is(err, fault.PluginError) || !strings.Contains(err.Error(), "delete "+dir) {
		t.Errorf("got %v", err)
	}
}

// tinyModule has an alloc that returns -1, and a run that traps.
const tinyModule = "\x00asm\x01\x00\x00\x00" +
	"\x01\x0c\x02\x60\x01\x7f\x01\x7f\x60\x02\x7f\x7f\x01\x7f" + // types
	"\x03\x03\x02\x00\x01" + // functions
	"\x05\x03\x01\x00\x01" + // memory
	"\x07\x30\x03\x06memory\x02\x00\x11sitehand_v1_alloc\x00\x00\x0fsitehand_v1_run\x00\x01" + // exports
	"\x0a\x0a\x02\x04\x00\x41\x7f\x0b\x03\x00\x00\x0b" // code

func TestBrokenModules(t *testing.T) {
	dir := t.TempDir()
	runner := wasm.NewRunner(filepath.Join(dir, "cache"))
	defer runner.Close()
	guest := plugins.Module{Name: "guest", Path: filepath.Join(dir, "guest.wasm")}
	wantFailure(t, runner.Check(t.Context(), guest), "cannot be read")

	edited := func(from, to string) []byte { return bytes.ReplaceAll([]byte(tinyModule), []byte(from), []byte(to)) }
	for cause, code := range map[string][]byte{
		"does not compile as WebAssembly":   []byte("#!/bin/sh"),
		"does not compile":                  []byte(tinyModule[:40]),
		"built for another ABI version":     edited("_v1_", "_v2_"),
		"does not export sitehand_v1_alloc": edited("alloc", "other"),
		"does not export its memory":        edited("memory", "hidden"),
		"wrong signature":                   edited("_run\x00\x01", "_run\x00\x00"),
		"returned a bad pointer":            []byte(tinyModule),
		"crashed: wasm error: unreachable":  edited("\x41\x7f", "\x41\x00"),
	} {
		if err := os.WriteFile(guest.Path, code, 0o600); err != nil {
			t.Fatal(err)
		}
		wantFailure(t, runner.Run(t.Context(), guest, titled(""), discard), cause)
	}
}
