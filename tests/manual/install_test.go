//go:build install

package manual

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/internal/sitetest"
)

func run(t *testing.T, dir string, env []string, script string) string {
	t.Helper()
	command := exec.Command("sh", "-ec", script)
	command.Dir, command.Env = dir, append(os.Environ(), env...)
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, output)
	}
	return strings.TrimSpace(string(output))
}

func expectItCaptures(t *testing.T, program string) {
	t.Helper()
	shell := sitetest.NewShell(t, "SITEHAND_HOME="+sitetest.Home(t, "home"))
	capture := shell.Command("capture", browsertest.Serve(t, map[string]string{"/": `<button id=buy>Buy</button>`}))
	capture.Path = program
	if output := shell.Run(capture); output.Code != 0 {
		t.Fatal(output.Stderr)
	}
	run(t, shell.Workspace, nil, `grep '#buy' captures/*/*/selectors.md`)
	if version := run(t, shell.Workspace, []string{"P=" + program}, `"$P" --version`); !strings.HasPrefix(version, "sitehand v") {
		t.Errorf("its version is %q", version)
	}
}

func TestInstalledFromAnArchive(t *testing.T) {
	dist := t.TempDir()
	run(t, root, []string{"DIST=" + dist}, `make/dist.sh "$DIST" `+runtime.GOOS+"/"+runtime.GOARCH)
	run(t, dist, nil, `shasum -c checksums.txt; tar -xzf sitehand-*.tar.gz --strip-components=1; tar -tzf dsh-sitehand-*.tgz package/package.json`)
	expectItCaptures(t, filepath.Join(dist, "sitehand"))
}

func TestInstalledByGoFromAGitURL(t *testing.T) {
	bin, checkout := t.TempDir(), run(t, root, nil, "pwd")
	run(t, bin, []string{
		"GOBIN=" + bin, "CGO_ENABLED=0", "GOPRIVATE=github.com/sitehand", "GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=url.file://" + checkout + ".insteadOf", "GIT_CONFIG_VALUE_0=https://github.com/sitehand/sitehand",
	}, "go install -trimpath github.com/sitehand/sitehand/cmd/sitehand@"+run(t, root, nil, "git rev-parse HEAD"))
	expectItCaptures(t, filepath.Join(bin, "sitehand"))
}
