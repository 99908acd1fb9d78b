package main

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	_ "image/jpeg"
	_ "image/png"
	"os"
	"regexp"
)

var imagePath = regexp.MustCompile(`(/\S+\.(?:png|jpe?g))`)

func init() {
	register(func(r *rig) []operation {
		return []operation{{
			name: "screenshot", unit: milliseconds, contenders: everyServer,
			target: nearFloor(1.25), rounds: 11, page: r.site.article.url, sample: timeScreenshot,
		}}
	})
}

// timeScreenshot gives the page a new background first, which a stale picture would lack.
func timeScreenshot(t *trial) float64 {
	const tolerance = 4 // for JPEG
	shade := 255 - 12*(1+t.round%10)
	t.read(fmt.Sprintf(`document.body.style.background = "rgb(255 255 %d)"`, shade))
	got, elapsed := t.time(screenshot)

	var err error
	if got.image == nil {
		got.image, err = os.ReadFile(t.find(imagePath, got.text))
		t.check(err)
	}
	picture, _, err := image.Decode(bytes.NewReader(got.image))
	if t.check(err) {
		blue := int(color.RGBAModel.Convert(picture.At(2, 2)).(color.RGBA).B)
		t.expect(max(blue-shade, shade-blue) <= tolerance, "the picture is stale: its blue is %d, not %d", blue, shade)
		size := picture.Bounds().Size()
		// agent-browser sizes the window and not the viewport, which in a full browser gives it less to draw.
		// So does the user whose browser has the extension.
		t.expect(size == image.Pt(1280, 720) || t.contender == agent || t.contender == sitehandExtension, "the picture is %v, not 1280x720", size)
	}
	return elapsed
}
