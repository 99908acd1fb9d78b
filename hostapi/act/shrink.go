package act

import (
	"bytes"
	"image"
	"image/jpeg"

	"golang.org/x/image/draw"
)

// Within returns the picture as a JPEG no larger than side either way. It is for a page that cannot be asked for a smaller one.
func (s Shot) Within(side int) (Shot, error) {
	picture, _, err := image.Decode(bytes.NewReader(s.Data))
	if err != nil {
		return s, err
	}
	longest := max(s.Width, s.Height, side)
	s.Width, s.Height = max(1, s.Width*side/longest), max(1, s.Height*side/longest)
	smaller := image.NewRGBA(image.Rect(0, 0, s.Width, s.Height))
	draw.BiLinear.Scale(smaller, smaller.Bounds(), picture, picture.Bounds(), draw.Src, nil)
	var encoded bytes.Buffer
	err = jpeg.Encode(&encoded, smaller, nil)
	s.Data = encoded.Bytes()
	return s, err
}
