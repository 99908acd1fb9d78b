package main

import (
	"errors"
	"slices"
	"testing"
)

func TestTableJudgesMediansAgainstTheBestPeer(t *testing.T) {
	type samples = map[*contender][]float64
	measured := func(name string, goal target, got samples, failures map[*contender]error) row {
		return newRow(operation{name: name, unit: milliseconds, contenders: everyServer, target: goal}, got, failures)
	}
	got := table{
		measured("a", beatsPeers(2), samples{sitehand: {1, 90, 2}, playwright: {20}, devtools: {100}, devtoolsSlim: {14, 18}}, nil),
		measured("b", beatsPeers(3), samples{sitehand: {10}, agent: {20}, floor: {1}}, map[*contender]error{playwright: errors.New("no\npage")}),
		measured("c", nearFloor(1.25), samples{sitehand: {125}, floor: {100}}, nil),
		measured("d", comparedTo("a", 12), samples{sitehand: {25}}, nil),
		measured("e", comparedTo("absent", 12), samples{sitehand: {1}}, nil),
		measured("f", beatsPeers(2), samples{sitehand: {1}}, nil),
	}.markdown()
	const want = `| Operation | sitehand | Playwright | Chrome DevTools | agent-browser | Bare CDP | Target | Result |
|---|--:|--:|--:|--:|--:|---|---|
| a (ms) | 2.00 | 20.0 | 16.0 |  |  | ≥ 2x the best peer | met: 8.00 |
| b (ms) | 10.0 | failed |  | 20.0 | 1.00 | ≥ 3x the best peer | **missed**: 2.00 |
| c (ms) | 125 |  |  |  | 100 | ≤ 1.25x bare CDP | met: 1.25 |
| d (ms) | 25.0 |  |  |  |  | ≤ 12x "a" | **missed**: 12.5 |
| e (ms) | 1.00 |  |  |  |  | ≤ 12x "absent" | not measured |
| f (ms) | 1.00 |  |  |  |  | ≥ 2x the best peer | not measured |

Over the 2 timed operations with a target against the peers, sitehand is 4.00x the fastest peer as a geometric mean (target: 3x).

- playwright failed in b: "no\npage"
`
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestLostWords(t *testing.T) {
	lost, total := lostWords("SAVE the café, the 河流 and more", `- button "Save" - text: the Café 河 more`)
	if want := []string{"and", "流"}; !slices.Equal(lost, want) || total != 7 {
		t.Errorf("lost %q of %d words, want %q of 7", lost, total, want)
	}
}
