// Package plugins tests user plugins through the real binary and a real browser.
// The tests that share a home keep apart by their plugins' names and sites.
package plugins

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/internal/sitetest"
)

func TestMain(m *testing.M) { sitetest.Main(m) }

type (
	args  = sitetest.Args
	files = map[string]string
)

// user has a shell, and an agent connected over MCP.
type user struct {
	*sitetest.Client
	t *testing.T
}

func newUser(t *testing.T, env ...string) user { return user{sitetest.Start(t, env...), t} }

// newUserAlone has a home that no other test's plugins are in.
func newUserAlone(t *testing.T) user { return newUser(t, "SITEHAND_HOME="+sitetest.Home(t, "home")) }

// run fails the test unless the command succeeds.
func (u user) run(command ...string) string {
	u.t.Helper()
	output := u.CLI(command...)
	if output.Code != 0 {
		u.t.Fatalf("sitehand %q: %+v", command, output)
	}
	return output.Stdout
}

func (u user) write(dir string, plugin files) string {
	for name, text := range plugin {
		u.WriteFile(filepath.Join(dir, name), text)
	}
	return dir
}

func (u user) add(dir string, plugin files) string {
	u.t.Helper()
	return u.run("plugin", "add", u.write(dir, plugin))
}

func manifest(name, provides, grants string) string {
	return fmt.Sprintf("{\n\"name\": %q, \"version\": \"1\", \"abi\": 1,\n\"provides\": {%s},\n\"grants\": {%s}}", name, provides, grants)
}

// toolPlugin has one tool of the plugin's name, whose text is what body returns.
func toolPlugin(name, grants, body string) files {
	return files{"plugin.json": manifest(name, `"tools": ["tool.js"]`, grants), "tool.js": toolSource(name, body)}
}

func toolSource(name, body string) string {
	return fmt.Sprintf(`export default {
  name: %q, description: "A test.",
  input: {type: "object", properties: {pageId: {type: "string"}, code: {type: "string"}}},
  async run(args) { return {value: await (async () => { %s })()}; },
  text: ({value}) => String(value),
};`, name, body)
}

// serve returns the address of the files under a host name of the test's choice.
func serve(t *testing.T, host string, site files) string {
	return strings.Replace(browsertest.Serve(t, site), "127.0.0.1", host, 1)
}

// generate builds a plugin in Go as its author does, with no network.
func generate(t *testing.T, dir string) {
	t.Helper()
	command := exec.CommandContext(t.Context(), "go", "generate")
	command.Dir, command.Env = dir, append(os.Environ(), "GOPROXY=off", "GOFLAGS=")
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("go generate in %s: %v\n%s", dir, err, output)
	}
}

func example(t *testing.T, name string) string {
	dir, err := filepath.Abs(filepath.Join("..", "..", "examples", "plugins", name))
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

type bundle struct {
	Dir   string
	Files []string
	Gaps  []struct{ Area, Detail string }

	t *testing.T
}

func (u user) capture() bundle {
	u.t.Helper()
	b := bundle{t: u.t}
	u.Call("site_capture", args{"settleMs": 0}).Decode(&b)
	return b
}

func (b bundle) file(name string) string {
	b.t.Helper()
	return readFile(b.t, filepath.Join(b.Dir, name))
}

func (b bundle) pluginGaps() (details string) {
	for _, gap := range b.Gaps {
		if gap.Area == "plugin" {
			details += gap.Detail + "\n"
		}
	}
	return details
}

// expectBest takes the best selectors that elements must have, by their text.
func (b bundle) expectBest(want map[string]string) {
	b.t.Helper()
	var dom struct {
		Nodes []struct {
			Text string
			Sel  struct{ Best string }
		}
	}
	if err := json.Unmarshal([]byte(b.file("dom.json")), &dom); err != nil {
		b.t.Fatal(err)
	}
	got := map[string]string{}
	for _, node := range dom.Nodes {
		got[node.Text] = node.Sel.Best
	}
	for text, best := range want {
		expect(b.t, got[text], best)
	}
	expect(b.t, b.pluginGaps(), "")
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func expect[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("\n got %v\nwant %v", got, want)
	}
}
