package shot

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"math"
	"slices"

	"github.com/HugoSmits86/nativewebp"

	"github.com/seawall/seawall/internal/chrome/shot/fastpng"
	"github.com/seawall/seawall/internal/ocr"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/redact"
)

// MaskColor is the colour of a mask: one that pages seldom use, so that it is not taken for content,
// and a light one, since a dark block is read as part of the text beside it.
var MaskColor = color.RGBA{R: 0xff, G: 0xc0, B: 0xff, A: 0xff}

var errTooManyPictures = errors.New("too many pictures overlap")

// canvas is a decoded capture that masks are painted on.
type canvas struct {
	*image.RGBA
	plan           plan
	scaleX, scaleY float64 // pixels for each CSS pixel
	masks          int
}

// finish paints the masks. A capture with nothing to mask is passed on as it came.
func finish(ctx context.Context, data []byte, p plan, o Options) (Image, error) {
	out := Image{format: o.Format}
	pictures := p.regionsOf(pictureRegion, backgroundRegion)
	if p.pictures == redact.PicturesShow {
		out.uninspected, pictures = len(pictures), nil
	}
	size, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return Image{}, err
	}
	if !p.hasSize(size.Width, size.Height) {
		return Image{}, errMoved // it is not a picture of what was measured
	}
	if !p.needsDecoding() && o.Format != "webp" {
		out.data, out.width, out.height = data, size.Width, size.Height
		return out, nil
	}
	c, err := newCanvas(data, p)
	if err != nil {
		return Image{}, err
	}
	for _, r := range slices.Backward(p.regionsOf(qrCandidateRegion)) { // innermost first, so that a card around a code keeps its text
		if looksLikeQRCode(c.RGBA, c.pixels(r.Rect)) {
			c.mask(c.pixels(r.Rect))
		}
	}
	for _, r := range p.regionsOf(secretRegion) {
		c.mask(c.pixels(r.Rect))
	}
	if len(pictures) > 0 {
		out.note = c.applyPicturePolicy(ctx, pictures)
	}
	out.width, out.height, out.masked = c.Rect.Dx(), c.Rect.Dy(), c.masks
	out.data, err = encode(c.RGBA, o)
	return out, err
}

func newCanvas(data []byte, p plan) (*canvas, error) {
	rgba, err := fastpng.Decode(data)
	if err != nil {
		return nil, err
	}
	width, height := p.area.W+p.padding.W, p.area.H+p.padding.H
	c := &canvas{RGBA: rgba, plan: p, scaleX: float64(rgba.Rect.Dx()) / width, scaleY: float64(rgba.Rect.Dy()) / height}
	if p.padding != (page.Rect{}) {
		c.RGBA = image.NewRGBA(image.Rect(0, 0, max(1, int(math.Round(p.area.W*c.scaleX))), max(1, int(math.Round(p.area.H*c.scaleY)))))
		draw.Draw(c.RGBA, c.Rect, rgba, image.Point{}, draw.Src)
	}
	return c, nil
}

// pixels converts a box of the plan, rounding outwards.
func (c *canvas) pixels(r page.Rect) image.Rectangle {
	r = r.Shift(-c.plan.area.X, -c.plan.area.Y)
	return image.Rect(int(math.Floor(r.X*c.scaleX)), int(math.Floor(r.Y*c.scaleY)),
		int(math.Ceil((r.X+r.W)*c.scaleX)), int(math.Ceil((r.Y+r.H)*c.scaleY))).Intersect(c.Rect)
}

func (c *canvas) mask(r image.Rectangle) {
	draw.Draw(c.RGBA, r, image.NewUniform(MaskColor), image.Point{}, draw.Src)
	c.masks++
}

// applyPicturePolicy inspects or masks the pictures. If it masks them whole, it returns why.
func (c *canvas) applyPicturePolicy(ctx context.Context, pictures []region) (note string) {
	reason := "firewall.pictures is mask"
	if c.plan.pictures == redact.PicturesInspect {
		switch err := c.inspectPictures(ctx, pictures); {
		case err == nil:
			return ""
		case errors.Is(err, ocr.ErrNotInstalled), errors.Is(err, errTooManyPictures):
			reason = err.Error()
		case errors.Is(err, context.DeadlineExceeded):
			reason = "reading them took too long; try one element"
		default:
			reason = "tesseract failed"
		}
	}
	c.maskPictures()
	return "Pictures are masked whole: " + reason + "."
}

// maskPictures masks every picture, but leaves the page's own text that stands on a background image.
func (c *canvas) maskPictures() {
	before := *c.RGBA
	before.Pix = slices.Clone(c.Pix)
	for _, r := range c.plan.regionsOf(backgroundRegion) {
		c.mask(c.pixels(r.Rect))
	}
	for _, r := range c.plan.regionsOf(textRegion) {
		draw.Draw(c.RGBA, c.pixels(r.Rect), &before, c.pixels(r.Rect).Min, draw.Src)
	}
	for _, r := range c.plan.regionsOf(pictureRegion) {
		c.mask(c.pixels(r.Rect))
	}
}

func encode(picture *image.RGBA, o Options) (data []byte, err error) {
	var encoded bytes.Buffer
	switch o.Format {
	case "jpeg":
		err = jpeg.Encode(&encoded, picture, &jpeg.Options{Quality: o.Quality})
	case "webp":
		err = nativewebp.Encode(&encoded, picture, nil)
	default:
		return fastpng.Encode(picture), nil
	}
	return encoded.Bytes(), err
}
