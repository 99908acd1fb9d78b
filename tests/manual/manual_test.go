// Package manual runs the commands that the manual shows, as they are written there.
package manual

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/sitehand/sitehand/cmd/demoshop/shop"
	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/internal/sitetest"
)

func TestMain(m *testing.M) { sitetest.Main(m) }

const root = "../.."

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(root, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// follow runs each sh block of a page. The lines of a text block must be in what the block before it printed.
func follow(t *testing.T, page string) {
	t.Helper()
	shell := sitetest.NewShell(t, "SITEHAND_HOME="+sitetest.WarmHome(t))
	printed, ran := "", 0
	for _, block := range regexp.MustCompile("(?s)```(\\w+)\n(.*?)```").FindAllStringSubmatch(page, -1) {
		switch block[1] {
		case "sh":
			script := exec.Command("sh", "-ec", block[2])
			script.Dir, script.Env = shell.Workspace, shell.Command().Env
			script.Env = append(script.Env, "PATH="+filepath.Dir(sitetest.Binary())+":"+os.Getenv("PATH"))
			output, err := script.CombinedOutput()
			if printed, ran = string(output), ran+1; err != nil {
				t.Fatalf("%s\n%v:\n%s", block[2], err, printed)
			}
		case "text":
			for line := range strings.Lines(block[2]) {
				if !strings.Contains(printed, strings.TrimSpace(line)) {
					t.Errorf("%q is not in:\n%s", line, printed)
				}
			}
		}
	}
	if ran == 0 {
		t.Error("the page has no commands")
	}
}

// standIn points a page's commands at a local site.
func standIn(page, address, origin string) string {
	host := strings.TrimPrefix(origin, "http://")
	folder := func(host string) string { return "captures/" + strings.ReplaceAll(host, ":", "_") }
	return strings.NewReplacer(folder(address), folder(host), "https://"+address, origin, address, host).Replace(page)
}

func TestTutorial(t *testing.T) {
	page := standIn(read(t, "docs/tutorial.md"), "127.0.0.1:8321", browsertest.ServeHandler(t, shop.New()))
	follow(t, standIn(page, "127.0.0.1:8322", browsertest.ServeHandler(t, shop.Redeployed())))
}

func TestReadmeFromAShell(t *testing.T) {
	_, section, _ := strings.Cut(read(t, "README.md"), "## From a shell")
	section, _, _ = strings.Cut(section, "\n## ")
	follow(t, standIn(section, "example.com", browsertest.Serve(t, map[string]string{"/": `<h1>Example</h1><a href="/">More</a>`})))
}

func TestLinksLeadSomewhere(t *testing.T) {
	pages, _ := fs.Glob(os.DirFS(root), "*.md")
	docs, _ := fs.Glob(os.DirFS(root), "docs/*.md")
	for _, page := range docs {
		if !strings.Contains(read(t, "README.md"), "("+page+")") {
			t.Errorf("the README does not list %s", page)
		}
	}
	for _, page := range append(pages, docs...) {
		for _, link := range regexp.MustCompile(`\]\(([\w./-]+)(#[\w-]+)?\)`).FindAllStringSubmatch(read(t, page), -1) {
			if _, err := os.Stat(filepath.Join(root, filepath.Dir(page), link[1])); err != nil {
				t.Errorf("%s links to %s", page, link[1])
			}
		}
	}
}

func TestCompletion(t *testing.T) {
	shell := sitetest.NewShell(t)
	for words, want := range map[string]string{"completion bash": "__start_sitehand", "__complete capt": "capture", "__complete call browser_cl": "browser_click"} {
		if output := shell.CLI(strings.Fields(words)...); !strings.Contains(output.Stdout, want) {
			t.Errorf("sitehand %s printed %.200q", words, output.Stdout+output.Stderr)
		}
	}
}
