package attach

import (
	"errors"
	"regexp"
	"strconv"

	"github.com/sitehand/sitehand/internal/fault"
)

// OldestVersion is the first with Page.frameStartedNavigating, without which a page that is leaving looks loaded.
const OldestVersion = 134

// ErrTooOld is the cause of the failure for a browser from before OldestVersion.
var ErrTooOld = errors.New("too old")

func checkVersion(product, endpoint string) error {
	// Other products number their versions in their own ways.
	match := regexp.MustCompile(`^(?:Headless)?(?:Chrome|Edg)/(\d+)`).FindStringSubmatch(product)
	if match == nil {
		return nil
	}
	if major, _ := strconv.Atoi(match[1]); major >= OldestVersion { // the pattern lets only digits through
		return nil
	}
	return fault.New(fault.BrowserUnavailable, "the browser at %s is %s, which is %w: sitehand needs version %d or newer. "+
		"Update it, or name another in the executable, cdp or grid setting.", endpoint, product, ErrTooOld, OldestVersion)
}
