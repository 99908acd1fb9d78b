package config

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/places"
)

// Home returns the folder of all sitehand's state: the flag's value, else SITEHAND_HOME, else ~/.sitehand.
func Home(flag string) (string, error) {
	home := expandTilde(cmp.Or(clean(flag), clean(os.Getenv(places.HomeVariable)), "~/"+places.DefaultHome))
	if strings.HasPrefix(home, "~/") {
		return "", fault.New(fault.InvalidArgument, "this user has no home folder. Set SITEHAND_HOME.")
	}
	return filepath.Abs(home)
}

// Workspace returns the absolute folder dir, unless that would hand an agent the user's whole home.
func Workspace(dir string) string {
	userHome, err := os.UserHomeDir()
	if err != nil {
		return dir
	}
	folder, err := os.Stat(dir)
	if err != nil {
		return dir
	}
	// Comparing files, not names, sees through links and through a file system that ignores case.
	for above := resolved(userHome); ; above = filepath.Dir(above) {
		if info, err := os.Stat(above); err == nil && os.SameFile(folder, info) {
			return filepath.Join(userHome, "sitehand")
		}
		if above == filepath.Dir(above) {
			return dir
		}
	}
}

func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// expandTilde does for a file or an MCP client's JSON what a shell would have done.
func expandTilde(path string) string {
	if rest, ok := strings.CutPrefix(path, "~"); ok && (rest == "" || os.IsPathSeparator(rest[0])) {
		if userHome, err := os.UserHomeDir(); err == nil {
			return filepath.Join(userHome, rest)
		}
	}
	return path
}

func absolute(path, base string) string {
	if path = expandTilde(path); filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}
