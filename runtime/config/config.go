// Package config reads a client's settings: flags, then SITEHAND_ variables, then config.toml.
// They are read for each client, so that one client's choices never govern another's session.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/pelletier/go-toml/v2"

	"github.com/sitehand/sitehand/drivers/launch"
	"github.com/sitehand/sitehand/hostapi/settings"
	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/suggest"
	"github.com/sitehand/sitehand/internal/textfile"
)

// Config is what a client brings to the hub. Its paths are absolute, but for the capture folder.
type Config struct {
	Home       string
	WorkingDir string
	Settings   settings.Settings
	// WorkspaceChosen is false when the workspace is only the working directory, which a client's root overrides.
	WorkspaceChosen bool
}

// choice is a value for a key, and where it was found.
type choice struct{ text, origin, base string }

// Process is the process whose settings are read.
type Process struct {
	Home, Dir string
	Env       launch.Env
}

// ThisProcess describes the running process. home is what its command line gave.
func ThisProcess(home string) (Process, error) {
	home, err := Home(home)
	if err != nil {
		return Process{}, err
	}
	dir, err := os.Getwd()
	if err != nil {
		return Process{}, fault.New(fault.InvalidArgument, "%w. Change to a folder that exists.", err)
	}
	return Process{Home: home, Dir: dir, Env: os.Environ()}, nil
}

// Load reads the settings. flags maps the names of keys to what the command line gave.
func Load(process Process, defaults settings.Settings, flags map[string]string) (Config, error) {
	fromFile, err := readFile(filepath.Join(process.Home, "config.toml"))
	if err != nil {
		return Config{}, err
	}
	cwd := process.Dir
	config := Config{Home: process.Home, WorkingDir: resolved(cwd), Settings: defaults}
	for _, key := range Keys {
		for _, chosen := range []choice{
			{flags[key.Name], "--" + key.Flag(), cwd},
			{process.Env.Get(key.Variable()), key.Variable(), cwd},
			fromFile[key.Name],
		} {
			text := clean(chosen.text)
			if text == "" {
				continue
			}
			if err := key.set(&config.Settings, text, chosen.base); err != nil {
				return Config{}, fault.New(fault.InvalidArgument, "%s cannot be %q. %w", chosen.origin, text, err)
			}
			break
		}
	}
	config.WorkspaceChosen = config.Settings.Workspace != ""
	config.Settings.Workspace = Workspace(cmp.Or(config.Settings.Workspace, cwd))
	config.Settings.Env = process.Env
	return config, nil
}

// CheckVariables finds a variable that is a setting's name mistyped. Load ignores it, as it may belong to another program.
func CheckVariables(env []string) error {
	known := []string{"HOME", "SESSION"}
	for _, key := range Keys {
		known = append(known, strings.TrimPrefix(key.Variable(), variablePrefix))
	}
	for _, entry := range env {
		variable, value, _ := strings.Cut(entry, "=")
		name, isOurs := strings.CutPrefix(strings.ToUpper(variable), variablePrefix)
		if !isOurs || value == "" {
			continue
		}
		if meant := suggest.Nearest(name, known); meant != "" && os.Getenv(variablePrefix+meant) != value {
			return fault.New(fault.InvalidArgument, "%s has no effect. Did you mean %s?", variable, variablePrefix+meant)
		}
	}
	return nil
}

// clean drops the spaces and quotes that cmd.exe leaves in a variable.
func clean(text string) string {
	text = strings.TrimSpace(text)
	if len(text) >= 2 && text[0] == '"' && text[len(text)-1] == '"' {
		return text[1 : len(text)-1]
	}
	return text
}

func readFile(path string) (map[string]choice, error) {
	text, err := textfile.Read(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	choices, err := parseFile(text, path)
	if err != nil {
		return nil, fault.New(fault.InvalidArgument, "%s: %w", path, err)
	}
	return choices, nil
}

func parseFile(text, path string) (map[string]choice, error) {
	var table map[string]any
	if err := toml.Unmarshal([]byte(text), &table); err != nil {
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := syntax.Position()
			err = fmt.Errorf("line %d: %w", line, err)
		}
		return nil, fmt.Errorf(`%w. Save the file as UTF-8, with lines such as profile = "work" or executable = 'C:\chrome.exe'.`, err)
	}
	choices := map[string]choice{}
	for _, name := range slices.Sorted(maps.Keys(table)) {
		key, err := findKey(name)
		if err != nil {
			return nil, err
		}
		if _, twice := choices[key.Name]; twice {
			return nil, fmt.Errorf("%s is set twice, spelled two ways. Keep one.", key.Name)
		}
		value, ok := asText(table[name])
		if !ok {
			return nil, fmt.Errorf(`%s is not one plain value. Write %s = "...", and a Windows path in single quotes.`, name, name)
		}
		choices[key.Name] = choice{value, name + " in " + path, filepath.Dir(path)}
	}
	return choices, nil
}

// asText spells a TOML value as a flag would, so that all sources share one parser.
func asText(value any) (string, bool) {
	switch value := value.(type) {
	case string:
		// In double quotes, C:\temp\new holds a tab and a line break.
		return value, !strings.ContainsAny(value, "\b\t\n\f\r\x1b")
	case bool, int64:
		return fmt.Sprint(value), true
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64), true
	case []any:
		items := make([]string, len(value))
		for i, item := range value {
			var ok bool
			if items[i], ok = item.(string); !ok {
				return "", false
			}
		}
		return strings.Join(items, ","), true
	}
	return "", false
}
