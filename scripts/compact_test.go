package scripts

import (
	"io/fs"
	"testing"

	"github.com/dop251/goja"
)

func TestCompactKeepsWhatAScriptDoes(t *testing.T) {
	const source = `// a note
/**
 * @param {string} text
 */
function* each(text) {
  /** @type {string} */ (text = "é😀" + text);
  /* one */ yield text
  yield /^\p{L}😀$/u.test("é😀")
    ? "http://a" // why
    : "/* no */";
}
[...each("−")].join()`
	compacted := compact(source)
	got, err := goja.New().RunString(compacted)
	if err != nil || got.String() != "é😀−,http://a" || len([]rune(compacted)) != len(compacted) {
		t.Errorf("%s\ngives %v, %v", compacted, got, err)
	}
}

func TestEveryPageScriptCompilesWhenCompact(t *testing.T) {
	for _, name := range append(must(fs.Glob(Files, "page/*.js")), must(fs.Glob(Files, "page/*/*.js"))...) {
		if _, err := goja.Compile(name, compact(must(readModule(Files, name)).Source), true); err != nil {
			t.Error(err)
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
