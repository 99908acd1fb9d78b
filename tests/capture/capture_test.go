package capture_test

import (
	"encoding/json"
	"image/png"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sitehand/sitehand/cmd/demoshop/shop"
	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/sitetest"
)

func TestMain(m *testing.M) { sitetest.Main(m) }

type bundle struct {
	Dir             string
	Files           []string
	Nodes, Requests int
}

func capture(c *sitetest.Client, args sitetest.Args) (b bundle) {
	c.Call("site_capture", args).Decode(&b)
	return b
}

func (b bundle) read(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(b.Dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestCommandCapturesTheSignedInShop(t *testing.T) {
	steps, err := filepath.Abs("../../cmd/demoshop/steps.json")
	if err != nil {
		t.Fatal(err)
	}
	shell := sitetest.NewShell(t)
	out := shell.CLI("capture", browsertest.ServeHandler(t, shop.New())+"/login", "--steps", steps, "--json")
	var b bundle
	if err := json.Unmarshal([]byte(out.Stdout), &b); err != nil || out.Code != 0 {
		t.Fatalf("%v: %+v", err, out)
	}
	if where := strings.TrimPrefix(filepath.ToSlash(b.Dir), filepath.ToSlash(shell.Workspace)); !regexp.MustCompile(`^/captures/127\.0\.0\.1_\d+/\d{8}-\d{6}$`).MatchString(where) {
		t.Errorf("the bundle is in %s", b.Dir)
	}
	if want := strings.Fields(`meta.json dom.html dom.json styles.json selectors.md network.jsonl api.md README.md
		openapi.json api.d.ts network.har report.html screenshot.png`); !slices.Equal(b.Files, want) {
		t.Errorf("the files are %v", b.Files)
	}
	for _, name := range b.Files {
		if strings.Contains(b.read(t, name), "demo-pass-1") {
			t.Errorf("%s has the password", name)
		}
	}
	for name, want := range map[string]string{
		"meta.json": `"format": 1`, "selectors.md": "add-fern", "api.md": "## POST /api/", "report.html": "click on", "dom.json": "#delivery >>> ",
	} {
		if !strings.Contains(b.read(t, name), want) {
			t.Errorf("%s lacks %s", name, want)
		}
	}
	if lines := strings.Count(b.read(t, "network.jsonl"), "\n") + 1; lines != b.Requests || lines < 3 {
		t.Errorf("network.jsonl has %d lines, and the result says %d", lines, b.Requests)
	}
	if size, err := png.DecodeConfig(strings.NewReader(b.read(t, "screenshot.png"))); err != nil || size.Height < 720 {
		t.Errorf("the screenshot is %+v: %v", size, err)
	}
}

func TestRecording(t *testing.T) {
	c := sitetest.Start(t)
	pageID := c.Open(browsertest.Serve(t, map[string]string{
		"/": `<link rel="icon" href="data:,"><button id="once" onclick="fetch('/large.json').then((r) => r.text())">Once</button>
			<button id="poll" onclick="setInterval(() => fetch('/poll.json'), 100)">Poll</button>`,
		"/large.json": `"` + strings.Repeat("word ", 50_000) + `"`,
		"/poll.json":  "1",
	}))
	recording := func() bool { return c.Call("site_status", nil).Fields["recording"] == true }

	c.Call("site_network", sitetest.Args{"action": "start"})
	c.Call("browser_click", sitetest.Args{"pageId": pageID, "ref": "#once"})
	b := capture(c, sitetest.Args{"settleMs": 20_000})
	if last := b.Files[len(b.Files)-1]; b.Requests != 1 || !strings.HasPrefix(last, "bodies/") || len(b.read(t, last)) != 250_002 || !recording() {
		t.Errorf("a capture while recording gave %+v", b)
	}

	c.Call("site_network", sitetest.Args{"action": "stop"})
	if b = capture(c, sitetest.Args{"settleMs": 0}); b.Requests != 0 || recording() {
		t.Errorf("a capture after the recording gave %+v", b)
	}

	c.Call("browser_click", sitetest.Args{"pageId": pageID, "ref": "#poll"})
	// A busy browser may let one capture's time pass without a poll.
	sitetest.Eventually(t, "a capture that records for itself has the poll", func() bool {
		return strings.Contains(capture(c, nil).read(t, "api.md"), "## GET /poll.json")
	})
	if recording() {
		t.Error("it goes on recording")
	}
}

func TestParameters(t *testing.T) {
	c := sitetest.Start(t, "SITEHAND_SETTLE_MS=0")
	c.Fail("site_capture", nil, fault.PageNotFound)
	c.Open(browsertest.Serve(t, map[string]string{"/": "<h1>Title</h1><ul><li>a<li>b<li>c</ul>"}))

	if b := capture(c, sitetest.Args{"selector": "ul", "dir": "some/where"}); b.Nodes != 4 || !strings.HasPrefix(b.Dir, filepath.Join(c.Workspace, "some", "where")) {
		t.Errorf("a scoped capture gave %+v", b)
	}
	if text := c.Call("site_capture", sitetest.Args{"maxNodes": 2}).Text; !strings.Contains(text, "first 2 of 6 elements") {
		t.Errorf("a cut capture says: %s", text)
	}
	c.Fail("site_capture", sitetest.Args{"maxNodes": 0}, fault.InvalidArgument)
	c.Fail("site_capture", sitetest.Args{"selector": "table"}, fault.ElementNotFound)
	c.Fail("site_capture", sitetest.Args{"selector": "li"}, fault.Ambiguous)
	c.Fail("site_capture", sitetest.Args{"dir": t.TempDir()}, fault.Denied)
	c.Fail("site_capture", sitetest.Args{"dir": c.WriteFile("a-file", "")}, fault.Denied)
}
