package workspace

import (
	"cmp"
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
	resolved, err := w.Resolve(path)
	if err != nil {
		return "", err
	}
	return textfile.Read(resolved)
}

// Replace makes or replaces a file, with its folders, and returns its real path. A failure leaves the earlier file as it was.
func (w Workspace) Replace(path string, content io.Reader) (string, error) {
	resolved, mode, err := w.prepareToWrite(path)
	if err != nil {
		return "", err
	}
	return resolved, FileError(wholefile.Write(resolved, content, mode))
}

// Append adds to the end of a file, which it makes if need be.
func (w Workspace) Append(path string, data []byte) error {
	resolved, mode, err := w.prepareToWrite(path)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(resolved, os.O_WRONLY|os.O_CREATE|os.O_APPEND, mode)
	if err != nil {
		return FileError(err)
	}
	_, err = file.Write(data)
	return FileError(cmp.Or(err, file.Close()))
}

// prepareToWrite makes a file's folders, and returns its real path and the mode that it has or should get.
func (w Workspace) prepareToWrite(path string) (resolved string, mode fs.FileMode, err error) {
	if resolved, err = w.Resolve(path); err != nil {
		return "", 0, err
	}
	mode = 0o666
	if earlier, err := os.Stat(resolved); err == nil {
		if mode = earlier.Mode().Perm(); !earlier.Mode().IsRegular() || mode&0o200 == 0 {
			return "", 0, fault.New(fault.Denied, "%s is read-only, or not a file. Give another path.", resolved)
		}
	}
	return resolved, mode, FileError(os.MkdirAll(filepath.Dir(resolved), 0o755))
}
