// Package selectors tests ranking and checking through the real binary and a real browser.
package selectors

import (
	"net/http"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/internal/jsonx"
	"github.com/sitehand/sitehand/internal/sitetest"
)

func TestMain(m *testing.M) { sitetest.Main(m) }

// site is a server whose files a test replaces, as a deploy does.
type site struct {
	url   string
	files atomic.Pointer[map[string]string]
	posts atomic.Int32
}

func newSite(t *testing.T, files map[string]string) *site {
	s := &site{}
	s.deploy(files)
	s.url = browsertest.ServeHandler(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			s.posts.Add(1)
		}
		w.Header().Set("Cache-Control", "max-age=3600") // so that a stale page would pass for the live one
		browsertest.Files(*s.files.Load()).ServeHTTP(w, r)
	}))
	return s
}

func (s *site) deploy(files map[string]string) { s.files.Store(&files) }

// capture opens the site with its traffic recorded, and returns the page and its bundle.
func (s *site) capture(c *sitetest.Client, steps ...sitetest.Args) (pageID, dir string) {
	pageID = c.Open("about:blank")
	c.Call("site_network", sitetest.Args{"pageId": pageID, "action": "start"})
	c.Call("browser_navigate", sitetest.Args{"pageId": pageID, "url": s.url})
	for _, step := range steps {
		step["pageId"] = pageID
		c.Call("browser_run_code", step)
	}
	return pageID, c.Call("site_capture", sitetest.Args{"pageId": pageID, "settleMs": 30_000}).String("dir")
}

func readFile(t *testing.T, dir, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func decode(t *testing.T, text string, into any) {
	t.Helper()
	if err := jsonx.Unmarshal([]byte(text), into); err != nil {
		t.Fatalf("%v in %.2000s", err, text)
	}
}
