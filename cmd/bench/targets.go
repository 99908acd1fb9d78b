package main

import (
	"fmt"
	"math"
)

// A target is a bound on a figure that is worked out from the table. The figure is NaN if a part is missing.
type target struct {
	// wording has one %s, for the figure or the bound.
	wording string
	figure  func(row, table) float64
	bound   float64
	atLeast bool
}

// speedUp is how many times better sitehand did than the best peer.
func speedUp(r row, _ table) float64 { return r.bestPeer() / r.of(ours) }

func beatsPeers(times float64) target {
	return target{wording: "%sx the best peer", figure: speedUp, bound: times, atLeast: true}
}

func nearFloor(times float64) target {
	return target{wording: "%sx bare CDP", bound: times, figure: func(r row, _ table) float64 {
		return r.of(ours) / r.of(bareCDP)
	}}
}

// comparedTo bounds sitehand's result by its own result in another operation.
func comparedTo(operation string, times float64) target {
	return target{wording: `%sx "` + operation + `"`, bound: times, figure: func(r row, t table) float64 {
		return r.of(ours) / t.row(operation).of(ours)
	}}
}

func atMost(bound float64, u unit) target {
	return target{wording: "%s " + string(u), bound: bound, figure: func(r row, _ table) float64 { return r.of(ours) }}
}

// judge gives the target in words, and how the row stands against it.
func (g target) judge(r row, t table) (goal, verdict string) {
	if g.figure == nil {
		return "", ""
	}
	figure := g.figure(r, t)
	sign, met := "≤ ", figure <= g.bound
	if g.atLeast {
		sign, met = "≥ ", figure >= g.bound
	}
	goal = sign + fmt.Sprintf(g.wording, fmt.Sprint(g.bound))
	switch {
	case math.IsNaN(figure):
		return goal, "not measured"
	case met:
		return goal, "met: " + formatNumber(figure)
	default:
		return goal, "**missed**: " + formatNumber(figure)
	}
}
