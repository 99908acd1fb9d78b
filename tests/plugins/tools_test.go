package plugins

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/text/encoding/unicode"

	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/sitetest"
	"github.com/sitehand/sitehand/runtime/wire"
)

func TestRunningClientsAreToldOfChanges(t *testing.T) {
	t.Parallel()
	u := newUserAlone(t)
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	changed := make(chan struct{}, 10)
	agent, err := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, &mcp.ClientOptions{
		ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { changed <- struct{}{} },
	}).Connect(ctx, &mcp.CommandTransport{Command: u.Command("mcp")}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer agent.Close()
	awaitListed := func(want bool) {
		t.Helper()
		for {
			select {
			case <-changed:
			case <-ctx.Done():
				t.Fatalf("the client was not told of a list in which greet is %v", want)
			}
			listed, err := agent.ListTools(ctx, nil)
			if err == nil && want == slices.ContainsFunc(listed.Tools, func(tool *mcp.Tool) bool { return tool.Name == "greet" }) {
				return
			}
		}
	}

	sitetest.Has(t, u.add("greet", toolPlugin("greet", `"sites": ["*.Example.com"], "workspace": "write"`, `return "Hello"`)),
		"Added greet 1", "the tool greet", "sites: *.example.com; workspace: read and write")
	awaitListed(true)
	expect(t, u.Call("greet", nil).String("value"), "Hello")
	u.Fail("greet", args{"code": 1}, fault.InvalidArgument)

	u.write("greet", toolPlugin("greet", "", `return "Hi"`))
	expect(t, u.run("call", "greet"), "Hello\n")
	u.run("plugin", "add", "greet")
	expect(t, u.run("call", "greet"), "Hi\n")

	u.run("plugin", "remove", "greet")
	awaitListed(false)
	u.Fail("greet", nil, fault.InvalidArgument)
	sitetest.Has(t, u.CLI("plugin", "remove", "greet").Stderr, "PLUGIN_ERROR", `"greet"`)
	sitetest.Has(t, u.run("plugin", "list", "--json"), `"plugins": []`)
}

func TestANewHubLoadsWhatWasAddedAndNothingElse(t *testing.T) {
	t.Parallel()
	home := sitetest.Home(t, "home")
	u := newUser(t, "SITEHAND_HOME="+home)
	u.add("kept", toolPlugin("kept", "", `return "still here"`))
	u.add("damaged", toolPlugin("damaged", "", ""))
	u.write("plugins/unasked", toolPlugin("unasked", "", ""))
	sitetest.Has(t, string(u.Request(wire.MethodAddPlugin, args{"plugin": filepath.Join(u.Workspace, "plugins/unasked")}).Response()), "DENIED")
	u.Close()
	u.run("stop")
	for _, path := range []string{filepath.Join(u.Workspace, "kept"), filepath.Join(home, "plugins", "damaged", "added.json")} {
		if err := os.RemoveAll(path); err != nil {
			t.Fatal(err)
		}
	}

	expect(t, u.run("call", "kept"), "still here\n")
	sitetest.Has(t, u.CLI("call", "unasked").Stderr, "is not a tool")
	sitetest.Has(t, u.run("plugin", "list"), "kept 1", "damaged\n  not in use")
	u.run("plugin", "remove", "damaged")
}

func TestAModuleIsCompiledWhenItIsAdded(t *testing.T) {
	t.Parallel()
	home := sitetest.Home(t, "home")
	newUser(t, "SITEHAND_HOME="+home).add("tiny", modulePlugin("tiny", "serialize", "*", guest{}.assemble()))
	compiled, _ := filepath.Glob(filepath.Join(home, "cache", "wasm", "*", "*"))
	expect(t, len(compiled), 1)
}

func TestFilesSavedOnWindows(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	utf16 := func(text string) string {
		encoded, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		if err != nil {
			t.Fatal(err)
		}
		return encoded
	}
	for name, encode := range map[string]func(string) string{"bom": func(text string) string { return "\ufeff" + text }, "utf16": utf16} {
		plugin := files{
			"plugin.json":  manifest(name, `"tools": [".\\src\\tool.js"]`, ""),
			"src/tool.js":  "import {\n  word,\n} from './words.js'\n" + toolSource(name, "return word"),
			"src/words.js": "export const word = `größer\nals`;\n",
		}
		for file, text := range plugin {
			plugin[file] = encode(strings.ReplaceAll(text, "\n", "\r\n"))
		}
		u.add(name, plugin)
		expect(t, u.Call(name, nil).Text, "größer\nals")
	}
}

func TestAToolThatMisbehavesIsNamedAndHarmsNothing(t *testing.T) {
	t.Parallel()
	u, hasty := newUser(t, "SITEHAND_TIMEOUT_MS=120000"), newUser(t, "SITEHAND_TIMEOUT_MS=1000")
	u.add("unruly", toolPlugin("unruly", "", "return eval(args.code)"))
	for code, words := range map[string][]string{
		`console.log("so far"); null.x`:                    {"TypeError", "tool.js, line 4", "so far"},
		`(function f() { f() })()`:                         {"nest"},
		`require("fs")`:                                    {"not Node"},
		`for (const a = [];;) a.push(new Uint8Array(2e8))`: {"memory"},
		`defaultExport.text = () => ({})`:                  {"text must return a string"},
	} {
		sitetest.Has(t, u.Fail("unruly", args{"code": code}, fault.PluginError).Text, append(words, `plugin "unruly"`)...)
	}
	sitetest.Has(t, hasty.Fail("unruly", args{"code": "for (;;);"}, fault.PluginError).Text, `plugin "unruly"`, "1000 ms")
	u.Fail("unruly", args{"code": "page.title()"}, fault.PageNotFound)
	u.Call("unruly", args{"code": "globalThis.left = 1"})
	expect(t, u.Call("unruly", args{"code": "typeof left"}).Text, "undefined")
}
