package config

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/sitehand/sitehand/hostapi/settings"
	"github.com/sitehand/sitehand/internal/suggest"
)

// Key is one setting. Its name is the JSON name of a field of settings.Settings.
type Key struct {
	Name string
	Help string
	// IsSwitch is true when the flag needs no value.
	IsSwitch bool

	choices  []string
	min, max int
	isPath   bool
}

const (
	variablePrefix = "SITEHAND_"
	hourMs         = 3_600_000
)

// Keys lists every setting.
var Keys = []Key{
	{Name: "workspace", Help: "folder that files are read from and written to", isPath: true},
	{Name: "captureDir", Help: "folder for bundles and shots, relative to the workspace"},
	{Name: "structured", Help: "send each result's fields as structuredContent too", IsSwitch: true},
	{
		Name: "browser", Help: "launched, remote, extension or desktop",
		choices: []string{"launched", "remote", "extension", "desktop"},
	},
	{Name: "executable", Help: "browser program to launch"},
	{Name: "headless", Help: "launch the browser without a window", IsSwitch: true},
	{Name: "profile", Help: "name of a profile that keeps its logins"},
	{Name: "cdp", Help: "CDP endpoint of a running browser"},
	{Name: "grid", Help: "URL of a Selenium Grid"},
	{Name: "port", Help: "port that the extension connects to; 0 for any", max: 65535},
	{Name: "cdpPortFile", Help: "DSH Desktop's DevToolsActivePort file", isPath: true},
	{Name: "autoAttach", Help: "connect to DSH Desktop at start", IsSwitch: true},
	{Name: "showSharedBadge", Help: "mark the sidebar tab that an agent controls", IsSwitch: true},
	{Name: "desktop", Help: "the client runs in DSH Desktop; set by the DSH plugin", IsSwitch: true},
	{Name: "disabledTools", Help: "tools to leave out, separated by commas"},
	{Name: "snapshotMaxChars", Help: "characters of a snapshot that a reply holds", min: 1, max: 10_000_000},
	{Name: "settleMs", Help: "longest wait for a quiet page before a capture", max: 20_000},
	{Name: "timeoutMs", Help: "deadline of a call, unless its tool has a longer one", min: 1, max: hourMs},
	{Name: "requestTimeoutMs", Help: "deadline of a request to DSH or the extension", min: 1, max: hourMs},
	{Name: "attachTimeoutMs", Help: "deadline for starting or reaching a browser", min: 1, max: hourMs},
	{Name: "screenshotTimeoutMs", Help: "deadline of a screenshot", min: 1, max: hourMs},
}

// Flag is the key on a command line, without its dashes.
func (k Key) Flag() string {
	var flag strings.Builder
	for _, r := range k.Name {
		if unicode.IsUpper(r) {
			flag.WriteByte('-')
		}
		flag.WriteRune(unicode.ToLower(r))
	}
	return flag.String()
}

// Variable is the key in the environment.
func (k Key) Variable() string {
	return variablePrefix + strings.ToUpper(strings.ReplaceAll(k.Flag(), "-", "_"))
}

func findKey(name string) (Key, error) {
	names := make([]string, len(Keys))
	for i, key := range Keys {
		if suggest.Fold(key.Name) == suggest.Fold(name) {
			return key, nil
		}
		names[i] = key.Name
	}
	return Key{}, fmt.Errorf("%q is not a setting. %s", name, suggest.Instead(name, names))
}

func (k Key) field(in *settings.Settings) any {
	for field, value := range reflect.ValueOf(in).Elem().Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name == k.Name {
			return value.Addr().Interface()
		}
	}
	panic("settings.Settings has no " + k.Name)
}

// set parses text into the key's field. A relative path starts at base.
func (k Key) set(in *settings.Settings, text, base string) (err error) {
	switch field := k.field(in).(type) {
	case *bool:
		*field, err = parseSwitch(text)
	case **bool:
		*field = new(bool)
		**field, err = parseSwitch(text)
	case *int:
		if *field, err = strconv.Atoi(text); err != nil || *field < k.min || *field > k.max {
			return fmt.Errorf("Give a whole number from %d to %d.", k.min, k.max)
		}
	case *[]string:
		*field = strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
			return r == ',' || r == ';' || unicode.IsSpace(r)
		})
	case *string:
		*field, err = k.parseText(text, base)
	}
	return err
}

func (k Key) parseText(text, base string) (string, error) {
	switch {
	case k.choices != nil:
		if choice := strings.ToLower(text); slices.Contains(k.choices, choice) {
			return choice, nil
		}
		return "", errors.New(suggest.Instead(text, k.choices))
	case k.Name == "cdpPortFile" && text == "auto":
		return "", nil
	case k.Name == "captureDir":
		return expandTilde(text), nil
	// A program's bare name is looked up on the PATH.
	case k.isPath, k.Name == "executable" && strings.ContainsAny(text, `/\`):
		return absolute(text, base), nil
	}
	return text, nil
}

func parseSwitch(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "1", "true", "yes", "on":
		return true, nil
	case "0", "false", "no", "off":
		return false, nil
	}
	return false, errors.New("Give true or false.")
}
