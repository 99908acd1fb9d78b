package plugins

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sitehand/sitehand/internal/sitetest"
)

func TestAddRefusesABadPluginAndChangesNothing(t *testing.T) {
	t.Parallel()
	home := sitetest.Home(t, "home")
	u := newUser(t, "SITEHAND_HOME="+home)
	u.add("first", toolPlugin("taken", "", `return "first"`))
	u.WriteFile("outside.js", "")

	sound := guest{}.assemble()
	module := func(code string) files { return modulePlugin("bad", "serialize", "*", code) }
	script := func(source string) files {
		return files{"plugin.json": manifest("bad", `"tools": ["tool.js"]`, ""), "tool.js": source}
	}
	edited := func(old, replacement string) files {
		plugin := toolPlugin("bad", "", "")
		plugin["plugin.json"] = strings.Replace(plugin["plugin.json"], old, replacement, 1)
		return plugin
	}
	for cause, plugin := range map[string]files{
		"plugin.json cannot be read":      {"tool.js": ""},
		"line 1 is not JSON":              {"plugin.json": ""},
		"line 3 is not JSON":              edited(`"provides"`, `provides`),
		"not a JSON object":               {"plugin.json": "[]"},
		`"grant" is not a key`:            edited(`"grants"`, `"grant"`),
		`"version" has a value of the`:    edited(`"1"`, `1`),
		`"abi" has a value of the`:        edited(`"abi": 1`, `"abi": "1"`),
		"abi is missing":                  edited(`"abi": 1,`, ""),
		"it is for another ABI version":   edited(`"abi": 1,`, `"abi": 2, "future": true,`),
		`"../bad" is not a plugin's name`: edited(`"bad"`, `"../bad"`),
		"provides is empty":               edited(`"tools": ["tool.js"]`, ""),
		"outside the plugin's folder":     edited("tool.js", "../../outside.js"),
		"is not a site":                   toolPlugin("bad", `"sites": ["https://example.com/"]`, ""),
		"the workspace grant":             toolPlugin("bad", `"workspace": "all"`, ""),

		"that name is taken already":         {"plugin.json": manifest("taken", `"tools": ["tool.js"]`, ""), "tool.js": toolSource("other", "")},
		"a tool named taken already":         script(toolSource("taken", "")),
		"a tool named browser_click already": script(toolSource("browser_click", "")),
		"a tool named bad already":           edited(`"tool.js"`, `"tool.js", "tool.js"`),
		"tool.js does not load: SyntaxError": script("export default {"),
		"export default":                     script("module.exports = {}"),
		"needs a description":                script(`export default {name: "bad"}`),
		"../../outside.js is outside":        script(`import "../../outside.js";`),
		"calls page.open while it loads":     script(`host.callSync("page.open")`),
		"at most 1 MB":                       script(strings.Repeat(" ", 1<<20+1)),

		"plugin.wasm is missing":          {"plugin.json": module("")["plugin.json"]},
		"invalid magic number":            module("<!doctype html>"),
		"does not compile as WebAssembly": module(sound[:len(sound)-12]),
		"built for another ABI version":   module(guest{prefix: "sitehand_v2_"}.assemble()),
		"does not export sitehand_v1_run": module(guest{runName: "walk"}.assemble()),
		"is granted no site":              {"plugin.json": manifest("bad", `"rank": "plugin.wasm"`, ""), "plugin.wasm": sound},
	} {
		output := u.CLI("plugin", "add", u.write("try/bad", plugin))
		named := strings.Contains(output.Stderr, `"bad"`) || strings.Contains(output.Stderr, `plugin "taken"`)
		if output.Code != 1 || !strings.HasPrefix(output.Stderr, "PLUGIN_ERROR: ") || !named || !strings.Contains(output.Stderr, cause) {
			t.Errorf("want %q, got %+v", cause, output)
		}
		if err := os.RemoveAll(filepath.Join(u.Workspace, "try")); err != nil {
			t.Fatal(err)
		}
	}

	// Nor does a bad version replace a good one.
	expect(t, u.CLI("plugin", "add", u.write("first", files{"tool.js": "export default {"})).Code, 1)
	expect(t, u.Call("taken", nil).Text, "first")
	left, _ := filepath.Glob(filepath.Join(home, "plugins", "*", "*"))
	expect(t, strings.Join(left, " "), filepath.Join(home, "plugins", "taken", "added.json")+" "+filepath.Join(home, "plugins", "taken", "files"))
}

func TestACaptureOutlivesItsModules(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	causes := map[string]struct {
		kind  string
		guest guest
		words string
	}{
		"traps":       {"serialize", guest{run: unreachable}, "crashed"},
		"loops":       {"rank", guest{run: loopForEver + i32(0)}, "did not finish in time"},
		"hoards":      {"serialize", guest{run: i32(8000) + growMemory + i32(8000) + growMemory + unreachable}, "crashed: it ran out of its 512 MB"},
		"bad-alloc":   {"rank", guest{alloc: i32(-8)}, "returned a bad pointer"},
		"bad-pointer": {"serialize", guest{run: strings.Repeat(i32(-8), 4) + callWrite}, "passed a bad pointer"},
		"bad-ranking": {"rank", writer("ranking"), "returned no valid ranking"},
		"escapes":     {"serialize", writer("../escaped.txt"), `wrote to "../escaped.txt"`},
		"replaces":    {"serialize", writer("dom.json"), `wrote to "dom.json"`},
	}
	for name, cause := range causes {
		u.add(name, modulePlugin(name, cause.kind, "modules.test", cause.guest.assemble()))
	}
	u.add("works", modulePlugin("works", "serialize", "*.modules.test", writer("extra/works.txt").assemble()))
	u.add("elsewhere", modulePlugin("elsewhere", "serialize", "elsewhere.test", writer("elsewhere.txt").assemble()))

	u.Open(serve(t, "modules.test", files{"/": `<button id="save">Save</button>`}))
	b := u.capture()
	for name, cause := range causes {
		sitetest.Has(t, b.pluginGaps(), `PLUGIN_ERROR: module "`+name+`" `+cause.words)
	}
	sitetest.Has(t, b.file("dom.json"), "#save")
	expect(t, b.file("extra/works.txt"), "extra/works.txt")
	expect(t, slices.Contains(b.Files, "elsewhere.txt"), false)

	u.Open(serve(t, "www.modules.test", files{"/": "Next"}))
	next := u.capture()
	expect(t, next.pluginGaps(), "")
	expect(t, slices.Contains(next.Files, "extra/works.txt"), true)
}

// A module can run for ever without a loop, which a check at each loop's end would never see.
func TestEndlessRecursionIsStopped(t *testing.T) {
	t.Parallel()
	const depth, subtract, callRun, drop, ifNotZero, end = "\x20\x00", "\x6b", "\x10\x02", "\x1a", "\x04\x40", "\x0b"
	deeper := depth + i32(1) + subtract + i32(0) + callRun + drop
	u := newUser(t)
	u.add("branches", modulePlugin("branches", "serialize", "recursion.test", guest{run: depth + ifNotZero + deeper + deeper + end + i32(0)}.assemble()))
	u.Open(serve(t, "recursion.test", files{"/": "Text"}))
	sitetest.Has(t, u.capture().pluginGaps(), `module "branches" did not finish in time`)
}
