package act

import (
	"bytes"
	"image"
	"image/png"
	"testing"
)

func TestWithinKeepsTheShape(t *testing.T) {
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, image.NewGray(image.Rect(0, 0, 110, 220))); err != nil {
		t.Fatal(err)
	}
	shot, err := Shot{Data: encoded.Bytes(), Width: 110, Height: 220}.Within(200)
	size, format, _ := image.DecodeConfig(bytes.NewReader(shot.Data))
	if err != nil || format != "jpeg" || size.Width != 100 || size.Height != 200 || shot.Width != 100 {
		t.Errorf("got a %s of %dx%d, %v", format, size.Width, size.Height, err)
	}
}
