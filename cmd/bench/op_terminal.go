package main

func init() {
	register(func(r *rig) []operation {
		fromShell := func(name string, sample func(*trial) float64) operation {
			return operation{
				name: "CLI " + name, unit: milliseconds, contenders: commandLines,
				target: beatsPeers(2), rounds: 5, page: r.site.form.url, sample: sample,
			}
		}
		return []operation{
			fromShell("snapshot", timeSnapshot),
			fromShell("click", timeClick),
			fromShell("fill", timeFill),
			fromShell("evaluate", timeEvaluate),
		}
	})
}
