package main

import (
	"os"
	"path/filepath"
	"slices"
)

// capture writes a bundle at once and without a picture. The floor only asks Chrome for the same facts.
var capture = verb{
	sitehand:    tool("site_capture", args{"pageId": "$page", "settleMs": 0, "dir": "$dir/work/bundles"}),
	floor:       floorDOMSnapshot,
	sitehandCLI: command("call", "site_capture", "settleMs=0", "dir=$dir/work/bundles"),
}

func init() {
	register(func(r *rig) []operation {
		var ops []operation
		for _, p := range slices.Concat([]document{r.site.article}, r.site.saved, r.site.live) {
			ops = append(ops, operation{
				name: "capture: " + p.name, unit: milliseconds, contenders: []*contender{sitehand, floor},
				target: nearFloor(4), rounds: 5, page: p.url, sample: timeCapture,
			})
		}
		small, large := r.site.addTable(1000), r.site.addTable(10_000)
		tenfold := func(op operation) []operation {
			base, grown := op, op
			base.name, base.page = op.name+small.name, small.url
			grown.name, grown.page, grown.target = op.name+large.name, large.url, comparedTo(base.name, 12)
			return []operation{base, grown}
		}
		return slices.Concat(ops,
			tenfold(operation{name: "capture: ", unit: milliseconds, contenders: onlyOurs, rounds: 3, sample: timeCapture}),
			tenfold(operation{
				name: "capture peak memory: ", unit: megabytes, contenders: onlyOurs, rounds: 1, alone: true,
				sample: func(t *trial) float64 {
					timeCapture(t)
					return sumOver(t, isOwn(t), peakMemory)
				},
			}))
	})
}

func timeCapture(t *trial) float64 {
	mark := t.mark()
	got, elapsed := t.time(capture)
	if t.contender == floor {
		t.expectText(got.text, mark)
		return elapsed
	}
	bundles := t.expand("$dir/work/bundles")
	written, err := filepath.Glob(filepath.Join(bundles, "*", "*", "dom.json"))
	t.expect(len(written) == 1, "%d bundles were written", len(written))
	if t.check(err) {
		dom, err := os.ReadFile(written[0])
		t.check(err)
		t.expectText(string(dom), mark)
	}
	t.check(os.RemoveAll(bundles))
	return elapsed
}
