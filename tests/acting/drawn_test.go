package acting

import "testing"

func TestACrossSiteFrameThatIsSlowToDrawIsPicturedAsItIs(t *testing.T) {
	p := open(t, `<body style="margin:0"><iframe style="border:0" src="http://a.test:{{port}}/inner"></iframe>
		<iframe hidden src="http://b.test:{{port}}/inner"></iframe>`,
		"/inner", `<body style="background:blue"><script>function turn(colour) {
			requestAnimationFrame(() => {
				for (const end = Date.now() + 400; Date.now() < end;);
				document.body.style.background = colour;
			});
		}</script>`)
	turn := func(colour string) {
		p.Do("browser_run_code", args{"code": `await page.frameLocator("iframe >> nth=0").locator("html").evaluate(() => turn("` + colour + `"))`})
	}
	// Nothing says when a frame's pixels have left its process, so a starved one gets another try.
	for range 5 {
		turn("red")
		if picture, _, _ := p.shoot(nil); isRed(picture, 50, 50) {
			return
		}
		turn("blue")
		p.shoot(nil)
	}
	t.Error("the picture is stale")
}
