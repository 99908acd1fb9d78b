package registry

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/sitehand/sitehand/internal/jsonx"
	"github.com/sitehand/sitehand/scripts"
)

//go:generate go test -run TestToolReferenceIsCurrent -update

var update = flag.Bool("update", false, "write docs/tools.md")

func TestToolListIsSmall(t *testing.T) {
	const maxBytes = 14_000
	definitions := Builtin().Definitions(nil)
	list, err := jsonx.Marshal(map[string]any{"tools": definitions})
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("%d tools take %d bytes", len(definitions), len(list))
	if len(list) <= maxBytes {
		return
	}
	t.Errorf("the list is over %d bytes, all of which a model reads at every turn", maxBytes)
	for _, definition := range definitions {
		one, _ := jsonx.Marshal(definition)
		t.Logf("%5d %s", len(one), definition.Name)
	}
}

func TestToolsAreNamedAfterTheirFilesAndKeepToThePortableSchema(t *testing.T) {
	keywords := []string{"type", "description", "properties", "required", "items", "enum", "oneOf", "default", "additionalProperties"}
	var check func(path string, schema map[string]any)
	check = func(path string, schema map[string]any) {
		for keyword, value := range schema {
			switch keyword {
			case "items":
				check(path+"[]", value.(map[string]any))
			case "oneOf":
				for _, choice := range value.([]any) {
					check(path, choice.(map[string]any))
				}
			case "properties":
				for name, property := range value.(map[string]any) {
					check(path+"."+name, property.(map[string]any))
				}
			}
			if !slices.Contains(keywords, keyword) {
				t.Errorf("%s uses %s, which is not checked and which some clients refuse", path, keyword)
			}
		}
	}
	for _, definition := range Builtin().Definitions(nil) {
		if _, err := fs.Stat(scripts.Files, "tools/"+definition.Name+".js"); err != nil {
			t.Error(err)
		}
		var schema map[string]any
		if err := jsonx.Unmarshal(definition.InputSchema, &schema); err != nil {
			t.Fatal(err)
		}
		check(definition.Name, schema)
	}
}

const referenceIntroduction = `# Tools

<!-- Written by "go generate ./runtime/registry" from scripts/tools. -->

The same tools serve MCP clients and ~sitehand call~. An argument that a tool does not list is refused.
A failure's text starts with one code and a colon: ~INVALID_ARGUMENT~, ~PAGE_NOT_FOUND~, ~PAGE_FOREIGN_SESSION~,
~ELEMENT_NOT_FOUND~, ~STALE_REF~, ~AMBIGUOUS~, ~NOT_ACTIONABLE~, ~DIALOG_OPEN~, ~NAVIGATION_FAILED~, ~TIMEOUT~, ~LIMIT~,
~DENIED~, ~SCRIPT_ERROR~, ~PLUGIN_ERROR~, ~PAUSED~ or ~BROWSER_UNAVAILABLE~.
`

func TestToolReferenceIsCurrent(t *testing.T) {
	const path = "../../docs/tools.md"
	escape := strings.NewReplacer("|", `\|`, "<", "&lt;", "*", `\*`, "\n", " ").Replace
	var page strings.Builder
	page.WriteString(strings.ReplaceAll(referenceIntroduction, "~", "`"))
	for _, tool := range Builtin().Definitions(nil) {
		fmt.Fprintf(&page, "\n## %s\n\n%s\n", tool.Name, escape(tool.Description))
		parameters, err := tool.Parameters()
		if err != nil {
			t.Fatal(err)
		}
		if parameters != nil {
			page.WriteString("\n| Argument | Type | Notes |\n|---|---|---|\n")
		}
		for _, parameter := range parameters {
			fmt.Fprintf(&page, "| `%s` | %s | %s |\n", parameter.Name, escape(parameter.Type), escape(parameter.Notes))
		}
	}
	if *update {
		if err := os.WriteFile(path, []byte(page.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if saved, err := os.ReadFile(path); err != nil || string(saved) != page.String() {
		t.Errorf("docs/tools.md is not current (%v). Run `go generate ./runtime/registry`.", err)
	}
}

func BenchmarkBuiltin(b *testing.B) {
	for b.Loop() {
		Builtin().Definitions(nil)
	}
}
