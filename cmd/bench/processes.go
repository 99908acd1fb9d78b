package main

import (
	"errors"
	"os"
	"time"

	"github.com/prometheus/procfs"
)

// descendants lists the live processes that this one started, directly or not.
func descendants() ([]procfs.Proc, error) {
	all, err := procfs.AllProcs()
	if err != nil {
		return nil, err
	}
	children := map[int][]procfs.Proc{}
	for _, p := range all {
		if stat, err := p.Stat(); err == nil && stat.State != "Z" {
			children[stat.PPID] = append(children[stat.PPID], p)
		}
	}
	found := children[os.Getpid()]
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i].PID]...)
	}
	return found, nil
}

// endDescendants kills what the contenders left behind, so that it cannot slow or swell the next sample.
func endDescendants() error {
	for deadline := time.Now().Add(stopTimeout); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		left, err := descendants()
		if err != nil || len(left) == 0 {
			return err
		}
		for _, p := range left {
			if process, err := os.FindProcess(p.PID); err == nil {
				_ = process.Kill() // It may have just ended; the next pass tells.
				_ = process.Release()
			}
		}
	}
	return errors.New("some are still running")
}
