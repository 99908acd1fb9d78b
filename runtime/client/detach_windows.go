package client

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// detached gives the hub a hidden console of its own, which outlives its first client's and which its workers share.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW}
}
