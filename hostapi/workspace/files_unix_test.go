//go:build unix

package workspace

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/iotest"

	"github.com/sitehand/sitehand/internal/fault"
)

func TestAPipeIsNeitherReadNorWritten(t *testing.T) {
	w := newWorkspace(t)
	if err := syscall.Mkfifo(filepath.Join(w.Root, "pipe.js"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := w.ReadText("pipe.js"); codeOf(err) != fault.InvalidArgument {
		t.Errorf("reading gave %v", err)
	}
	if _, err := w.Replace("pipe.js", strings.NewReader("x")); codeOf(err) != fault.Denied {
		t.Errorf("writing gave %v", err)
	}
	if err := w.Append("pipe.js", []byte("x")); codeOf(err) != fault.Denied {
		t.Errorf("appending gave %v", err)
	}
}

func TestReplaceKeepsTheEarlierFileUntilTheNewOneIsWhole(t *testing.T) {
	w := newWorkspace(t)
	path, err := w.Replace("new/orders.csv", strings.NewReader("earlier"))
	if err = errors.Join(err, os.Chmod(path, 0o600)); err != nil {
		t.Fatal(err)
	}
	expect := func(want string) {
		t.Helper()
		entries, _ := os.ReadDir(filepath.Dir(path))
		if got, err := w.ReadText(path); got != want || len(entries) != 1 {
			t.Errorf("the folder has %v, with the text %q (%v), want only %q", entries, got, err, want)
		}
	}
	if _, err := w.Replace(path, io.MultiReader(strings.NewReader("half"), iotest.ErrReader(syscall.ENOSPC))); codeOf(err) != fault.Limit {
		t.Errorf("a full disk gave %v", err)
	}
	expect("earlier")
	if _, err := w.Replace(path, strings.NewReader("later")); err != nil {
		t.Error(err)
	}
	expect("later")
	if info, err := os.Stat(path); err != nil || info.Mode() != 0o600 {
		t.Errorf("the private file became %v (%v)", info, err)
	}
}
