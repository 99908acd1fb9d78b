package hub_test

import (
	"regexp"
	"testing"

	"github.com/sitehand/sitehand/internal/sitetest"
)

// BenchmarkCall times a tool that does not reach a browser, so all of it is overhead: relay, hub, registry and goja.
func BenchmarkCall(b *testing.B) {
	c := sitetest.Start(b, "SITEHAND_STRUCTURED=")
	for b.Loop() {
		c.Call("browser_list", nil)
	}
}

// BenchmarkCommand is the same call from a shell, with a hub already up.
func BenchmarkCommand(b *testing.B) {
	c := sitetest.Start(b)
	for b.Loop() {
		if output := c.CLI("call", "browser_list"); output.Code != 0 {
			b.Fatal(output.Stderr)
		}
	}
}

// BenchmarkSmallSnapshot adds one round trip to a browser.
func BenchmarkSmallSnapshot(b *testing.B) {
	origin, _ := site(b)
	c := sitetest.Start(b, "SITEHAND_STRUCTURED=")
	page := args{"pageId": regexp.MustCompile(`dshpg-\S+`).FindString(c.Call("browser_open", args{"url": origin}).Text)}
	for b.Loop() {
		c.Call("browser_snapshot", page)
	}
}
