package config

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/sitehand/sitehand/hostapi/settings"
	"github.com/sitehand/sitehand/internal/fault"
)

// setUp gives the test a user's home with a project in it, and returns both.
func setUp(t *testing.T, file string) (user, project string) {
	t.Helper()
	user = resolved(t.TempDir())
	project = filepath.Join(user, "project")
	for _, dir := range []string{project, filepath.Join(user, ".sitehand")} {
		if err := os.Mkdir(dir, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.WriteFile(filepath.Join(user, ".sitehand", "config.toml"), []byte(file), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("HOME", user)
	t.Setenv("SITEHAND_HOME", "")
	for _, key := range Keys {
		t.Setenv(key.Variable(), "")
	}
	t.Chdir(project)
	return user, project
}

func load(flags map[string]string) (Config, error) {
	process, err := ThisProcess("")
	if err != nil {
		return Config{}, err
	}
	return Load(process, settings.Defaults(), flags)
}

func mustLoad(t *testing.T, flags map[string]string) settings.Settings {
	t.Helper()
	config, err := load(flags)
	if err != nil {
		t.Fatal(err)
	}
	return config.Settings
}

func TestFlagBeatsVariableBeatsFile(t *testing.T) {
	setUp(t, "profile = 'file'\nsettleMs = 1\nport = 2\n")
	t.Setenv("SITEHAND_PROFILE", "variable")
	t.Setenv("SITEHAND_SETTLE_MS", ` "0" `)
	got := mustLoad(t, map[string]string{"profile": "flag"})
	if got.Profile != "flag" || got.SettleMs != 0 || got.Port != 2 || got.TimeoutMs != 20000 || got.Headless != nil {
		t.Errorf("got %+v", got)
	}
}

func TestFileAsUsersSaveIt(t *testing.T) {
	const plain = "profile = \"работа\"\nheadless = false\nbrowser = \"launched\"\nsnapshotMaxChars = 900\n" +
		"disabledTools = [\"site_inject\", \"browser_run_code\"]\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
	if err != nil {
		t.Fatal(err)
	}
	for name, file := range map[string]string{
		"plain":  plain,
		"BOM":    "\uFEFF" + plain,
		"CRLF":   strings.ReplaceAll(plain, "\n", "\r\n"),
		"UTF-16": utf16,
		"other spellings": "Profile = 'работа'\nHEADLESS = 'No'\nbrowser = 'Launched'\nsnapshot_max_chars = '900'\n" +
			"disabled-tools = 'Site_Inject, browser_run_code'",
	} {
		t.Run(name, func(t *testing.T) {
			setUp(t, file)
			got := mustLoad(t, nil)
			if got.Profile != "работа" || *got.Headless || got.Browser != "launched" || got.SnapshotMaxChars != 900 ||
				!slices.Equal(got.DisabledTools, []string{"site_inject", "browser_run_code"}) {
				t.Errorf("got %+v", got)
			}
		})
	}
}

func TestMistakesNameTheirCause(t *testing.T) {
	for file, want := range map[string]string{
		"hedless = true":                 `"hedless" is not a setting. Did you mean headless?`,
		"headless = 'maybe'":             `cannot be "maybe". Give true or false.`,
		"port = 70000":                   "Give a whole number from 0 to 65535.",
		"timeoutMs = 1.5":                `cannot be "1.5"`,
		"browser = 'chrome'":             "Choose from launched, remote, extension, desktop.",
		"port = 1\nprofile = work":       "line 2",
		"port = 1\nPort = 2":             "port is set twice",
		"[browser]\nkind = 'remote'":     "browser is not one plain value",
		`executable = "C:\Users\me.exe"`: `executable = 'C:\chrome.exe'`,
		`executable = "C:\temp\b.x"`:     "a Windows path in single quotes",
		"profile = '\xf0\xe0'":           "Save the file as UTF-8",
	} {
		t.Run(file, func(t *testing.T) {
			setUp(t, file)
			_, err := load(nil)
			if !fault.Is(err, fault.InvalidArgument) || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "config.toml") {
				t.Errorf("got %v, want %s", err, want)
			}
		})
	}
}

func TestPathsAreAbsolute(t *testing.T) {
	user, project := setUp(t, "cdpPortFile = 'port.txt'\ncaptureDir = 'out'")
	t.Setenv("SITEHAND_EXECUTABLE", "./bin/chrome")
	got := mustLoad(t, map[string]string{"workspace": "~/other"})
	want := []string{filepath.Join(user, ".sitehand/port.txt"), "out", filepath.Join(project, "bin/chrome"), filepath.Join(user, "other")}
	if paths := []string{got.CDPPortFile, got.CaptureDir, got.Executable, got.Workspace}; !slices.Equal(paths, want) {
		t.Errorf("got %q, want %q", paths, want)
	}
	if got := mustLoad(t, map[string]string{"executable": "chromium"}); got.Executable != "chromium" || got.Workspace != project {
		t.Errorf("got %+v", got)
	}
}

func TestWorkspaceIsNeverTheUsersHome(t *testing.T) {
	user, project := setUp(t, "")
	link := filepath.Join(project, "link")
	if err := os.Symlink(user, link); err != nil {
		t.Fatal(err)
	}
	for _, dir := range []string{user, filepath.Dir(user), "/", link} {
		if got := Workspace(dir); got != filepath.Join(user, "sitehand") {
			t.Errorf("%s became %s", dir, got)
		}
	}
	for _, dir := range []string{project, user + "-other"} {
		if got := Workspace(dir); got != dir {
			t.Errorf("%s became %s", dir, got)
		}
	}
}

func TestMistypedVariableIsFound(t *testing.T) {
	setUp(t, "")
	t.Setenv("SITEHAND_HEADLESS", "1")
	t.Setenv("SITEHAND_SOMETHING_ELSE", "1")
	if err := CheckVariables(os.Environ()); err != nil {
		t.Error(err)
	}
	t.Setenv("SITEHAND_DISABLEDTOOLS", "site_inject")
	if err := CheckVariables(os.Environ()); err == nil || !strings.Contains(err.Error(), "Did you mean SITEHAND_DISABLED_TOOLS?") {
		t.Errorf("got %v", err)
	}
}

func TestEverySettingIsAKeyAndIsDocumented(t *testing.T) {
	manual, err := os.ReadFile("../../docs/settings.md")
	if err != nil {
		t.Fatal(err)
	}
	for field := range reflect.TypeFor[settings.Settings]().Fields() {
		name := field.Tag.Get("json")
		if name == "env" {
			continue
		}
		if _, err := findKey(name); err != nil {
			t.Error(err)
		}
		if !strings.Contains(string(manual), "| `"+name+"` |") {
			t.Errorf("docs/settings.md has no row for %s", name)
		}
	}
}

func FuzzParseFile(f *testing.F) {
	f.Add("port = 1\ndisabledTools = ['a', 2]\n[x]\ny = 1979-05-27")
	f.Add(`executable = "~/chrome"`)
	f.Fuzz(func(t *testing.T, text string) {
		choices, _ := parseFile(text, "/home/config.toml")
		for name, choice := range choices {
			key, err := findKey(name)
			if err != nil {
				t.Fatal(err)
			}
			var got settings.Settings
			if key.set(&got, choice.text, choice.base) == nil && (got.Port < 0 || got.Port > 65535) {
				t.Errorf("accepted port %d", got.Port)
			}
		}
	})
}
