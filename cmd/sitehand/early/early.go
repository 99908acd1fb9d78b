// Package early hands `sitehand call` to a running hub before the binary's libraries are set up, which halves its time.
//
// Go sets up packages in the order of their paths, each as soon as its imports are ready. Every costly one needs
// reflect, so this one comes first as long as it needs neither that nor strings. A test holds it to that.
package early

import (
	"os"

	"github.com/sitehand/sitehand/runtime/shortcut"
)

// Failure is why a command that was handed over did not end. It is to be reported, and the command not run again.
var Failure error

func init() {
	if len(os.Args) < 3 || os.Args[1] != "call" {
		return
	}
	var code int
	if code, Failure = shortcut.Try(); code != shortcut.Declined {
		os.Exit(code)
	}
}
