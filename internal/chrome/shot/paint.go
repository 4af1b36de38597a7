package shot

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"math"

	"github.com/HugoSmits86/nativewebp"

	"github.com/seawall/seawall/internal/chrome/shot/fastpng"
	"github.com/seawall/seawall/internal/page"
)

// MaskColor is the colour of a mask: one that pages seldom use, so that it is not taken for content,
// and a light one, since a dark block is read as part of the text beside it.
var MaskColor = color.RGBA{R: 0xff, G: 0xc0, B: 0xff, A: 0xff}

// finish paints the masks. A capture with nothing to mask is passed on as it came.
func finish(data []byte, p plan, o Options) (Image, error) {
	out := Image{format: o.Format}
	if p.plain() && o.Format != "webp" {
		config, _, err := image.DecodeConfig(bytes.NewReader(data))
		out.data, out.width, out.height = data, config.Width, config.Height
		return out, err
	}
	decoded, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return Image{}, err
	}
	canvas, ok := decoded.(*image.RGBA)
	if !ok {
		canvas = image.NewRGBA(decoded.Bounds())
		draw.Draw(canvas, canvas.Rect, decoded, image.Point{}, draw.Src)
	}
	out.width, out.height = canvas.Rect.Dx(), canvas.Rect.Dy()
	across, down := float64(out.width)/p.area.W, float64(out.height)/p.area.H
	if math.Abs(across-down)*min(p.area.W, p.area.H) > 2*max(1, across) {
		return Image{}, errMoved // it is not a picture of what was measured
	}
	pixels := func(r page.Rect) image.Rectangle {
		r = r.Shift(-p.area.X, -p.area.Y)
		return image.Rect(int(math.Floor(r.X*across)), int(math.Floor(r.Y*down)), int(math.Ceil((r.X+r.W)*across)), int(math.Ceil((r.Y+r.H)*down))).Intersect(canvas.Rect)
	}
	paint := func(r image.Rectangle) {
		draw.Draw(canvas, r, image.NewUniform(MaskColor), image.Point{}, draw.Src)
		out.masked++
	}
	for i := len(p.codes) - 1; i >= 0; i-- { // innermost first, so that a card around a code keeps its text
		if r := pixels(p.codes[i]); holdsCode(canvas, r) {
			paint(r)
		}
	}
	for _, mask := range p.masks {
		paint(pixels(mask))
	}
	var encoded bytes.Buffer
	switch o.Format {
	case "jpeg":
		err = jpeg.Encode(&encoded, canvas, &jpeg.Options{Quality: o.Quality})
	case "webp":
		err = nativewebp.Encode(&encoded, canvas, nil)
	default:
		encoded.Write(fastpng.Encode(canvas))
	}
	out.data = encoded.Bytes()
	return out, err
}
