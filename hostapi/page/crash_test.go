package page_test

import (
	"errors"
	"testing"

	cdppage "github.com/chromedp/cdproto/page"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/hostapi/page/pagetest"
	"github.com/sitehand/sitehand/internal/browsertest"
)

func TestACrashedPageSaysSoAndReloads(t *testing.T) {
	p := pagetest.Open(t, browsertest.Serve(t, map[string]string{"/": `<title>Alive</title>`}))
	cdp.Start(p.Session(), cdppage.Crash, cdp.Empty{})
	if err := p.Await(t.Context(), func() bool { return false }); !errors.Is(err, cdp.ErrCrashed) {
		t.Fatalf("the wait ended with %v", err)
	}
	if err := p.Reload(t.Context(), false, page.Load); err != nil {
		t.Fatal(err)
	}
	if title := p.Facts(t.Context()).Title; title != "Alive" {
		t.Errorf("the title is %q", title)
	}
}
