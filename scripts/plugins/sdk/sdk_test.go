package sdk_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/sitehand/sitehand/scripts/plugins/sdk"
)

func render(t *testing.T, write func(*sdk.File)) string {
	t.Helper()
	var text strings.Builder
	bundle := sdk.NewBundle(func(_ string, data []byte) error {
		_, err := text.Write(data)
		return err
	})
	write(bundle.Create("file"))
	if err := bundle.Close(); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func FuzzQuote(f *testing.F) {
	for _, seed := range []string{"", `a"b\c`, "\x00\x1f\n", "é\xff😀\xe2\x80", strings.Repeat("long\t", 60_000)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var got string
		quoted := render(t, func(f *sdk.File) { f.Quote(text) })
		if err := json.Unmarshal([]byte(quoted), &got); err != nil || got != string([]rune(text)) {
			t.Errorf("%q came back as %q: %v", text, got, err)
		}
	})
}

func TestWriters(t *testing.T) {
	for want, write := range map[string]func(*sdk.File){
		`\[a\](b) \<i\> x\|y z`: func(f *sdk.File) { f.Prose("[a](b) <i> x|y\nz") },
		"`` `a` b ``":           func(f *sdk.File) { f.Code("`a`\nb") },
		"`a\\|b`":               func(f *sdk.File) { f.CodeCell("a|b") },
		"````js\n```\n````\n":   func(f *sdk.File) { f.CodeBlock("js", "```") },
		"éé":                    func(f *sdk.File) { f.Raw(sdk.Cut("ééé", 2)) },
		"{\n  \"a\": [],\n  \"b\": [\n    1,\n    true\n  ]\n}\n": func(f *sdk.File) {
			doc := f.Object()
			doc.Key("a")
			doc.Array().End()
			doc.Key("b")
			doc.Array().Item().Int(1)
			doc.Item().Bool(true)
			doc.End()
			doc.End()
		},
	} {
		if got := render(t, write); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestCloseReportsTheFirstRefusal(t *testing.T) {
	bundle := sdk.NewBundle(func(name string, _ []byte) error { return errors.New(name) })
	bundle.Create("empty")
	bundle.Create("next").Raw("text")
	if err := bundle.Close(); err == nil || err.Error() != "empty" {
		t.Errorf("got %v", err)
	}
}
