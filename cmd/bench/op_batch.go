package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// A batchCost is what one `sitehand capture --list` took.
type batchCost struct{ timePerURL, cpuPerURL, memory float64 }

func init() {
	register(func(r *rig) []operation {
		// One run gives several rows.
		costs := map[[2]int]batchCost{}
		batch := func(name string, u unit, urls, parallel int, goal target, read func(batchCost) float64) operation {
			return operation{
				name: fmt.Sprintf("batch of %d, %d at once: %s", urls, parallel, name), unit: u,
				contenders: []*contender{sitehandCLI}, target: goal, rounds: 1, alone: true,
				sample: func(t *trial) float64 {
					key := [2]int{urls, parallel}
					if _, done := costs[key]; !done {
						if cost := captureMany(t, r.site.article.url, urls, parallel); t.err == nil {
							costs[key] = cost
						}
					}
					return read(costs[key])
				},
			}
		}
		elapsed, memory := func(c batchCost) float64 { return c.timePerURL }, func(c batchCost) float64 { return c.memory }
		serial, few := batch("time a URL", milliseconds, 20, 1, target{}, elapsed), batch("own memory", megabytes, 20, 4, target{}, memory)
		return []operation{
			serial,
			batch("time a URL", milliseconds, 200, 4, comparedTo(serial.name, 1/1.6), elapsed),
			batch("own CPU time a URL", milliseconds, 200, 4, target{}, func(c batchCost) float64 { return c.cpuPerURL }),
			few,
			batch("own memory", megabytes, 200, 4, comparedTo(few.name, 1.25), memory),
		}
	})
}

func captureMany(t *trial, address string, urls, parallel int) batchCost {
	run := func(dir string, urls int) {
		var list strings.Builder
		for i := range urls {
			fmt.Fprintf(&list, "%s?page=%d\n", address, i)
		}
		t.check(os.WriteFile(t.expand("$dir/work/urls.txt"), []byte(list.String()), 0o600))
		t.check(t.command(t.ctx, []string{"capture", "--list", "urls.txt", "--dir", dir, "--parallel", strconv.Itoa(parallel)}).Run())
		written, _ := filepath.Glob(filepath.Join(t.expand("$dir/work"), dir, "*", "*", "screenshot.png")) // the pattern is well formed
		t.expect(len(written) == urls, "%d of %d bundles were written", len(written), urls)
	}
	run("warm-up", parallel) // compiles the modules and starts the browser
	cpuBefore, start := sumOver(t, isOwn(t), cpuTime), time.Now()
	run("bundles", urls)
	return batchCost{
		millisecondsSince(start) / float64(urls),
		(sumOver(t, isOwn(t), cpuTime) - cpuBefore) / float64(urls),
		sumOver(t, isOwn(t), proportionalMemory),
	}
}
