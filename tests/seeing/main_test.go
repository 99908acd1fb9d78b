// Package seeing tests the tools that read a page, through the real binary and a real browser.
package seeing

import (
	"regexp"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/internal/sitetest"
)

func TestMain(m *testing.M) { sitetest.Main(m) }

type args = sitetest.Args

// tab adds this package's shorthands to an open page.
type tab struct{ sitetest.Tab }

func open(t *testing.T, html string) tab {
	t.Helper()
	return openURL(t, browsertest.Serve(t, map[string]string{"/": "<!doctype html>" + html}))
}

func openURL(t *testing.T, url string) tab {
	t.Helper()
	return tab{sitetest.Start(t).OpenTab(url)}
}

func (p tab) snapshot(given args) string {
	p.T.Helper()
	return p.Do("browser_snapshot", given).String("snapshot")
}

var refMark = regexp.MustCompile(`\[ref=(e\d+)\]`)

// refOf returns the ref on the first line that has the text.
func refOf(t *testing.T, snapshot, text string) string {
	t.Helper()
	for line := range strings.Lines(snapshot) {
		if ref := refMark.FindStringSubmatch(line); ref != nil && strings.Contains(line, text) {
			return ref[1]
		}
	}
	t.Fatalf("no line with a ref has %s in\n%s", text, snapshot)
	return ""
}

// same compares a snapshot with what is wanted, in which each ref reads [ref].
func same(t *testing.T, got, want string) {
	t.Helper()
	if got = refMark.ReplaceAllString(got, "[ref]"); got != strings.Trim(want, "\n") {
		t.Errorf("the snapshot differs:\n%s", udiff.Unified("want", "got", strings.Trim(want, "\n")+"\n", got+"\n"))
	}
}
