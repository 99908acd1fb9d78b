//go:build unix

package textfile

import (
	"cmp"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/sitehand/sitehand/internal/fault"
)

func TestOnlyACommandLineMayNameAPipe(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Read(pipe); !fault.Is(err, fault.InvalidArgument) {
		t.Errorf("Read gave %v", err)
	}
	written := make(chan error, 1)
	go func() { written <- os.WriteFile(pipe, []byte("piped"), 0o600) }()
	if text, err := ReadAny(pipe); cmp.Or(err, <-written) != nil || text != "piped" {
		t.Errorf("ReadAny gave %q, %v", text, err)
	}
}
