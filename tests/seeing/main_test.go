// Package seeing tests the tools that read a page, through the real binary and a real browser.
package seeing

import (
	"maps"
	"regexp"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/internal/sitetest"
)

func TestMain(m *testing.M) { sitetest.Main(m) }

type args = sitetest.Args

// tab is an open page and the client that owns it.
type tab struct {
	*sitetest.Client
	t  *testing.T
	id string
}

func open(t *testing.T, html string) tab {
	t.Helper()
	return openURL(t, browsertest.Serve(t, map[string]string{"/": "<!doctype html>" + html}))
}

func openURL(t *testing.T, url string) tab {
	t.Helper()
	client := sitetest.Start(t)
	return tab{client, t, client.Open(url)}
}

// on adds the page's id to the arguments.
func (p tab) on(given args) args {
	all := args{"pageId": p.id}
	maps.Copy(all, given)
	return all
}

func (p tab) snapshot(given args) string {
	p.t.Helper()
	return p.Call("browser_snapshot", p.on(given)).String("snapshot")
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

func has(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, part := range wanted {
		if !strings.Contains(text, part) {
			t.Errorf("%s is missing from\n%.3000s", part, text)
		}
	}
}

func lacks(t *testing.T, text string, unwanted ...string) {
	t.Helper()
	for _, part := range unwanted {
		if strings.Contains(text, part) {
			t.Errorf("%s should not be in\n%.3000s", part, text)
		}
	}
}
