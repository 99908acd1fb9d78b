package script

import (
	"github.com/sitehand/sitehand/internal/fault"
)

// The worlds that a script can run in.
const (
	sandboxWorld = "sandbox"
	pageWorld    = "page"
	// isolatedWorld has the page's DOM, but not its JavaScript.
	isolatedWorld = "isolated"
)

// world chooses where a script that is no userscript runs. One that is to be kept must run in the tab.
func (s survey) world(asked string, kept bool) (string, error) {
	switch {
	case asked != "":
		return asked, nil
	case s.Driver != "" && s.PageName != "":
		return "", fault.New(fault.InvalidArgument,
			"the script uses both `%s`, which the sandbox has, and `%s`, which it lacks. "+
				"Move the latter into page.evaluate(() => ...), or set world to \"page\" or \"sandbox\".", s.Driver, s.PageName)
	case s.Driver != "":
		return sandboxWorld, nil
	case s.PageName != "" || s.TouchesGlobal || s.BrowserSyntax || kept:
		return pageWorld, nil
	}
	return sandboxWorld, nil
}
