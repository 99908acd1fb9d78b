// Package wholefile replaces a file in one step, so that a failed write leaves what was there.
package wholefile

import (
	"cmp"
	"crypto/rand"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write makes or replaces the file, whose folder must exist. A link in its place is not followed.
func Write(path string, content io.Reader, mode fs.FileMode) error {
	draft, err := os.OpenFile(filepath.Join(filepath.Dir(path), ".sitehand-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = io.Copy(draft, content)
	if err = cmp.Or(err, draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}
