// Package workspace decides which files and URLs a session may touch, and where its output goes.
package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/sitehand/sitehand/internal/fault"
)

// Workspace is one session's folder. It need not exist yet.
type Workspace struct {
	Root string
	// CaptureDir is the user's own choice of capture root, so it may lie outside.
	CaptureDir string
	// Home is sitehand's state, which is out of reach even inside Root.
	Home string
	// Confine, if set, refuses further addresses: those that a plugin has not been granted.
	Confine func(address string) error
}

// maxPathBytes is as long as Windows allows, and longer than other systems do.
const maxPathBytes = 32_767

// Absolute is for a path that may lie anywhere. A relative one starts at the workspace.
func (w Workspace) Absolute(path string) (string, error) {
	if len(path) > maxPathBytes {
		return "", fault.New(fault.Limit, "a path has %d bytes. Give one of at most %d.", len(path), maxPathBytes)
	}
	return w.absolute(path), nil
}

// Resolve returns the real, absolute form of a path inside the workspace, and refuses any other.
func (w Workspace) Resolve(path string) (string, error) {
	absolute, err := w.Absolute(path)
	if err != nil {
		return "", err
	}
	real, err := realPath(absolute)
	if err != nil {
		return "", fault.New(fault.InvalidArgument, "%q cannot be resolved (%w). Give a path inside %s.", path, err, w.Root)
	}
	if contains(w.Home, real) && (!contains(w.Home, w.Root) || contains(w.Root, w.Home)) {
		return "", fault.New(fault.Denied, "%q is in sitehand's home, which holds logins and tokens. Use another path.", path)
	}
	if !contains(w.Root, real) && (w.CaptureDir == "" || !contains(w.absolute(w.CaptureDir), real)) {
		return "", fault.New(fault.Denied, "%q is outside the workspace. Use a path inside %s.", path, w.Root)
	}
	return real, nil
}

func (w Workspace) absolute(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(w.Root, path)
}

// realPath resolves the symbolic links of a path whose last parts may not exist.
func realPath(path string) (string, error) {
	real, err := filepath.EvalSymlinks(path)
	if !errors.Is(err, fs.ErrNotExist) || filepath.Dir(path) == path {
		return real, err
	}
	// Anything but a link was made just now, by another call.
	if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		return "", errors.New("it is a link to nothing")
	}
	parent, err := realPath(filepath.Dir(path))
	return filepath.Join(parent, filepath.Base(path)), err
}

func contains(folder, path string) bool {
	folder, folderErr := realPath(folder)
	path, pathErr := realPath(path)
	relative, err := filepath.Rel(folder, path)
	return folderErr == nil && pathErr == nil && err == nil && filepath.IsLocal(relative)
}

// ReadError gives a failed read its code and remedy.
func ReadError(err error) error {
	return fault.New(fault.Denied, "the file cannot be read (%w). Make it readable.", err)
}

// FileError gives a failed write its code and remedy.
func FileError(err error) error {
	if _, coded := errors.AsType[*fault.Error](err); coded || err == nil {
		return err
	}
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, syscall.EFBIG) {
		return fault.New(fault.Limit, "the disk is full (%w). Free some space, or set SITEHAND_WORKSPACE to another disk.", err)
	}
	return fault.New(fault.Denied, "the folder cannot be written (%w). Make it writable, or set SITEHAND_WORKSPACE to one that is.", err)
}
