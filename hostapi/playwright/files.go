package playwright

import (
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/sitehand/sitehand/hostapi/workspace"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/textfile"
)

// maxFileBytes is the largest file that a route can answer with.
const maxFileBytes = 50 << 20

// writeFile makes or replaces a file in the workspace, with its folders.
func (s *Script) writeFile(path string, content io.Reader) error {
	path, err := s.Workspace.Resolve(path)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return workspace.FileError(err)
	}
	file, err := os.Create(path)
	if err != nil {
		return workspace.FileError(err)
	}
	_, err = io.Copy(file, content)
	if err = errors.Join(err, file.Close()); err != nil {
		return workspace.FileError(err)
	}
	return nil
}

// findFile returns the real path of a file in the workspace.
func (s *Script) findFile(path string) (resolved string, size int64, err error) {
	if resolved, err = s.Workspace.Resolve(path); err != nil {
		return "", 0, err
	}
	info, err := os.Stat(resolved)
	if err != nil || !info.Mode().IsRegular() {
		return "", 0, fault.New(fault.InvalidArgument, "%s is not a file. Give the path of one inside the workspace.", resolved)
	}
	return resolved, info.Size(), nil
}

func (s *Script) readFile(path string) ([]byte, error) {
	resolved, size, err := s.findFile(path)
	switch {
	case err != nil:
		return nil, err
	case size > maxFileBytes:
		return nil, fault.New(fault.Limit, "%s is over %d MiB. Use a smaller file.", resolved, maxFileBytes>>20)
	}
	data, err := os.ReadFile(resolved)
	if err != nil {
		return nil, workspace.FileError(err)
	}
	return data, nil
}

// Source is a script or a style sheet, given as text or as a file in the workspace.
type Source struct {
	Content *string `json:"content"`
	Path    string  `json:"path"`
}

func (s *Script) readSource(source Source) (string, error) {
	switch {
	case source.Content != nil && source.Path == "":
		return *source.Content, nil
	case source.Content != nil || source.Path == "":
		return "", fault.New(fault.InvalidArgument, "give the source in exactly one way, such as content or path.")
	}
	path, err := s.Workspace.Resolve(source.Path)
	if err != nil {
		return "", err
	}
	return textfile.Read(path)
}
