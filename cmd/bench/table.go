package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

type table []row

// A row is an operation's outcome.
type row struct {
	operation
	samples  map[*contender][]float64
	medians  map[product]float64
	failures map[*contender]error
}

func newRow(op operation, samples map[*contender][]float64, failures map[*contender]error) row {
	r := row{op, samples, map[product]float64{}, failures}
	for c, values := range samples {
		if best, ok := r.medians[c.product]; !ok || median(values) < best {
			r.medians[c.product] = median(values)
		}
	}
	return r
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// of gives a product's result, or NaN if it has none.
func (r row) of(p product) float64 {
	if value, ok := r.medians[p]; ok {
		return value
	}
	return math.NaN()
}

func (r row) bestPeer() float64 {
	best := math.NaN()
	for _, p := range peerProducts {
		if value := r.of(p); math.IsNaN(best) || value < best {
			best = value
		}
	}
	return best
}

func (r row) cell(p product) string {
	if value, ok := r.medians[p]; ok {
		return formatNumber(value)
	}
	for c := range r.failures {
		if c.product == p {
			return "failed"
		}
	}
	return ""
}

func (r row) interfaceCells() []string {
	cells := make([]string, len(interfaces))
	for i, c := range interfaces {
		if values := r.samples[c]; values != nil {
			cells[i] = formatNumber(median(values))
		} else if r.failures[c] != nil {
			cells[i] = "failed"
		}
	}
	return cells
}

// row gives the named operation's row, which is empty if it did not run.
func (t table) row(name string) row {
	if i := slices.IndexFunc(t, func(r row) bool { return r.name == name }); i >= 0 {
		return t[i]
	}
	return row{}
}

// meanSpeedUp is the geometric mean over the timed operations whose target is set against the peers.
func (t table) meanSpeedUp() (mean float64, count int) {
	sum := 0.0
	for _, r := range t {
		if times := speedUp(r, t); r.unit == milliseconds && r.target.atLeast && !math.IsNaN(times) {
			sum += math.Log(times)
			count++
		}
	}
	return math.Exp(sum / float64(count)), count
}

func (t table) markdown() string {
	columns := slices.Concat([]product{ours}, peerProducts, []product{bareCDP})
	var out, byInterface, notes strings.Builder
	out.WriteString("| Operation |")
	for _, p := range columns {
		fmt.Fprintf(&out, " %s |", p)
	}
	fmt.Fprintf(&out, " Target | Result |\n|---|%s---|---|\n", strings.Repeat("--:|", len(columns)))
	for _, r := range t {
		into, cells := &byInterface, r.interfaceCells()
		if !r.perInterface {
			into, cells = &out, nil
			for _, p := range columns {
				cells = append(cells, r.cell(p))
			}
			goal, verdict := r.target.judge(r, t)
			cells = append(cells, goal, verdict)
		}
		fmt.Fprintf(into, "| %s (%s) | %s |\n", strings.ReplaceAll(r.name, "|", `\|`), r.unit, strings.Join(cells, " | "))
		for _, c := range r.contenders {
			if err := r.failures[c]; err != nil {
				fmt.Fprintf(&notes, "\n- %s failed in %s: %.300q", c, r.name, err)
			}
		}
	}
	if mean, count := t.meanSpeedUp(); count > 0 {
		fmt.Fprintf(&out, "\nOver the %d timed operations with a target against the peers, sitehand is %sx the fastest peer"+
			" as a geometric mean (target: 3x).\n", count, formatNumber(mean))
	}
	if byInterface.Len() > 0 {
		out.WriteString("\n| Tool | MCP | CLI | Extension | DSH |\n|---|--:|--:|--:|--:|\n" + byInterface.String())
	}
	if notes.Len() > 0 {
		out.WriteString(notes.String() + "\n")
	}
	return out.String()
}

// formatNumber keeps about three significant digits.
func formatNumber(value float64) string {
	switch {
	case value >= 100:
		return fmt.Sprintf("%.0f", value)
	case value >= 10:
		return fmt.Sprintf("%.1f", value)
	default:
		return fmt.Sprintf("%.2f", value)
	}
}
