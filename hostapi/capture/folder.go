package capture

import (
	"cmp"
	"crypto/rand"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/sitehand/sitehand/hostapi/workspace"
)

const (
	nameChars     = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"
	maxFolderName = 64
	draftPrefix   = ".draft-"
	// abandonedAfter is far longer than any capture takes.
	abandonedAfter = time.Hour
)

// SiteFolder names the folder for the bundles of a URL's host: localhost:3000 gives localhost_3000.
func SiteFolder(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return "site"
	}
	name := strings.Join(strings.FieldsFunc(parsed.Host, func(r rune) bool { return !strings.ContainsRune(nameChars, r) }), "_")
	switch name = strings.Trim(name[:min(len(name), maxFolderName)], "."); {
	case !filepath.IsLocal(name):
		return "site"
	case name == workspace.Shots || name == workspace.Downloads || name == workspace.Overflow:
		return name + "_" // those are ignored by git
	}
	return name
}

// draft is a bundle being written, under a name that readers pass over.
type draft struct{ dir string }

func newDraft(parent string) (draft, error) {
	sweepDrafts(parent)
	d := draft{filepath.Join(parent, draftPrefix+rand.Text())}
	return d, workspace.FileError(os.MkdirAll(d.dir, 0o777))
}

// sweepDrafts removes what a killed process left. One that stays does no harm, so errors are ignored.
func sweepDrafts(parent string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), draftPrefix) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > abandonedAfter {
			_ = os.RemoveAll(filepath.Join(parent, entry.Name()))
		}
	}
}

// append adds data to the named file, which it creates if need be.
func (d draft) append(name string, data []byte) error {
	path := filepath.Join(d.dir, filepath.FromSlash(name))
	if strings.Contains(name, "/") {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return workspace.FileError(err)
		}
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return workspace.FileError(err)
	}
	_, err = file.Write(data)
	return workspace.FileError(cmp.Or(err, file.Close()))
}

func (d draft) empty() error {
	return workspace.FileError(cmp.Or(os.RemoveAll(d.dir), os.Mkdir(d.dir, 0o777)))
}

// publish gives the bundle its name, or the first of name-2, name-3 and so on that is free.
func (d draft) publish(name string) (string, error) {
	dir := filepath.Join(filepath.Dir(d.dir), name)
	for target, n := dir, 2; ; target, n = dir+"-"+strconv.Itoa(n), n+1 {
		err := os.Rename(d.dir, target)
		if err == nil {
			return target, nil
		}
		if _, missing := os.Lstat(target); missing != nil {
			return "", workspace.FileError(err)
		}
	}
}

// discard removes the draft unless it was published.
func (d draft) discard() {
	_ = os.RemoveAll(d.dir) // a later capture sweeps what stays
}
