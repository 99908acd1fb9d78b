package see

import (
	cdppage "github.com/chromedp/cdproto/page"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/scripts"
)

// WatchPasswordFields has each document of the page remember its password fields from its start,
// so that one which the user reveals before the first snapshot is masked all the same.
func WatchPasswordFields(p *page.Page) {
	source, _ := scripts.Files.ReadFile("page/aria/toggles.js")
	p.EachTarget(func(target page.Target) {
		if target.IsFrame() {
			cdp.Start(target.Session, cdppage.AddScriptToEvaluateOnNewDocument,
				cdppage.AddScriptToEvaluateOnNewDocumentParams{Source: string(source), WorldName: page.Isolated, RunImmediately: new(true)})
		}
	})
}
