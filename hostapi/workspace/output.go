package workspace

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"
	"unicode"
)

// The folders under the capture root whose files are not meant for version control.
const (
	Shots     = "shots"
	Downloads = "downloads"
	Overflow  = "overflow"
)

const gitignore = "# Not redacted, or of use for a moment only. Bundles are safe to commit.\n" +
	"/" + Shots + "/\n/" + Downloads + "/\n/" + Overflow + "/\n"

// CaptureRoot makes and returns the folder for output: dir, else the captureDir setting, else captures.
func (w Workspace) CaptureRoot(dir string) (string, error) {
	root, err := w.Resolve(cmp.Or(dir, w.CaptureDir, "captures"))
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(root, 0o755); err != nil {
		return "", FileError(err)
	}
	if err := create(filepath.Join(root, ".gitignore"), strings.NewReader(gitignore)); !errors.Is(err, fs.ErrExist) && err != nil {
		return "", FileError(err)
	}
	return root, nil
}

// Save writes a new file into a folder of the default capture root, and returns its path.
func (w Workspace) Save(folder, name string, data []byte) (string, error) {
	return w.SaveFrom("", folder, name, bytes.NewReader(data))
}

// SaveFrom is Save for a reader, under the capture root dir. A name that is taken gets a number.
func (w Workspace) SaveFrom(dir, folder, name string, content io.Reader) (string, error) {
	root, err := w.CaptureRoot(dir)
	if err == nil {
		folder, err = w.Resolve(filepath.Join(root, folder))
	}
	if err == nil {
		err = os.MkdirAll(folder, 0o755)
	}
	if err != nil {
		return "", FileError(err)
	}
	name = fileName(name)
	extension := filepath.Ext(name)
	path := filepath.Join(folder, name)
	for copies := 2; ; copies++ {
		if err := create(path, content); !errors.Is(err, fs.ErrExist) {
			return path, FileError(err)
		}
		path = filepath.Join(folder, fmt.Sprintf("%s-%d%s", strings.TrimSuffix(name, extension), copies, extension))
	}
}

// create writes a file that does not exist yet, whole or not at all.
func create(path string, content io.Reader) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	if err = cmp.Or(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

// fileName makes a name that a page chose safe on every system.
func fileName(name string) string {
	name = strings.Trim(strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) || strings.ContainsRune(`/\:*?"<>|`, r) {
			return '_'
		}
		return r
	}, name), ". ")
	name = strings.ToValidUTF8(name[max(0, len(name)-200):], "")
	if !filepath.IsLocal(name) {
		return "file" + name
	}
	return name
}

// Stamp is the present moment in UTC, as a part of a file name.
func Stamp() string {
	return strings.NewReplacer(":", "-", ".", "-").Replace(time.Now().UTC().Format("2006-01-02T15:04:05.000Z"))
}

var notPlain = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^A-Za-z0-9._-]+`) })

// PlainName turns each run of other characters than A-Za-z0-9._- into an underscore, and cuts the name to limit.
func PlainName(name string, limit int) string {
	name = notPlain().ReplaceAllString(name, "_")
	return name[:min(len(name), limit)]
}
