package extension

import (
	"encoding/json"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/sitehand/sitehand/drivers/attach"
)

func readJSON[T any](t *testing.T, path string) (value T) {
	t.Helper()
	data, err := fs.ReadFile(Chrome(), path)
	if err == nil {
		err = json.Unmarshal(data, &value)
	}
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func TestEveryLanguageHasEveryMessageWithItsCommandsAndValues(t *testing.T) {
	type messages = map[string]struct{ Message string }
	fixed := regexp.MustCompile("`[^`]*`|\\$\\d")
	partsOf := func(text string) []string { return slices.Sorted(slices.Values(fixed.FindAllString(text, -1))) }
	english := readJSON[messages](t, "_locales/en/messages.json")
	for _, language := range []string{"ru", "zh_CN"} {
		translated := readJSON[messages](t, "_locales/"+language+"/messages.json")
		if !slices.Equal(slices.Sorted(maps.Keys(english)), slices.Sorted(maps.Keys(translated))) {
			t.Errorf("%s has other messages than English", language)
		}
		for name, original := range english {
			if text := translated[name].Message; text == original.Message || !slices.Equal(partsOf(text), partsOf(original.Message)) {
				t.Errorf("%s in %s is %q, for %q", name, language, text, original.Message)
			}
		}
	}
}

func TestTheExtensionAsksForNoSiteAndTakesNoOutsideMessage(t *testing.T) {
	manifest := readJSON[map[string]any](t, "manifest.json")
	for _, key := range []string{"host_permissions", "content_scripts", "externally_connectable", "web_accessible_resources"} {
		if manifest[key] != nil {
			t.Errorf("the manifest has %s", key)
		}
	}
}

func TestTheExtensionLoadsInNoBrowserThatIsTooOld(t *testing.T) {
	if got := readJSON[map[string]any](t, "manifest.json")["minimum_chrome_version"]; got != strconv.Itoa(attach.OldestVersion) {
		t.Errorf("the manifest's minimum is %v", got)
	}
}
