//go:build !linux

package main

import (
	"errors"
	"runtime"

	"github.com/prometheus/procfs"
)

var errNotLinux = errors.New("the benchmark reads /proc, so it runs on Linux only")

func adoptOrphans() error { return errNotLinux }

func proportionalMemory(procfs.Proc) (float64, error) { return 0, errNotLinux }

func processorName() string { return runtime.GOARCH }
