package main

import (
	"regexp"
	"slices"
	"strings"
)

func init() {
	register(func(r *rig) []operation {
		table := snapshotTime(r.site.table, servers, beatsPeers(5), 3)
		ops := []operation{
			snapshotTime(r.site.form, servers, beatsPeers(2), 21),
			snapshotTime(r.site.article, servers, beatsPeers(2), 9),
			table,
			snapshotTime(r.site.addTable(20_000), onlyOurs, comparedTo(table.name, 12), 3),
		}
		for _, p := range slices.Concat(r.site.saved, r.site.live) {
			ops = append(ops, snapshotTime(p, servers, beatsPeers(2), 5))
		}
		for _, p := range []document{r.site.form, r.site.article} {
			first := snapshotTime(p, servers, beatsPeers(2), 9)
			first.name, first.sample = "first "+first.name, func(t *trial) float64 {
				t.visit(p.url)
				return timeSnapshot(t)
			}
			ops = append(ops, first)
		}
		for _, p := range slices.Concat([]document{r.site.article}, r.site.saved) {
			ops = append(ops, operation{
				name: "snapshot size: " + p.name, unit: kilobytes, contenders: withFloor,
				target: leanSnapshot, rounds: 1, page: p.url, sample: sizeSnapshot,
			})
		}
		return ops
	})
}

func snapshotTime(p document, who []*contender, goal target, rounds int) operation {
	return operation{
		name: "snapshot: " + p.name, unit: milliseconds, contenders: who,
		target: goal, rounds: rounds, page: p.url, sample: timeSnapshot,
	}
}

func timeSnapshot(t *trial) float64 {
	mark := t.mark()
	got, elapsed := t.time(snapshot)
	t.expectText(got.text, mark)
	return elapsed
}

var leanSnapshot = target{
	wording: "%sx the smallest peer, beyond the text", bound: 0.4,
	figure: func(r row, _ table) float64 { return (r.of(ours) - r.of(bareCDP)) / r.bestPeer() },
}

func sizeSnapshot(t *trial) float64 {
	tree := t.do(snapshot).text
	// A peer that drops text only makes the target harder, so it is sitehand that must be held to the page.
	if t.product == ours {
		// innerText joins words across inline elements, which a snapshot puts on separate lines.
		const tolerance = 0.02
		lost, total := lostWords(visibleText(t), tree)
		t.expect(float64(len(lost)) <= tolerance*float64(total), "%d of %d words are lost: %.200s", len(lost), total, strings.Join(lost, " "))
	}
	return float64(len(tree)) / 1e3
}

// visibleText reads the trial's page through the floor, whose replies have no cap.
func visibleText(t *trial) string {
	s, err := t.rig.session(floor)
	if !t.check(err) {
		return ""
	}
	bare := &trial{session: s, ctx: t.ctx}
	bare.visit(t.read("location.href"))
	text := bare.do(snapshot).text
	t.check(bare.err)
	return text
}

var wordPattern = regexp.MustCompile(`\p{Han}|[^\P{L}\p{Han}]+`)

// lostWords lists the words of text that are nowhere in tree, and counts its distinct words.
func lostWords(text, tree string) (lost []string, total int) {
	tree = strings.ToLower(tree)
	words := slices.Compact(slices.Sorted(slices.Values(wordPattern.FindAllString(strings.ToLower(text), -1))))
	total = len(words)
	return slices.DeleteFunc(words, func(word string) bool { return strings.Contains(tree, word) }), total
}
