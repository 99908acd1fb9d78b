//go:build unix

package client

import "syscall"

// detached keeps the hub out of reach of the signals that end its first client.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
