package shot

import (
	"bytes"
	"image"
	"math"

	"golang.org/x/image/draw"
)

// shrink brings a masked image within o.MaxBytes: as a JPEG if no format was asked for, and then by scaling it down.
func (i Image) shrink(o Options, mayChangeFormat bool) (Image, error) {
	if o.MaxBytes == 0 || len(i.data) <= o.MaxBytes {
		return i, nil
	}
	full, _, err := image.Decode(bytes.NewReader(i.data))
	if err != nil {
		return Image{}, err
	}
	note := "It was scaled down to fit what clients accept. An element's screenshot, or format jpeg, keeps more detail."
	if mayChangeFormat {
		o.Format, i.format = "jpeg", "jpeg"
		if i.data, err = encode(scaled(full, i.width, i.height), o); len(i.data) <= o.MaxBytes {
			note = "It is a JPEG, since the PNG was larger than clients accept."
		}
	}
	for err == nil && len(i.data) > o.MaxBytes && i.width*i.height > 1 {
		scale := 0.95 * math.Sqrt(float64(o.MaxBytes)/float64(len(i.data)))
		i.width, i.height = max(1, int(float64(i.width)*scale)), max(1, int(float64(i.height)*scale))
		i.data, err = encode(scaled(full, i.width, i.height), o)
	}
	if i.note != "" {
		note = i.note + " " + note
	}
	i.note = note
	return i, err
}

func scaled(source image.Image, width, height int) *image.RGBA {
	out := image.NewRGBA(image.Rect(0, 0, width, height))
	if out.Rect == source.Bounds() {
		draw.Draw(out, out.Rect, source, image.Point{}, draw.Src)
	} else {
		draw.BiLinear.Scale(out, out.Rect, source, source.Bounds(), draw.Src, nil)
	}
	return out
}
