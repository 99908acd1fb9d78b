package capture_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sitehand/sitehand/hostapi/capture"
	"github.com/sitehand/sitehand/hostapi/traffic"
	"github.com/sitehand/sitehand/internal/fault"
)

func TestAFullDiskLeavesNoBundle(t *testing.T) {
	source := sourceOf(t, "<p>Hello")
	for _, name := range []string{"dom.json", "report.html"} { // one that the module streams, and the host's last
		folder := t.TempDir()
		_, err := source.Capture(t.Context(), capture.Options{Folder: folder, Traffic: func(context.Context) (traffic.Export, error) {
			draft := must(os.ReadDir(folder))[0].Name()
			return traffic.Export{}, os.Symlink("/dev/full", filepath.Join(folder, draft, name))
		}})
		if !fault.Is(err, fault.Limit) || !strings.Contains(err.Error(), "disk is full") {
			t.Errorf("a full disk at %s gave %v", name, err)
		}
		want(t, "what is left", len(must(os.ReadDir(folder))), 0)
	}
}
