// Package traffic tests recording, the API files of a bundle and redaction through the real binary.
package traffic

import (
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/sitehand/sitehand/internal/sitetest"
)

func TestMain(m *testing.M) { sitetest.Main(m) }

type args = map[string]any

// inPage runs the body of an async function in the current page's own world.
func inPage(c *sitetest.Client, js string) sitetest.Result {
	return c.Call("site_inject", args{"js": js, "world": "page", "timeoutMs": 60_000})
}

func capture(t *testing.T, c *sitetest.Client) (dir string, files map[string]string) {
	t.Helper()
	dir = c.Call("site_capture", args{"settleMs": 0}).String("dir")
	return dir, readAll(t, dir)
}

func readAll(t *testing.T, dir string) map[string]string {
	t.Helper()
	files, root := map[string]string{}, os.DirFS(dir)
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := fs.ReadFile(root, name)
		files[name] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func contains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in\n%s", want, text)
		}
	}
}
