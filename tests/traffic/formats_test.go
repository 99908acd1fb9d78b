//go:build formats

package traffic

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/internal/sitetest"
)

// It needs the packages that `make test-formats` installs.
func TestIndependentReadersAcceptTheAPIFiles(t *testing.T) {
	busy, _ := recordGuarded(t)
	inPage(busy, `await fetch("/api/{odd}|/1?a[]=1&a[]=2", {method: "PROPFIND"}); await fetch("http://127.0.0.1:1/").catch(() => {});
		await fetch("/api/field/graphql", {method: "POST", body: '{"query":"{ cart }"}'});
		await new Promise((done) => { new WebSocket("ws://" + location.host + "/socket").onclose = done; });`)
	idle := sitetest.Start(t)
	idle.Open(browsertest.Serve(t, map[string]string{"/": "Nothing"}))
	for _, c := range []*sitetest.Client{busy, idle} {
		dir, _ := capture(t, c)
		for _, command := range [][]string{
			{"node", "formats/validate.js", dir},
			{"../../node_modules/.bin/tsc", "--ignoreConfig", "--noEmit", "--strict", filepath.Join(dir, "api.d.ts")},
		} {
			if output, err := exec.CommandContext(t.Context(), command[0], command[1:]...).CombinedOutput(); err != nil {
				t.Errorf("%s: %v\n%s", command, err, output)
			}
		}
	}
}
