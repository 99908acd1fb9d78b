package launch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

func passPipes(cmd *exec.Cmd, browserReads, browserWrites *os.File) error {
	handles := []syscall.Handle{syscall.Handle(browserReads.Fd()), syscall.Handle(browserWrites.Fd())}
	for _, handle := range handles {
		if err := syscall.SetHandleInformation(handle, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT); err != nil {
			return err
		}
	}
	cmd.Args = append(cmd.Args, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", handles[0], handles[1]))
	cmd.SysProcAttr = &syscall.SysProcAttr{AdditionalInheritedHandles: handles}
	return nil
}

// killTree ends the browser, whose children are in its job and end with it.
func killTree(process *os.Process) {
	_ = process.Kill() // it may be gone already
}

// chromeHolder reports a browser that has the profile open: its lock file cannot be removed while it runs.
func chromeHolder(dataDir string) (holder string, held bool) {
	err := os.Remove(filepath.Join(dataDir, "lockfile"))
	return "a browser window", err != nil && !errors.Is(err, fs.ErrNotExist)
}
