package pageapi

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sitehand/sitehand/internal/property"
)

func quoted(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}

func TestAnEscapedGlobMatchesOnlyItsOwnText(t *testing.T) {
	read := facade(t)
	text := rapid.StringOfN(rapid.RuneFrom([]rune(`ab/*?{},.\[]()^$+|-é😀`)), 1, 12, -1)
	escape := strings.NewReplacer(`\`, `\\`, `*`, `\*`, `{`, `\{`, `}`, `\}`)
	property.Check(t, func(t *rapid.T) {
		own, other := text.Draw(t, "own"), text.Draw(t, "other")
		var matches []bool
		read(fmt.Sprintf(`%s.map(pwURLTest(%s))`, quoted([]string{own, other}), quoted(escape.Replace(own))), &matches)
		if !matches[0] || matches[1] != (own == other) {
			t.Fatalf("matches are %v", matches)
		}
	})
}

// expression draws the source of a value, with keys that the packed form also uses.
func expression(depth int) *rapid.Generator[string] {
	leaf := rapid.SampledFrom([]string{"undefined", "null", "-0", "NaN", "1.5", "7n", `"date"`, `"object"`, "new Date(5)", "/a/g", "shared", "new Int8Array([1])"})
	if depth == 0 {
		return leaf
	}
	return rapid.OneOf(leaf, rapid.Custom(func(t *rapid.T) string {
		members := rapid.SliceOfN(expression(depth-1), 0, 3).Draw(t, "members")
		if rapid.Bool().Draw(t, "array") {
			return "[" + strings.Join(members, ",") + "]"
		}
		for i := range members {
			members[i] = rapid.SampledFrom([]string{"$", "value", "a", "1"}).Draw(t, "key") + ":" + members[i]
		}
		return "{" + strings.Join(members, ",") + "}"
	}))
}

func TestValuesSurviveTheTripAsJSON(t *testing.T) {
	read := facade(t)
	property.Check(t, func(t *rapid.T) {
		var pictures []string
		read(`{
			const shared = { list: [] };
			shared.list.push(shared);
			const picture = (value, seen) => {
				if (Object(value) !== value) return typeof value + (Object.is(value, -0) ? "-0" : value);
				if (value instanceof Date || value instanceof RegExp) return value.constructor.name + value.valueOf();
				if (seen.includes(value)) return "again" + seen.indexOf(value);
				seen.push(value);
				return value.constructor.name + "(" + Object.entries(value).map(([key, member]) => key + picture(member, seen)) + ")";
			};
			const value = (`+expression(3).Draw(t, "value")+`);
			[value, pwUnpack(JSON.parse(JSON.stringify(pwPack(value, () => {}))), [])].map((each) => picture(each, []));
		}`, &pictures)
		if pictures[0] != pictures[1] {
			t.Fatalf("sent %s\ngot  %s", pictures[0], pictures[1])
		}
	})
}
