package attach

import (
	"path/filepath"

	"github.com/chromedp/cdproto/browser"
	cdptypes "github.com/chromedp/cdproto/cdp"

	"github.com/sitehand/sitehand/drivers"
	"github.com/sitehand/sitehand/drivers/cdp"
)

func (b *Browser) takesDownloads() bool {
	return b.options.DownloadDir != "" && (b.options.Info.Exclusive || b.options.Info.Headless)
}

func (b *Browser) routeDownloads(jar cdptypes.BrowserContextID) {
	params := browser.SetDownloadBehaviorParams{Behavior: "default", BrowserContextID: jar, EventsEnabled: new(true)}
	if b.takesDownloads() {
		params.Behavior, params.DownloadPath = "allowAndName", b.options.DownloadDir
	}
	cdp.Start(b.Root(), browser.SetDownloadBehavior, params)
}

func (b *Browser) watchDownloads() {
	cdp.On(b.Root(), browser.DownloadWillBegin, func(e *browser.EventDownloadWillBegin) {
		b.events.Emit(drivers.DownloadBegan{ID: e.GUID, FrameID: string(e.FrameID), URL: e.URL, Name: e.SuggestedFilename})
	})
	cdp.On(b.Root(), browser.DownloadProgress, func(e *browser.EventDownloadProgress) {
		switch {
		case e.State == "canceled":
			b.events.Emit(drivers.DownloadEnded{ID: e.GUID, Failure: "it was cancelled or its connection broke. Try it again"})
		case e.State == "completed" && b.takesDownloads():
			path := filepath.Join(b.options.DownloadDir, filepath.Base(e.GUID))
			b.events.Emit(drivers.DownloadEnded{ID: e.GUID, Path: path, Temporary: true})
		case e.State == "completed" && b.options.Info.OwnDisk && b.options.DownloadDir == "":
			b.events.Emit(drivers.DownloadEnded{ID: e.GUID, Failure: "the browser saved it on its own machine, " +
				"which sitehand cannot read. Fetch its URL with page.request in browser_run_code"})
		case e.State == "completed":
			b.events.Emit(drivers.DownloadEnded{ID: e.GUID, Path: e.FilePath})
		}
	})
}
