package main

import (
	"os"
	"os/exec"
	"time"

	"github.com/prometheus/procfs"
)

const idlePeriod = 3 * time.Second

func init() {
	register(func(r *rig) []operation {
		afterSnapshot := func(name string, u unit, goal target, read func(*trial) float64) operation {
			return operation{
				name: name, unit: u, contenders: servers, target: goal, rounds: 1, alone: true, page: r.site.article.url,
				sample: func(t *trial) float64 {
					t.expectText(t.do(snapshot).text, "Rivers and their towns")
					time.Sleep(time.Second) // A browser goes on starting its helpers for a while.
					return read(t)
				},
			}
		}
		return []operation{
			afterSnapshot("memory: own processes", megabytes, atMost(50, megabytes), func(t *trial) float64 {
				return sumOver(t, isOwn(t), proportionalMemory)
			}),
			afterSnapshot("memory: with the browser", megabytes, beatsPeers(1), func(t *trial) float64 {
				return sumOver(t, func(procfs.Proc) bool { return true }, proportionalMemory)
			}),
			// The kernel counts in ticks of 10 ms, so one tick is the least that can be told from none.
			afterSnapshot("own CPU time in "+idlePeriod.String()+" idle", milliseconds, atMost(10, milliseconds), func(t *trial) float64 {
				before := sumOver(t, isOwn(t), cpuTime)
				time.Sleep(idlePeriod)
				return sumOver(t, isOwn(t), cpuTime) - before
			}),
		}
	})
}

// isOwn tells the processes that run the contender's program from those of its browser.
func isOwn(t *trial) func(procfs.Proc) bool {
	path, err := exec.LookPath(t.expand(t.program[0]))
	t.check(err)
	program, err := os.Stat(path)
	t.check(err)
	return func(p procfs.Proc) bool {
		path, _ := p.Executable()
		running, err := os.Stat(path)
		return err == nil && os.SameFile(program, running)
	}
}

// sumOver adds up a reading of the chosen processes. It suits only operations that run alone.
func sumOver(t *trial, chosen func(procfs.Proc) bool, read func(procfs.Proc) (float64, error)) float64 {
	all, err := descendants()
	t.check(err)
	sum, count := 0.0, 0
	for _, p := range all {
		if !chosen(p) {
			continue
		}
		if value, err := read(p); err == nil { // Otherwise it has just ended.
			sum += value
			count++
		}
	}
	t.expect(count > 0, "none of its processes could be read")
	return sum
}

func peakMemory(p procfs.Proc) (float64, error) {
	status, err := p.NewStatus()
	return float64(status.VmHWM) / 1e6, err
}

func cpuTime(p procfs.Proc) (float64, error) {
	const millisecondsPerTick = 10
	stat, err := p.Stat()
	return float64((stat.UTime + stat.STime) * millisecondsPerTick), err
}
