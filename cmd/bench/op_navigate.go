package main

import "fmt"

func init() {
	register(func(r *rig) []operation {
		return []operation{navigation(r.site.article, 11), navigation(r.site.table, 7)}
	})
}

func navigation(p document, rounds int) operation {
	return operation{
		name: "navigate: " + p.name, unit: milliseconds, contenders: everyServer,
		target: nearFloor(1.25), rounds: rounds, page: p.url, sample: timeNavigation(p),
	}
}

func timeNavigation(p document) func(*trial) float64 {
	return func(t *trial) float64 {
		address := fmt.Sprintf("%s?round=%d", p.url, t.round)
		_, elapsed := t.time(navigate, address)
		t.expectPage(`document.readyState + " " + location.href.split("#")[0]`, "complete "+address)
		t.awaitStart(p.url)
		t.awaitPaint()
		return elapsed
	}
}
