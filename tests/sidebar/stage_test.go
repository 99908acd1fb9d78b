package sidebar

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sitehand/sitehand/internal/sitetest"
)

func TestThePluginIsStagedWithThisBinaryAndHome(t *testing.T) {
	t.Parallel()
	home := sitetest.Home(t, "家 home")
	shell := sitetest.NewShell(t, "SITEHAND_HOME="+home, "PATH="+t.TempDir())
	var result struct{ Dir, Binary, Home string }
	if err := json.Unmarshal([]byte(shell.CLI("dsh", "--json").Stdout), &result); err != nil {
		t.Fatal(err)
	}
	staged, err := os.ReadFile(filepath.Join(result.Dir, "staged.json"))
	if err != nil || json.Unmarshal(staged, &result) != nil || result.Binary != sitetest.Binary() || result.Home != home {
		t.Errorf("staged %s: %v", staged, err)
	}
	if output := shell.CLI("dsh", "--install", "--profile", "work"); output.Code != 1 ||
		!strings.Contains(output.Stderr, `dsh plugin --profile work add "`+result.Dir) {
		t.Errorf("without dsh on PATH: %+v", output)
	}
}
