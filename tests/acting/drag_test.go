package acting

import (
	"testing"

	"github.com/sitehand/sitehand/internal/fault"
)

const (
	nativeSource = `<div id=a draggable=true ondragstart="event.dataTransfer.setData('text', 'cargo')">A</div>`
	nativeTarget = `<div id=b style="height:60px" ondragover="event.preventDefault()" ondrop="note(event.dataTransfer.getData('text'))">B</div>`
	mouseSource  = `<body style="user-select:none"><p id=a onmousedown="note('down')">A</p>`
)

func dragToB() args { return args{"steps": []args{{"op": "drag", "selector": "#a", "to": "#b"}}} }

func TestDragReachesItsTarget(t *testing.T) {
	for name, test := range map[string]struct{ html, log, says string }{
		"native and far": {nativeSource + `<div style="height:1500px"></div>` + nativeTarget, "cargo", "✓ drag"},
		"native, to a zone that shows only then": {
			nativeSource + nativeTarget + `<script>b.hidden = true; a.addEventListener("dragstart", () => b.hidden = false)</script>`, "cargo", "✓ drag",
		},
		"native, into a frame": {nativeSource + `<iframe src=/inner></iframe>`, "cargo", "✓ drag"},
		"by mouse events":      {mouseSource + `<p id=b onmouseup="note('up')">B</p>`, "down,up", "✓ drag"},
		"under its own ghost": {mouseSource + `<p id=b>B</p><div id=ghost style="position:fixed;width:40px;height:40px;translate:-50% -50%"></div>
			<script>onmousemove = (e) => { if (e.buttons) Object.assign(ghost.style, {left: e.x + "px", top: e.y + "px"}) }</script>`, "down", "✓ drag"},
		"in a list that makes room": {
			mouseSource + `<p id=b onmouseenter="b.after(a)">B</p>`, "down", "The target moved during the drag",
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := open(t, test.html, "/inner", nativeTarget)
			p.says(p.Do("site_act", dragToB()), test.says)
			p.await("log.join()", `"`+test.log+`"`)
		})
	}
}

func TestDragThatDoesNotArriveIsNoSuccess(t *testing.T) {
	for name, test := range map[string]struct{ html, says, log string }{
		"no drop zone": {nativeSource + `<p id=b ondrop="note('dropped')">B</p>`, "takes no drop there", ""},
		"covered":      {mouseSource + `<p id=b style="margin-top:200px">B</p><div id=veil style="position:fixed;inset:100px 0 0"></div>`, "covered by <div#veil>", ""},
		"moved away": {mouseSource + `<p id=b style="margin-top:300px">B</p>
			<script>onmousemove = (e) => { if (e.y > 100) b.style.marginTop = "600px" }</script>`, "did not reach its target", "down"},
	} {
		t.Run(name, func(t *testing.T) {
			p := open(t, test.html)
			p.Refuse("site_act", dragToB(), fault.NotActionable, test.says)
			p.expect("log.join()", `"`+test.log+`"`)
		})
	}
}
