package main

import (
	"cmp"
	"crypto/rand"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/runtime/plugins"
)

// stage replaces a folder of the home with files that another program loads, and returns its path.
// The old ones stay until all the new are written, as half a plugin would keep that program from starting.
func stage(home, name string, files fs.FS, more map[string][]byte) (string, error) {
	dir, draft := filepath.Join(home, name), filepath.Join(home, "."+name+"-"+rand.Text())
	defer os.RemoveAll(draft)
	err := cmp.Or(os.MkdirAll(home, 0o700), os.CopyFS(draft, files), plugins.WriteFiles(draft, more))
	if err == nil {
		err = cmp.Or(os.RemoveAll(dir), os.Rename(draft, dir))
	}
	if err != nil {
		return "", fault.New(fault.Denied, "%s cannot be written (%w). Free some space, make the folder writable, or set SITEHAND_HOME.", dir, err)
	}
	return dir, nil
}
