package scripts

import (
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func TestLinkOrdersImportsAndKeepsLines(t *testing.T) {
	files := fstest.MapFS{
		"a/main.js": {Data: []byte("import {\r\n  two,\r\n} from \"../b/two.js\";\r\nexport default two;\r\n")},
		"b/two.js":  {Data: []byte("import \"../a/main.js\";\nexport const two = 2;\n")},
	}
	linked, err := Link(files, "a/main.js")
	if err != nil {
		t.Fatal(err)
	}
	if len(linked) != 2 || !slices.Equal(linked[0].Exports, []string{"two"}) {
		t.Fatalf("linked %+v", linked)
	}
	if got := strings.Split(linked[1].Source, "\n")[3]; got != "const defaultExport = two;\r" {
		t.Errorf("line 4 is %q", got)
	}
}

func TestModulesInOneScopeDeclareDistinctNames(t *testing.T) {
	for _, folder := range []string{"page", "lib"} {
		declaredIn := map[string]string{}
		err := fs.WalkDir(Files, folder, func(name string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(name, ".js") {
				return err
			}
			module, err := readModule(Files, name)
			for line := range strings.Lines(strings.TrimPrefix(module.Source, `"use strict";`)) {
				match := declaration.FindStringSubmatch(line)
				if match == nil || match[1] == "defaultExport" {
					continue
				}
				if other, taken := declaredIn[match[1]]; taken {
					t.Errorf("%s and %s both declare %s", other, name, match[1])
				}
				declaredIn[match[1]] = name
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}
