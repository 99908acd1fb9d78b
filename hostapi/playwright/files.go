package playwright

import (
	"os"

	"github.com/sitehand/sitehand/hostapi/workspace"
	"github.com/sitehand/sitehand/internal/fault"
)

// maxFileBytes is the largest file that a route can answer with.
const maxFileBytes = 50 << 20

func (s *Script) readFile(path string) ([]byte, error) {
	resolved, size, err := s.Workspace.FindFile(path)
	switch {
	case err != nil:
		return nil, err
	case size > maxFileBytes:
		return nil, fault.New(fault.Limit, "%s is over %d MiB. Use a smaller file.", resolved, maxFileBytes>>20)
	}
	data, err := os.ReadFile(resolved)
	if err != nil {
		return nil, workspace.ReadError(err)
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
	return s.Workspace.ReadText(source.Path)
}
