package workspace

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"testing/iotest"

	"github.com/sitehand/sitehand/internal/fault"
)

func newWorkspace(t *testing.T) Workspace {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	w := Workspace{Root: filepath.Join(root, "work"), Home: filepath.Join(root, "work", "state")}
	if err := errors.Join(
		os.MkdirAll(w.Home, 0o700),
		os.Symlink(root, filepath.Join(w.Root, "out")),
		os.Symlink(filepath.Join(root, "absent"), filepath.Join(w.Root, "dangling")),
	); err != nil {
		t.Fatal(err)
	}
	return w
}

func codeOf(err error) fault.Code {
	if err == nil {
		return ""
	}
	return fault.From(err).Code
}

func TestResolveStaysInside(t *testing.T) {
	w := newWorkspace(t)
	for path, want := range map[string]fault.Code{
		"new/file.txt": "", w.Root: "", "out/work/file": "", "..file": "",
		"..": fault.Denied, "../work2/file": fault.Denied, "out/file": fault.Denied, "/": fault.Denied,
		"state/bridge.json": fault.Denied, "dangling": fault.InvalidArgument, "dangling/file": fault.InvalidArgument,
		strings.Repeat("a/", maxPathBytes): fault.Limit,
	} {
		if _, err := w.Resolve(path); codeOf(err) != want {
			t.Errorf("%.80s: %v, want %q", path, err, want)
		}
	}
}

func TestAPathResolvesWhileItsFoldersAreMade(t *testing.T) {
	w := newWorkspace(t)
	for round := range 300 {
		path := filepath.Join(w.Root, strconv.Itoa(round), "a", "b", "c")
		made := make(chan error, 1)
		go func() { made <- os.MkdirAll(path, 0o700) }()
		for len(made) == 0 {
			if got, err := w.Resolve(path); got != path || err != nil {
				t.Fatalf("%s gave %q, %v", path, got, err)
			}
		}
		if err := <-made; err != nil {
			t.Fatal(err)
		}
	}
}

func TestCheckURL(t *testing.T) {
	w := newWorkspace(t)
	for typed, want := range map[string]string{
		"\texample.com/a?b=1&c\t":     "https://example.com/a?b=1&c",
		"example.com:8443":            "https://example.com:8443",
		"example.com/a:b":             "https://example.com/a:b",
		"localhost:3000/x":            "http://localhost:3000/x",
		"127.0.0.1:80":                "http://127.0.0.1:80",
		"[::1]:3000":                  "http://[::1]:3000",
		"app.localhost":               "http://app.localhost",
		"HTTP://Example.com/100%":     "HTTP://Example.com/100%",
		"\ufeffhttps://例え.test/\r\n":  "https://例え.test/",
		"About:Blank":                 "about:blank",
		"file://" + w.Root + "/a%20b": "file://" + w.Root + "/a%20b",
	} {
		if got, err := w.CheckURL(typed); got != want || err != nil {
			t.Errorf("%q gave %q, %v", typed, got, err)
		}
	}
	for code, refused := range map[fault.Code][]string{
		fault.InvalidArgument: {"", " ", "http://", "https://user:pass@example.com", "two words", "http://a:port"},
		fault.Limit:           {"a.test/" + strings.Repeat("x", maxURLLength)},
		fault.Denied: {
			"chrome://settings", "JavaScript:alert(1)", "java\tscript:1", "view-source:http://a.test", "data:text/html,x", "about:version",
			"file:///", "file://host/share", "file:relative", "file://" + w.Root + "/%2e%2e/x", "file://" + w.Root + `\..\x`,
			"file://" + w.Root + "/out/x", "file://" + w.Home,
		},
	} {
		for _, typed := range refused {
			if _, err := w.CheckURL(typed); codeOf(err) != code {
				t.Errorf("%.60q gave %v, want %s", typed, err, code)
			}
		}
	}
}

func TestSaveNeverOverwritesOrLeavesHalfAFile(t *testing.T) {
	w := newWorkspace(t)
	for _, want := range []string{"_x.txt", "_x-2.txt"} {
		if path, err := w.Save(Downloads, "../x.txt", nil); err != nil || path != filepath.Join(w.Root, "captures", Downloads, want) {
			t.Errorf("saved %s, %v", path, err)
		}
	}
	if _, err := w.SaveFrom("", Shots, "cut.png", iotest.ErrReader(syscall.ENOSPC)); codeOf(err) != fault.Limit {
		t.Errorf("a full disk gave %v", err)
	}
	if left, _ := os.ReadDir(filepath.Join(w.Root, "captures", Shots)); len(left) > 0 {
		t.Errorf("%s was left", left[0].Name())
	}
	if ignored, _ := os.ReadFile(filepath.Join(w.Root, "captures", ".gitignore")); !strings.Contains(string(ignored), "/downloads/") {
		t.Errorf(".gitignore is %q", ignored)
	}
}
