//go:build dsh

package dsh

import (
	"encoding/json"
	"slices"
	"testing"
)

// BenchmarkPlugin reports, in a new DSH each time, how long the plugin takes to load and register its tools,
// and a call through it beside the same call written straight to `sitehand mcp`.
func BenchmarkPlugin(b *testing.B) {
	samples := map[string][]float64{}
	for b.Loop() {
		h := newHarness(b, "headless")
		h.addScript("stopwatch", args{"dir": h.stage()})
		c := h.startHeadless()
		var figures map[string]float64
		if err := json.Unmarshal([]byte(c.call("measure", nil)), &figures); err != nil {
			b.Fatal(err)
		}
		c.finish()
		<-h.model.dshEnded
		figures["added-call-ms"] = figures["call-ms"] - figures["bare-call-ms"]
		for unit, figure := range figures {
			samples[unit] = append(samples[unit], figure)
		}
	}
	b.ReportMetric(0, "ns/op") // DSH's own start is not the subject
	for unit, figures := range samples {
		slices.Sort(figures)
		b.ReportMetric(figures[len(figures)/2], unit)
	}
}
