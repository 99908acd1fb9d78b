// Package browsertest gives tests a real browser that resolves loopback only, and pages to point it at.
package browsertest

import (
	"crypto/sha256"
	"fmt"
	"io"
	"log"
	"mime"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/sitehand/sitehand/drivers/launch"
)

// Executable is the fastest browser installed. Names that end in .test resolve to 127.0.0.1.
var Executable = sync.OnceValue(func() string { return loopbackOnly(true) })

// FullExecutable is Executable, but never the headless shell, which has no windows or extensions.
var FullExecutable = sync.OnceValue(func() string { return loopbackOnly(false) })

func loopbackOnly(allowShell bool) string {
	wrapper, err := writeWrapper(allowShell)
	if err != nil {
		log.Fatalf("tests need a browser, which `make test` installs: %v", err)
	}
	return wrapper
}

func writeWrapper(allowShell bool) (string, error) {
	program, err := launch.Find(os.Getenv("SITEHAND_TEST_EXECUTABLE"), os.Environ(), allowShell)
	if err != nil {
		return "", err
	}
	script := "#!/bin/sh\nexec '" + strings.ReplaceAll(program, "'", `'\''`) + `' --disable-gpu --disable-quic --no-proxy-server ` +
		`--host-resolver-rules="MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost" "$@"` + "\n"
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	wrapper := filepath.Join(cache, "sitehand-test", fmt.Sprintf("browser-%.6x", sha256.Sum256([]byte(script))))
	if _, err := os.Stat(wrapper); err == nil {
		return wrapper, nil
	}
	// Test packages run side by side, so the script appears whole or not at all.
	draft := fmt.Sprintf("%s.%d", wrapper, os.Getpid())
	if err := os.MkdirAll(filepath.Dir(wrapper), 0o700); err != nil {
		return "", err
	}
	if err := WriteProgram(draft, []byte(script)); err != nil {
		return "", err
	}
	return wrapper, os.Rename(draft, wrapper)
}

// WriteProgram saves a file to run. Linux refuses to run one that is open for writing, as it would be in a child
// that another test has just forked.
func WriteProgram(path string, content []byte) error {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return os.WriteFile(path, content, 0o700)
}

// Serve serves each text at its path until the test ends, and returns the origin, on 127.0.0.1.
// A path without an extension is HTML. In a text, {{port}} stands for the server's port.
func Serve(t testing.TB, files map[string]string) string {
	t.Helper()
	return ServeHandler(t, Files(files))
}

// ServeHandler is Serve for a handler.
func ServeHandler(t testing.TB, handler http.Handler) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server.URL
}

// Files is the handler behind Serve.
func Files(files map[string]string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		text, ok := files[r.URL.Path]
		if !ok {
			http.NotFound(w, r)
			return
		}
		kind := mime.TypeByExtension(path.Ext(r.URL.Path))
		if kind == "" {
			kind = "text/html; charset=utf-8"
		}
		w.Header().Set("Content-Type", kind)
		_, _ = io.WriteString(w, strings.ReplaceAll(text, "{{port}}", r.Host[strings.LastIndex(r.Host, ":")+1:]))
	})
}
