package hostapi

import (
	"slices"
	"testing"

	"github.com/sitehand/sitehand/drivers"
	"github.com/sitehand/sitehand/hostapi/settings"
	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/internal/sitetest"
)

func TestAnEndedPageClosesItsTabOnlyIfNoOtherHasIt(t *testing.T) {
	ctx, chosen := t.Context(), settings.Defaults()
	_, chosen.CDP = browsertest.WithPort(t)
	chosen.Workspace, chosen.RequestTimeoutMs = t.TempDir(), 120_000
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	host := NewHost(t.TempDir())
	defer host.Close()
	call := host.NewSession("first", chosen).Begin()
	defer call.End()
	link, err := call.connect(ctx, "", ForOpen)
	must(err)
	ended, err := call.newTab(ctx, link, "about:blank")
	must(err)
	must(host.letGo(ctx, ended, false))
	claimed, err := call.claim(ctx, link, ended.Tab(), true)
	must(err)
	isOpen := func() bool {
		tabs, err := link.browser().Tabs(ctx)
		must(err)
		return slices.ContainsFunc(tabs, func(tab drivers.Tab) bool { return tab.ID == ended.Tab().ID })
	}

	must(host.letGo(ctx, ended, true))
	if claimed.Err() != nil || !isOpen() {
		t.Fatalf("the ended page closed the tab of the one that followed it: %v", claimed.Err())
	}
	must(host.letGo(ctx, claimed, false))
	must(host.letGo(ctx, ended, true))
	sitetest.Eventually(t, "the tab that is nobody's has closed", func() bool { return !isOpen() })
}
