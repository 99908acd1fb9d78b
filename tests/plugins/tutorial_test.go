package plugins

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/sitehand/sitehand/cmd/demoshop/shop"
	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/internal/sitetest"
)

// TestTutorial follows the first part of docs/plugins.md: it saves each file that is named in its first line,
// types each command, and looks for each line shown in what the command printed.
func TestTutorial(t *testing.T) {
	t.Parallel()
	u := newUserAlone(t)
	tutorial, _, _ := strings.Cut(readFile(t, "../../docs/plugins.md"), "\n## The manifest")
	tutorial = strings.ReplaceAll(tutorial, "http://127.0.0.1:8080", browsertest.ServeHandler(t, shop.New()))
	commands, printed := 0, ""
	for _, block := range regexp.MustCompile("(?s)```(\\w+)\n(.*?)```").FindAllStringSubmatch(tutorial, -1) {
		if first, _, _ := strings.Cut(block[2], "\n"); block[1] == "js" {
			u.WriteFile(strings.TrimPrefix(first, "// "), block[2])
			continue
		}
		for line := range strings.Lines(block[2]) {
			switch words := strings.Fields(line); {
			case words[0] != "$":
				sitetest.Has(t, printed, strings.TrimSpace(line))
			case words[1] == "sitehand":
				commands, printed = commands+1, u.run(words[2:]...)
			case len(words) == 5 && words[1]+words[2]+words[4] == "go-Cgenerate":
				generate(t, filepath.Join(u.Workspace, words[3]))
			default:
				t.Fatalf("the tutorial has an unknown command: %s", line)
			}
		}
	}
	expect(t, commands > 10, true)

	u.Open(serve(t, "tutorial.test", files{"/": `<title>Form</title><button id="a" data-qa="save">Save</button>`}))
	b := u.capture()
	b.expectBest(map[string]string{"Save": `[data-qa="save"]`})
	expect(t, b.file("controls.md"), "# Controls of Form\n\n- button Save: `[data-qa=\"save\"]`\n")
}

func TestNewRefusesWhatItCannotWrite(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	kept := u.WriteFile("mine/tool.js", "mine")
	for line, words := range map[string]string{
		"mine": "has files in it", "a --kind ranker": "INVALID_ARGUMENT", "Bad.Name": "not a plugin's name",
	} {
		sitetest.Has(t, u.CLI(append([]string{"plugin", "new"}, strings.Fields(line)...)...).Stderr, words)
	}
	expect(t, readFile(t, kept), "mine")
}
