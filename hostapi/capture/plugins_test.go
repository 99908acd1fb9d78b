package capture_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sitehand/sitehand/hostapi/capture"
	"github.com/sitehand/sitehand/scripts/plugins"
)

func TestUserModules(t *testing.T) {
	module := plugins.Module{Name: "team", Path: filepath.Join(t.TempDir(), "team.wasm")}
	build := exec.CommandContext(t.Context(), "go", "build", "-buildmode=c-shared", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", module.Path, "./testdata/plugin")
	build.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm", "CGO_ENABLED=0", "GOFLAGS=-mod=readonly")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	if err := runner.Check(t.Context(), module); err != nil {
		t.Fatal(err)
	}
	modules := []plugins.Module{{Name: "absent", Path: module.Path + ".gone"}, module}
	source := sourceOf(t, `<title>pages/all.txt</title><input type="password" value="correct-Horse-42">
		<p id="a" data-team="p:first-of-type">Unique</p><p id="b" data-team="p">Shared</p>
		<p id="c" data-team="#a">Wrong</p><p id="d" data-team="p[">Broken</p>`)
	source.Rankers = modules

	b := captured(t, source, capture.Options{Serializers: modules})
	crossCheck(t, source.Page, b)
	for text, best := range map[string]string{"Unique": "p:first-of-type", "Shared": "#b", "Wrong": "#c", "Broken": "#d"} {
		want(t, text, b.withText(t, text).Sel.Best, best)
	}
	b.wantGap(t, "plugin", `PLUGIN_ERROR: module "absent"`)
	b.wantGap(t, "plugin", `2 selectors from module "team"`)
	seen := b.file("pages/all.txt")
	want(t, "the module saw text and secrets", []bool{strings.Contains(seen, "Unique"), strings.Contains(seen, "Horse")}, []bool{true, false})

	source.Rankers = nil
	for _, name := range []string{"../out.txt", "/abs", `a\b`, ".git/config", "DOM.json", "meta.json/x", "bodies/1", "fine.txt/x"} {
		evaluate(t, source.Page, fmt.Sprintf("document.title = %q", "fine.txt "+name))
		b := captured(t, source, capture.Options{Serializers: modules[1:]})
		b.wantGap(t, "plugin", fmt.Sprintf("wrote to %q", name))
		want(t, "a failed module's other file is kept", slices.Contains(b.Files, "fine.txt"), false)
	}
}
