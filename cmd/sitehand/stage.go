package main

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/sitehand/sitehand/internal/fault"
)

// stage replaces a folder of the home with files that another program loads, and returns its path.
func stage(home, name string, files fs.FS) (string, error) {
	dir := filepath.Join(home, name)
	if err := errors.Join(os.MkdirAll(home, 0o700), os.RemoveAll(dir), os.CopyFS(dir, files)); err != nil {
		return "", fault.New(fault.Denied, "%s cannot be written (%w). Make the folder writable, or set SITEHAND_HOME.", dir, err)
	}
	return dir, nil
}
