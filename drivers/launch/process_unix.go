//go:build !windows

package launch

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

func passPipes(cmd *exec.Cmd, browserReads, browserWrites *os.File) error {
	cmd.ExtraFiles = []*os.File{browserReads, browserWrites}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return nil
}

// killTree ends the process group, which has the browser even when a script started it.
func killTree(process *os.Process) {
	_ = syscall.Kill(-process.Pid, syscall.SIGKILL) // it may be gone already
}

// chromeHolder names a live browser that has the profile open. It removes the lock of
// a dead one, which Chrome would not do if the machine's name has changed since.
func chromeHolder(dataDir string) (holder string, held bool) {
	lock := filepath.Join(dataDir, "SingletonLock")
	owner, err := os.Readlink(lock)
	if err != nil {
		return "", false
	}
	hostname, _ := os.Hostname()
	pid, err := strconv.Atoi(strings.TrimPrefix(owner, hostname+"-"))
	if err == nil && pid > 0 && syscall.Kill(pid, 0) == nil {
		return fmt.Sprintf("a browser (process %d)", pid), true
	}
	_ = os.Remove(lock) // Chrome reports one that stays
	return "", false
}
