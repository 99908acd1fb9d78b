package worker

import (
	"os/exec"
	"syscall"
)

// tieToParent has the kernel end a worker that is too busy to notice its pipe closing,
// and runs this very build even if its file has been replaced.
func tieToParent(cmd *exec.Cmd) {
	cmd.Path = "/proc/self/exe"
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}
