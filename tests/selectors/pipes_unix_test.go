//go:build unix

package selectors

import (
	"cmp"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/sitetest"
)

func TestAPipeInPlaceOfAFileHoldsNoCallUp(t *testing.T) {
	t.Parallel()
	c := sitetest.Start(t)
	pageID, dir := newSite(t, shop(1)).capture(c)
	pipe := filepath.Join(dir, "report.html")
	if err := cmp.Or(os.Remove(pipe), syscall.Mkfifo(pipe, 0o600)); err != nil {
		t.Fatal(err)
	}
	sitetest.Has(t, c.Fail("site_inject", sitetest.Args{"file": pipe}, fault.InvalidArgument).Text, "is not a file")
	sitetest.Has(t, c.Fail("site_check", sitetest.Args{"bundle": dir, "script": pipe}, fault.InvalidArgument).Text, "is not a file")
	sitetest.Has(t, c.Call("site_check", sitetest.Args{"bundle": dir, "pageId": pageID}).Text, "report.html was not updated", "is not a file")
}
