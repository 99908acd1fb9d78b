// Package build identifies the running binary.
package build

import "os"

// Stamp tells binaries apart, even two of one version. That of a later build sorts after.
func Stamp() string {
	program, _ := os.Executable()
	info, err := os.Stat(program)
	if err != nil {
		return ""
	}
	return info.ModTime().UTC().Format("2006-01-02T15:04:05.000Z")
}
