// Package pageapi tests what is sitehand's own about `page`: its declared list, its policy, and what ends with a body.
// tests/differential holds the rest to Playwright.
package pageapi

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/dop251/goja"

	"github.com/sitehand/sitehand/internal/sitetest"
	"github.com/sitehand/sitehand/scripts"
)

//go:generate go test -run TestGeneratedFilesAreCurrent . -update

var update = flag.Bool("update", false, "rewrite the files that are generated from the declared API")

func TestMain(m *testing.M) { sitetest.Main(m) }

// facade loads the facade with no host behind it, and returns a function that evaluates an expression beside it.
func facade(t *testing.T) func(expression string, into any) {
	t.Helper()
	vm := goja.New()
	for _, entry := range []string{"page.js", "api-types.js"} {
		modules, err := scripts.Link(scripts.Files, "lib/playwright/"+entry)
		if err != nil {
			t.Fatal(err)
		}
		for _, module := range modules {
			if _, err := vm.RunScript(module.Path, module.Source); err != nil {
				t.Fatal(err)
			}
		}
	}
	return func(expression string, into any) {
		t.Helper()
		value, err := vm.RunString(expression)
		if err == nil {
			err = vm.ExportTo(value, into)
		}
		if err != nil {
			t.Fatalf("%s: %v", expression, err)
		}
	}
}

// declaredClasses are the kinds that a script can hold, as opposed to the groups that they include.
const declaredClasses = `Object.keys(PW_API).filter((kind) => !/Methods|Finders|Queries/.test(kind))`

func TestEachClassHasItsDeclaredMembersAndNoOthers(t *testing.T) {
	read := facade(t)
	var kinds []string
	read(declaredClasses, &kinds)
	for _, kind := range kinds {
		var declared, present []string
		read(`Object.keys(pwMembers("`+kind+`")).sort()`, &declared)
		read(`{
			const names = new Set();
			for (let type = Pw`+kind+`; type !== PwObject; type = Object.getPrototypeOf(type)) {
				for (const name of Object.getOwnPropertyNames(type.prototype)) names.add(name);
			}
			[...names].filter((name) => !(name in Object.prototype)).sort();
		}`, &present)
		if !slices.Equal(declared, present) {
			t.Errorf("%s\ndeclares %v\nand has  %v", kind, declared, present)
		}
	}
}

func TestEachMemberIsUsedByADifferentialBody(t *testing.T) {
	files, _ := filepath.Glob("../differential/testdata/bodies/*.js")
	var bodies strings.Builder
	for _, file := range files {
		bodies.WriteString(readFile(t, file))
	}
	var members, options []string
	read := facade(t)
	read(declaredClasses+`.flatMap((kind) => Object.keys(pwMembers(kind))).concat(Object.keys(PW_EVENTS))`, &members)
	read(`Object.keys(PW_OPTION_TYPES)`, &options)
	// Its format is sitehand's own, and a body has no certificate to ignore. Both are tested in this package.
	elsewhere := []string{"ariaSnapshot", "ignoreHTTPSErrors"}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(members, options)))) {
		if !regexp.MustCompile(`[."{ ]`+regexp.QuoteMeta(name)+`[(".:, ]`).MatchString(bodies.String()) && !slices.Contains(elsewhere, name) {
			t.Errorf("no body uses %s", name)
		}
	}
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestGeneratedFilesAreCurrent(t *testing.T) {
	read := facade(t)
	var generated map[string]string
	read(readFile(t, "testdata/generate.js"), &generated)
	const docs, heading = "../../docs/page-api.md", "## Reference\n"
	introduction, _, _ := strings.Cut(readFile(t, docs), heading)
	for path, want := range map[string]string{"../../scripts/types/page.d.ts": generated["types"], docs: introduction + heading + generated["reference"]} {
		if *update {
			if err := os.WriteFile(path, []byte(want), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if readFile(t, path) != want {
			t.Errorf("%s is out of date. Run `go generate ./tests/pageapi`.", path)
		}
	}
}

// A method that forgot to check its options would silently ignore one.
func TestEachMethodRefusesAnUnknownOptionByName(t *testing.T) {
	var calls [][]any
	facade(t)(declaredClasses+`.flatMap((kind) => Object.entries(pwMembers(kind))
		.filter(([, signature]) => signature.includes("options?"))
		.map(([member, signature]) => [kind, member, signature.split("options?")[0].replace(/\(\([^)]*\)/g, "").split(",").length - 1]))`, &calls)
	got := open(t, `<input type=file><iframe></iframe>`).run(`
		const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.click("input")]);
		const route = await new Promise((resolve) => page.route("**/held", resolve).then(() => page.evaluate(() => { fetch("/held"); })));
		const objects = {
			Page: page, Frame: page.mainFrame(), Locator: page.locator("input"), FrameLocator: page.frameLocator("iframe"),
			ElementHandle: await page.$("input"), Keyboard: page.keyboard, Mouse: page.mouse, BrowserContext: page.context(),
			Route: route, APIRequestContext: page.request, FileChooser: chooser,
		};
		const calls = ` + quoted(calls) + `, silent = [];
		for (const [kind, member, before] of calls) {
			const args = Array(before).fill(member === "waitForEvent" ? (kind === "Page" ? "load" : "page") : "x");
			const said = await (async () => objects[kind][member](...args, { bogus: 1 }))().then(() => "nothing", (error) => error.message);
			if (!said.includes("." + member + ': the option "bogus" is not supported')) silent.push(kind + "." + member + " said " + said);
		}
		return silent.join("\n") || calls.length > 100;`)
	if got != "true" {
		t.Error(got)
	}
}
