package playwright

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/chromedp/cdproto/browser"
	cdptypes "github.com/chromedp/cdproto/cdp"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/hostapi/workspace"
	"github.com/sitehand/sitehand/internal/fault"
)

// maxDialogNotices keeps a page that alerts in a loop from filling the reply.
const maxDialogNotices = 5

// onDialog does as Playwright does where nothing listens, and says so.
func (t *Tab) onDialog(dialog *page.Dialog) {
	if t.wants("dialog") {
		t.send("dialog", map[string]any{"id": t.remember(dialog), "type": dialog.Type, "message": dialog.Message, "defaultValue": dialog.DefaultValue})
		return
	}
	leaving := dialog.Type == "beforeunload"
	if !leaving && t.dismissed.Add(1) <= maxDialogNotices {
		t.Notify(fmt.Sprintf(`Dismissed %s. To answer such a dialog, first call page.on("dialog", (dialog) => dialog.accept()).`, dialog))
	}
	go func() { _ = dialog.Answer(t.lifetime, leaving, "") }() // it fails only if the dialog has gone
}

// DialogArgs are a script's answer to a dialog.
type DialogArgs struct {
	About
	Accept bool   `json:"accept"`
	Text   string `json:"text"`
}

// AnswerDialog accepts or dismisses a dialog.
func (t *Tab) AnswerDialog(ctx context.Context, args DialogArgs) (Result, error) {
	dialog, err := recall[*page.Dialog](t.Script, args.About)
	if err != nil {
		return Result{}, err
	}
	return Result{}, dialog.Answer(ctx, args.Accept, args.Text)
}

// DownloadPath waits for a download, and gives its file.
func (t *Tab) DownloadPath(ctx context.Context, args About) (Result, error) {
	path, err := t.downloaded(ctx, args)
	return Result{Value: path}, err
}

func (t *Tab) downloaded(ctx context.Context, about About) (path string, err error) {
	download, err := recall[*page.Download](t.Script, about)
	if err != nil {
		return "", err
	}
	file, err := download.Wait(ctx)
	return file.Path, err
}

// DownloadFailure waits for a download, and gives null or why it failed.
func (t *Tab) DownloadFailure(ctx context.Context, args About) (Result, error) {
	switch _, err := t.downloaded(ctx, args); {
	case err == nil:
		return Result{Value: null()}, nil
	case fault.Is(err, fault.NavigationFailed):
		return Result{Value: "canceled"}, nil // the browser's one word for any download that broke off
	default:
		return Result{}, err
	}
}

// SaveArgs say where a download is to be copied.
type SaveArgs struct {
	About
	Path string `json:"path"`
}

// SaveDownload waits for a download, and copies it to a path in the workspace.
func (t *Tab) SaveDownload(ctx context.Context, args SaveArgs) (Result, error) {
	path, err := t.downloaded(ctx, args.About)
	if err != nil {
		return Result{}, err
	}
	if target, err := t.Workspace.Resolve(args.Path); err != nil || target == path {
		return Result{}, err
	}
	file, err := os.Open(path)
	if err != nil {
		return Result{}, workspace.ReadError(err)
	}
	defer file.Close()
	_, err = t.Workspace.Replace(args.Path, file)
	return Result{}, err
}

// CancelDownload stops a download that is under way.
func (t *Tab) CancelDownload(ctx context.Context, args About) (Result, error) {
	download, err := recall[*page.Download](t.Script, args)
	if err != nil || download.Finished() {
		return Result{}, err
	}
	_, err = cdp.Do(ctx, t.page.Session().Conn().Root(), browser.CancelDownload,
		browser.CancelDownloadParams{GUID: download.ID, BrowserContextID: cdptypes.BrowserContextID(t.page.Tab().Context)})
	if _, refused := errors.AsType[*cdp.Error](err); refused {
		err = fault.New(fault.Denied, "this browser does not let sitehand cancel a download. Ask the user to.")
	}
	return Result{}, err
}
