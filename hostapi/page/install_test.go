package page_test

import (
	"strings"
	"testing"

	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/hostapi/page/pagetest"
	"github.com/sitehand/sitehand/internal/browsertest"
)

func TestADocumentThatHasSomeModulesGetsTheRest(t *testing.T) {
	first := pagetest.Open(t, browsertest.Serve(t, map[string]string{"/": `<button>Save</button>`}))
	if err := first.Main().Call(t.Context(), "takeCensus", nil); err != nil {
		t.Fatal(err)
	}
	if err := first.Browser().Detach(t.Context(), first.Tab().ID); err != nil {
		t.Fatal(err)
	}
	session, err := first.Browser().Attach(t.Context(), first.Tab().ID)
	if err != nil {
		t.Fatal(err)
	}
	second := page.New(page.Options{ID: "second", Browser: first.Browser(), Tab: first.Tab(), Session: session}, nil)
	if err := second.Ready(t.Context()); err != nil {
		t.Fatal(err)
	}
	second.Preload("readOutline")
	var outline string
	if err := second.Main().CallMinting(t.Context(), "readOutline", &outline, struct{}{}); err != nil || !strings.Contains(outline, "Save") {
		t.Errorf("the outline is %q: %v", outline, err)
	}
}
