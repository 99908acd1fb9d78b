package report

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/wholefile"
)

// Drift is the outcome of holding a bundle against the live site. Its text must be redacted already.
type Drift struct {
	URL       string          `json:"url"`
	CheckedAt string          `json:"checkedAt"`
	Selectors []SelectorDrift `json:"selectors,omitempty"`
	Endpoints []EndpointDrift `json:"endpoints,omitempty"`
}

// SelectorDrift is the state of node I of dom.json: ok, moved, missing or ambiguous.
type SelectorDrift struct {
	I        int    `json:"i"`
	Selector string `json:"selector"`
	State    string `json:"state"`
	Element  string `json:"element,omitempty"`
	Line     int    `json:"line,omitempty"` // in a script
	Repair   string `json:"repair,omitempty"`
	Note     string `json:"note,omitempty"`
}

// EndpointDrift is the state of an endpoint. The report leaves out those that are ok or unseen.
type EndpointDrift struct {
	Method  string   `json:"method"`
	Path    string   `json:"path"`
	State   string   `json:"state"`
	Changes []string `json:"changes,omitempty"`
}

// AddDrift gives a bundle's report a drift view, in place of any earlier one, and returns the report's path.
// The caller has checked that it may write in bundleDir, and explains the errors of the file system.
func AddDrift(bundleDir string, drift Drift) (string, error) {
	path := filepath.Join(bundleDir, FileName)
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() { // reading a pipe would wait for ever
		return "", fault.New(fault.InvalidArgument, "%s is not a file, so it cannot show the drift. Capture the page again.", path)
	}
	page, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	before, rest, _ := strings.Cut(string(page), blockStart("drift"))
	_, after, found := strings.Cut(rest, strings.TrimSpace(blockEnd))
	if !found {
		return "", fault.New(fault.InvalidArgument, "%s has been cut or edited, so it cannot show the drift. Capture the page again.", path)
	}
	block, err := dataBlock("drift", drift)
	if err != nil {
		return "", err
	}
	if err := wholefile.Write(path, strings.NewReader(before+strings.TrimSpace(block)+after), 0o666); err != nil {
		return "", err
	}
	return path, nil
}
