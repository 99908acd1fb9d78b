package hostapi

import (
	"context"
	"os"
	"strings"

	"github.com/sitehand/sitehand/drivers"
	"github.com/sitehand/sitehand/hostapi/workspace"
	"github.com/sitehand/sitehand/internal/fault"
)

// Text files in the workspace, for plugins.
func init() {
	Register("workspace.read", readTextFile)
	Register("workspace.write", writeTextFile)
}

type textFile struct {
	Path string `json:"path"`
	Text string `json:"text"`
}

func readTextFile(_ context.Context, call *Call, args struct{ Path string }) (text string, err error) {
	return call.Session.Workspace().ReadText(args.Path)
}

// writeTextFile makes or replaces a file, and returns its absolute path.
func writeTextFile(ctx context.Context, call *Call, file textFile) (path string, err error) {
	call.LearnCookies(ctx, file.Text)
	return call.Session.Workspace().Replace(file.Path, strings.NewReader(call.Session.Redactor().Text(file.Text)))
}

// keepDownload copies a finished download into the workspace.
func keepDownload(s *Session, name string, file drivers.DownloadEnded) (path string, size int64, err error) {
	source, err := os.Open(file.Path)
	if err != nil {
		return "", 0, fault.New(fault.Denied,
			"the browser saved it on its own disk, which sitehand cannot read. Fetch the URL from browser_run_code instead.")
	}
	if file.Temporary {
		defer os.Remove(file.Path)
	}
	defer source.Close()
	if path, err = s.Workspace().SaveFrom("", workspace.Downloads, s.redactor.Text(name), source); err != nil {
		return "", 0, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return "", 0, workspace.FileError(err)
	}
	return path, info.Size(), nil
}
