//go:build !linux

package worker

import "os/exec"

// tieToParent has nothing to add here: a worker ends when its pipe closes.
func tieToParent(*exec.Cmd) {}
