package worker_test

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/sitehand/sitehand/runtime/worker"
)

// parent's job is to have a spinning worker of its own.
var parent = worker.Register(&worker.Kind{Name: "parent", MemoryLimit: 128 << 20, Prepare: func() worker.Handler {
	return func(job *worker.Job) ([]byte, error) {
		return kind.Run(context.Background(), worker.Request{Input: []byte("spin"), Output: func(pid string, _ []byte) error {
			job.Emit(pid, nil)
			return nil
		}})
	}
}})

func TestABusyWorkerDiesWithItsParent(t *testing.T) {
	var orphan string
	kill := errors.New("kill the parent")
	_, err := parent.Run(t.Context(), worker.Request{Output: func(pid string, _ []byte) error {
		orphan = pid
		return kill
	}})
	if !errors.Is(err, kill) {
		t.Fatal(err)
	}
	for giveUp := time.Now().Add(time.Minute); time.Now().Before(giveUp); time.Sleep(5 * time.Millisecond) {
		if stat, err := os.ReadFile("/proc/" + orphan + "/stat"); err != nil || strings.Contains(string(stat), ") Z ") {
			return
		}
	}
	t.Fatalf("worker %s lives on", orphan)
}
