//go:build toolchains

package plugins

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// These need what `make test-plugins` installs and builds.

func TestToolchainAssemblyScript(t *testing.T) {
	u := newUserAlone(t)
	u.run("plugin", "add", example(t, "assemblyscript"))
	address := serve(t, "other.test", files{
		"/":      `<h1 id="a" itemprop="größe">Größe</h1><h2 hidden>Hidden</h2><iframe id="more" src="/frame"></iframe>`,
		"/frame": `<h2 id="inner">Inner</h2>`,
	})
	u.Open(address)
	b := u.capture()
	b.expectBest(map[string]string{"Größe": `[itemprop="größe"]`})
	expect(t, b.file("outline.txt"), strings.TrimPrefix(address, "http://")+"\nGröße: [itemprop=\"größe\"]\n  Inner: #more >>> #inner\n")
}

func TestToolchainTypeScriptAcceptsANewTool(t *testing.T) {
	u := newUser(t)
	u.run("plugin", "new", "typed")
	check := exec.CommandContext(t.Context(), "../../node_modules/.bin/tsc", "-p", filepath.Join(u.Workspace, "typed"))
	if output, err := check.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}
