package script

import (
	"slices"
	"strings"
	"testing"
)

func TestOnlyWhatGojaRefusesIsSwapped(t *testing.T) {
	const sent = "() => [`${(1, 2)})`, /[,)]/d, a / b, '\\')'] /* , */\n.at(0)"
	swapped, functions := swapBrowserOnly("x = 1 / 2; page.$eval('a', " + sent + ", () => 1); page.evaluate(import('x'))")
	if !slices.Equal(functions, []string{sent}) || !strings.HasSuffix(swapped, "(0)\n      , () => 1); page.evaluate(import('x'))") {
		t.Fatalf("%q\n%q", swapped, functions)
	}
}

func FuzzSource(f *testing.F) {
	f.Add("return page.evaluate(async function* () {\n yield `${/a/v}` }, 1)")
	f.Add("async (page) => { class A { #a; static { this.b ??= x } } };")
	f.Add("(() => { var {a = b} = c; for (const d of e) f: d[0] = 1 })()")
	f.Fuzz(func(t *testing.T, source string) {
		surveySource(source, func(string) bool { return false })
		if swapped, _ := swapBrowserOnly(source); strings.Count(swapped, "\n") != strings.Count(source, "\n") {
			t.Fatalf("the lines moved: %q", swapped)
		}
		if _, _, err := compileBody(source); err != nil && !strings.HasPrefix(err.Error(), "SCRIPT_ERROR: SyntaxError") {
			t.Fatal(err)
		}
	})
}
