package see

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/sitehand/sitehand/internal/property"
)

func outlines() *rapid.Generator[outline] {
	texts := rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{
		"a", "b", " ", "😀", "\n", "\r", "\u2028", "\u0085", `"`, `\`, "[ref=e1]", "]", strings.Repeat("é", 300),
	}), 0, 4), func(parts []string) string { return strings.Join(parts, "") })
	return rapid.Custom(func(t *rapid.T) outline {
		lines := make(outline, rapid.IntRange(0, 30).Draw(t, "lines"))
		depth := -1
		for i := range lines {
			depth = rapid.IntRange(0, depth+1).Draw(t, "depth")
			lines[i] = line{
				depth: depth, role: rapid.SampledFrom([]string{"text", "row", "dialog", "option"}).Draw(t, "role"),
				name: texts.Draw(t, "name"), text: texts.Draw(t, "text"), url: texts.Draw(t, "url"), onScreen: rapid.Bool().Draw(t, "onScreen"),
			}
		}
		return lines
	})
}

func TestPageTextStaysOnItsLine(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		for _, l := range outlines().Draw(t, "outline") {
			if text := l.String(); strings.ContainsFunc(text, breaksLine) || strings.Contains(text, "[ref=") {
				t.Fatalf("the line is %q", text)
			}
		}
	})
}

func TestFitStaysWithinItsLimit(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		lines, limit := outlines().Draw(t, "outline"), rapid.IntRange(1, 3000).Draw(t, "limit")
		fitted := lines.fit(limit)
		if text := fitted.String(); utf8.RuneCountInString(text) > limit || !utf8.ValidString(text) {
			t.Fatalf("the text is %q", text)
		}
		for _, kept := range fitted {
			at := slices.IndexFunc(lines, func(l line) bool { return l.depth == kept.depth && l.role == kept.role && l.name == kept.name })
			if at < 0 {
				t.Fatalf("%q is out of order, or lacks an ancestor", kept.String())
			}
			lines = lines[at+1:]
		}
	})
}

func TestADiffAccountsForEveryLine(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		before, after := outlines().Draw(t, "before"), outlines().Draw(t, "after")
		balance := map[string]int{}
		for _, key := range before.keys() {
			balance[key]--
		}
		for _, key := range after.keys() {
			balance[key]++
		}
		changes := diff(before, after)
		for change := range strings.Lines(changes) {
			balance[strings.TrimLeft(strings.TrimSuffix(change[2:], "\n"), " ")] += map[byte]int{'-': 1, '+': -1}[change[0]]
		}
		for key, count := range balance {
			if count != 0 {
				t.Fatalf("%q is off by %d in\n%s", key, count, changes)
			}
		}
		if (changes == "") != slices.Equal(before.keys(), after.keys()) {
			t.Fatalf("the changes are %q", changes)
		}
	})
}
