package plugins

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/sitehand/sitehand/internal/textfile"
)

const (
	// maxTextBytes bounds a plugin's manifest and scripts together, since each call sends its tool's to a worker.
	maxTextBytes   = 1 << 20
	maxModuleBytes = 64 << 20
)

// folder reads a plugin that is being added. It keeps what it has read, so that what was checked is what is copied in.
type folder struct {
	fs.FS
	files     map[string][]byte
	textBytes int
}

// ReadFile gives text as UTF-8, however it was saved.
func (f *folder) ReadFile(name string) ([]byte, error) {
	if text, known := f.files[name]; known {
		return text, nil
	}
	file, err := f.open(name, maxTextBytes)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := textfile.ReadFrom(file, name)
	if f.textBytes += len(text); f.textBytes > maxTextBytes {
		return nil, fmt.Errorf("its scripts are larger than %d MB. Keep data in a file of the workspace.", maxTextBytes>>20)
	}
	f.files[name] = []byte(text)
	return f.files[name], err
}

func (f *folder) readModule(name string) error {
	file, err := f.open(name, maxModuleBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s is missing. Build it first: for a plugin in Go, with `go generate`.", name)
	} else if err != nil {
		return err
	}
	defer file.Close()
	f.files[name], err = io.ReadAll(io.LimitReader(file, maxModuleBytes))
	return err
}

// open looks first, since opening a pipe would wait for ever.
func (f *folder) open(name string, limit int64) (fs.File, error) {
	if !fs.ValidPath(name) {
		return nil, fmt.Errorf("%s is outside the plugin's folder. Move the file into it.", name)
	}
	info, err := fs.Stat(f.FS, name)
	if problem, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("%s cannot be read: %w. It must be a file inside the plugin's folder.", name, problem.Err)
	}
	if err != nil || !info.Mode().IsRegular() || info.Size() > limit {
		return nil, fmt.Errorf("%s is not a file of at most %d MB. Name one that is.", name, limit>>20)
	}
	return f.Open(name)
}

// WriteFiles saves files, which are named with slashes, under dir.
func WriteFiles(dir string, files map[string][]byte) error {
	for name, data := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, data, 0o644); err != nil {
			return err
		}
	}
	return nil
}
