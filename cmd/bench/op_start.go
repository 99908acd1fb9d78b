package main

import (
	"maps"
	"time"
)

func init() {
	register(func(r *rig) []operation {
		cold := operation{
			name: "cold start to first snapshot", unit: milliseconds, contenders: withFloor,
			target: beatsPeers(1.5), rounds: 5, alone: true, sample: timeFirstSnapshot,
		}
		if r.headlessShell() {
			cold.target = beatsPeers(3)
		}
		return []operation{cold, {
			name: "second session to first snapshot", unit: milliseconds, contenders: onlyOurs,
			target: comparedTo(cold.name, 0.5), rounds: 5, alone: true, page: r.site.form.url, sample: timeSecondSession,
		}}
	})
}

func timeFirstSnapshot(t *trial) float64 {
	start := time.Now()
	t.visit(t.rig.site.form.url)
	tree := t.do(snapshot).text
	elapsed := millisecondsSince(start)
	t.expectText(tree, "Add a seat")
	return elapsed
}

// timeSecondSession starts another client with the same settings as the running one.
func timeSecondSession(t *trial) float64 {
	second := &trial{ctx: t.ctx, session: &session{contender: t.contender, rig: t.rig, vars: maps.Clone(t.vars)}}
	defer second.disconnect()
	elapsed := timeFirstSnapshot(second)
	t.check(second.err)
	return elapsed
}
