package selector

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sitehand/sitehand/internal/fault"
	"github.com/sitehand/sitehand/internal/jsonx"
	"github.com/sitehand/sitehand/internal/property"
)

var malformed = []string{
	"", ">>> a", "a >>", "a >>> ", "a >", "a > > b", "a,", "a)", "a:not(", `a:has-text(b)`, "a:nth-match(b)", "a:contains('b')",
	"nth=x", "visible=yes", "colour=red", `text="a`, "text=", "role=", "role=button[name]", "role=button[size=2]", "role=button[level=x]",
	`role=button[name="a"`, "role=button[name=/a]", "internal:has=a", `internal:has="a >>> b"`, `internal:has="e1"`, "a >> aria-ref=e1",
	"a >> internal:control=enter-frame", "a\xff", strings.Repeat(":is(", 40) + "a" + strings.Repeat(")", 40),
}

func TestMalformedSelectorsAreRefused(t *testing.T) {
	for _, source := range malformed {
		if _, err := Parse(source); !fault.Is(err, fault.InvalidArgument) {
			t.Errorf("%q gave %v", source, err)
		}
	}
}

func TestRefForms(t *testing.T) {
	for _, source := range []string{"e12", " e12\n", "ref=e12", "[ref=e12]", "aria-ref=e12"} {
		if parsed, err := Parse(source); err != nil || !parsed.IsRef() || parsed.Ref != "e12" {
			t.Errorf("%q gave %+v, %v", source, parsed, err)
		}
	}
}

func TestQuotedTextStaysText(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.RuneFrom([]rune("a>\"'\\[]/= \n,()é😀"))).Draw(t, "text")
		asJSON, _ := jsonx.Marshal(text)
		escaped := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text)
		for _, source := range []string{"internal:text=" + string(asJSON) + "s", `role=button[name="` + escaped + `"]`, `text="` + escaped + `"`} {
			parsed, err := Parse(source + " >> nth=0")
			if err != nil || len(parsed.Segments[0].Steps) != 2 || parsed.Segments[0].Steps[0].Text.Value != text {
				t.Fatalf("%q gave %+v, %v", source, parsed, err)
			}
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, seed := range append(malformed, `a:has(> b:text-matches("c", "i")) >>> *li >> role=tab[name=/a[/]/i][selected] >> internal:or="//a"`) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		parsed, err := Parse(source)
		if err != nil {
			if !fault.Is(err, fault.InvalidArgument) && !fault.Is(err, fault.Limit) {
				t.Fatalf("%q failed without a code: %v", source, err)
			}
			return
		}
		for i, segment := range parsed.Segments {
			if len(segment.Steps) == 0 && (i > 0 || parsed.Ref == "") {
				t.Fatalf("%q has an empty segment", source)
			}
		}
	})
}
