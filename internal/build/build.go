// Package build identifies the running binary.
package build

import (
	"os"
	"sync"
)

// Stamp tells binaries apart, even two of one version. That of a later build sorts after.
// It stays as it was when first asked for, whatever becomes of the file.
var Stamp = sync.OnceValue(stampOfFile)

// Replaced reports whether the binary's file has changed or gone since Stamp was first asked for.
func Replaced() bool { return Stamp() != stampOfFile() }

func stampOfFile() string {
	program, _ := os.Executable()
	info, err := os.Stat(program)
	if err != nil {
		return ""
	}
	return info.ModTime().UTC().Format("2006-01-02T15:04:05.000Z")
}
