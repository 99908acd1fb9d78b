package main

import (
	"cmp"
	"runtime"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"
)

// adoptOrphans keeps the contenders' daemons among our descendants, where they can be measured and ended.
func adoptOrphans() error { return unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) }

func proportionalMemory(p procfs.Proc) (float64, error) {
	memory, err := p.ProcSMapsRollup()
	return float64(memory.Pss) / 1e6, err
}

func processorName() string {
	if fs, err := procfs.NewDefaultFS(); err == nil {
		if cpus, err := fs.CPUInfo(); err == nil && len(cpus) > 0 {
			return cmp.Or(cpus[0].ModelName, runtime.GOARCH)
		}
	}
	return runtime.GOARCH
}
