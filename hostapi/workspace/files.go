package workspace

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/textfile"
	"github.com/sitehand/sitehand/internal/wholefile"
)

// FindFile is Resolve for a plain file that exists. Opening anything else, such as a pipe, might wait for ever.
func (w Workspace) FindFile(path string) (resolved string, size int64, err error) {
	if resolved, err = w.Resolve(path); err != nil {
		return "", 0, err
	}
	info, err := os.Stat(resolved)
	if err != nil || !info.Mode().IsRegular() {
		return "", 0, fault.New(fault.InvalidArgument, "%s is not a file. Name a file that exists, inside the workspace.", resolved)
	}
	return resolved, info.Size(), nil
}

// ReadText reads a text file of the workspace, however it was saved.
func (w Workspace) ReadText(path string) (string, error) {
	resolved, _, err := w.FindFile(path)
	if err != nil {
		return "", err
	}
	return textfile.Read(resolved)
}

// Replace makes or replaces a file, with its folders, and returns its real path. A failure leaves the earlier file as it was.
func (w Workspace) Replace(path string, content io.Reader) (string, error) {
	resolved, err := w.Resolve(path)
	if err != nil {
		return "", err
	}
	mode := fs.FileMode(0o666)
	if earlier, err := os.Stat(resolved); err == nil {
		if mode = earlier.Mode().Perm(); !earlier.Mode().IsRegular() || mode&0o200 == 0 {
			return "", fault.New(fault.Denied, "%s is read-only, or not a file. Give another path.", resolved)
		}
	}
	if err = os.MkdirAll(filepath.Dir(resolved), 0o755); err == nil {
		err = wholefile.Write(resolved, content, mode)
	}
	return resolved, FileError(err)
}
