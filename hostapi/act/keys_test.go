package act

import (
	"strings"
	"testing"

	"github.com/sitehand/sitehand/internal/fault"
)

func TestParseChord(t *testing.T) {
	for chord, want := range map[string]string{
		"Enter": "Enter", "+": "Equal", "Shift++": "ShiftLeft Equal", "ctrl+A": "ControlLeft KeyA", " ": "Space", "Control + F5": "ControlLeft F5",
	} {
		keys, err := parseChord(chord)
		var got []string
		for _, k := range keys {
			got = append(got, k.code)
		}
		if err != nil || strings.Join(got, " ") != want {
			t.Errorf("%q is %s, %v", chord, got, err)
		}
	}
}

func FuzzParseChord(f *testing.F) {
	for _, seed := range []string{"Control+Shift+a", "++", "é+", "\xff", "a+a+a+a+a+a+a+a+a"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, chord string) {
		keys, err := parseChord(chord)
		refused := fault.Is(err, fault.InvalidArgument) || fault.Is(err, fault.Limit)
		if refused == (len(keys) > 0) || len(keys) > maxChordKeys {
			t.Errorf("%q gave %v, %v", chord, keys, err)
		}
	})
}

func TestOnlyReformatted(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"5551234", "(555) 123-4"}: true, {"ab1 2cd", "AB12CD"}: true, {"1000", "$1,000"}: true,
		{"15", "1.5"}: false, {"1.5", "15"}: false, {"hi 😀", "hi"}: false, {"abc", ""}: false, {"", "0"}: false, {"12", "123"}: false,
	} {
		if got := onlyReformatted(pair[0], pair[1]); got != want {
			t.Errorf("%q kept as %q: %t", pair[0], pair[1], got)
		}
	}
}
