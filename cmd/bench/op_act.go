package main

import (
	"fmt"
	"strings"
)

func init() {
	register(func(r *rig) []operation {
		onForm := func(name string, who []*contender, goal target, sample func(*trial) float64) operation {
			return operation{
				name: name, unit: milliseconds, contenders: who, target: goal, rounds: 15, page: r.site.form.url, sample: sample,
			}
		}
		return []operation{
			onForm("click", withFloor, beatsPeers(3), timeClick),
			onForm("fill", withFloor, beatsPeers(3), timeFill),
			onForm("press", withFloor, nearFloor(1.25), timePress),
			onForm("evaluate", everyServer, beatsPeers(2), timeEvaluate),
		}
	})
}

// formRef names a control of the form as an agent would: by the ref that the first round's snapshot gave it.
// The floor has no refs, and takes the element's id.
func formRef(t *trial, control, id string) string {
	if t.product == bareCDP {
		return id
	}
	if t.round == 0 {
		t.vars["ref"] = t.refIn(t.do(snapshot).text, control)
	}
	return t.vars["ref"]
}

func timeClick(t *trial) float64 {
	_, elapsed := t.time(click, formRef(t, `button "Add a seat"`, "add-seat"))
	t.expectPage(`document.getElementById("seats").value`, t.round+1)
	return elapsed
}

func timeFill(t *trial) float64 {
	text := fmt.Sprintf("Twenty characters %02d", t.round)
	_, elapsed := t.time(fill, formRef(t, `textbox "Name ?"`, "your-name"), text)
	t.expectPage(`document.getElementById("your-name").value`, text)
	return elapsed
}

func timePress(t *trial) float64 {
	if t.round == 0 {
		t.read(`document.getElementById("your-name").focus()`)
	}
	_, elapsed := t.time(press, "a")
	t.expectPage(`document.getElementById("your-name").value`, strings.Repeat("a", t.round+1))
	return elapsed
}

func timeEvaluate(t *trial) float64 {
	title := fmt.Sprintf("Title %d", t.round)
	t.read(fmt.Sprintf(`document.title = %q`, title))
	got, elapsed := t.time(evaluate, "document.title")
	t.expectText(got.text, title)
	return elapsed
}
