package shot

import (
	"context"
	"image"
	"image/draw"
	"slices"
	"time"

	"github.com/seawall/seawall/internal/ocr"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/picture"
)

const (
	// ocrTimeout leaves time to mask the pictures and answer within a tool call.
	ocrTimeout = 18 * time.Second
	// maxInspectedPixels bounds the work on pictures that lie over one another.
	maxInspectedPixels = 6 * maxSide * maxSide
	// textHeight is that of a tall line of text, in CSS pixels.
	textHeight = 24
)

// inspectPictures masks the secrets in the pictures. If it fails, they must be masked whole.
func (c *canvas) inspectPictures(ctx context.Context, pictures []region) error {
	timeout := ocrTimeout
	if deadline, ok := ctx.Deadline(); ok {
		timeout = min(timeout, time.Until(deadline)-2*time.Second)
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()

	var bounds image.Rectangle
	pixels := 0
	for _, p := range pictures {
		r := c.pixels(p.Rect)
		bounds, pixels = bounds.Union(r), pixels+r.Dx()*r.Dy()
	}
	if pixels > maxInspectedPixels {
		return errTooManyPictures
	}
	// One sheet holds the foreground of all pictures, so tesseract runs once and reads a word that is made of several.
	sheet := image.NewGray(image.Rect(0, 0, bounds.Dx()+2*textHeight, bounds.Dy()+2*textHeight))
	corner := bounds.Min.Sub(image.Pt(textHeight, textHeight))
	draw.Draw(sheet, sheet.Rect, image.White, image.Point{}, draw.Src)
	var masks []image.Rectangle
	for _, p := range pictures {
		if err := ctx.Err(); err != nil {
			return err
		}
		r := c.pixels(p.Rect)
		if r.Empty() {
			continue
		}
		gray := picture.Gray(c.RGBA, r)
		foreground := picture.Foreground(gray, max(3, int(textHeight*c.scaleX)))
		draw.Draw(sheet, r.Sub(corner), foreground, image.Point{}, draw.Src)
		masks = slices.Concat(masks, c.secretCodes(p, gray), c.cutLines(p, foreground))
	}
	factor := c.ocrScale(sheet.Rect)
	lines, err := ocr.Read(ctx, picture.Enlarge(sheet, factor))
	if err != nil {
		return err
	}
	for _, line := range lines {
		for i, word := range line {
			line[i].Bounds = image.Rectangle{word.Bounds.Min.Div(factor), word.Bounds.Max.Div(factor)}.Add(corner)
		}
	}
	for _, r := range append(masks, c.secretWords(lines, pictures)...) {
		c.mask(r)
	}
	return nil
}

// ocrScale returns by how much to enlarge a sheet, as tesseract wants letters of 20 to 40 pixels.
func (c *canvas) ocrScale(sheet image.Rectangle) int {
	switch {
	case c.scaleX >= 2:
		return 1
	case sheet.Dx()*sheet.Dy() < 300_000:
		return 3
	}
	return 2
}

// secretCodes returns the QR codes in a picture that must be masked.
func (c *canvas) secretCodes(p region, gray *image.Gray) (masks []image.Rectangle) {
	r := c.pixels(p.Rect)
	codes := picture.Codes(gray)
	for _, code := range codes {
		if c.plan.pass.RedactsCode(code.Text) {
			masks = append(masks, code.Bounds.Add(r.Min).Intersect(r))
		}
	}
	// Part of a code cannot be decoded, but two screenshots may show all of it.
	if isCutOff := p.W < p.whole.W-1 || p.H < p.whole.H-1; isCutOff && len(codes) == 0 && isSquare(p.whole) && looksLikeQRCode(c.RGBA, r) {
		masks = append(masks, r)
	}
	return masks
}

// cutLines returns a strip at the top or bottom of a picture that is cut off there
// through what may be a line of text. OCR cannot read half a line, and two halves make one.
func (c *canvas) cutLines(p region, foreground *image.Gray) (masks []image.Rectangle) {
	const minStrokes = 12
	crossesText := func(y int) bool {
		strokes := 0
		for x := 1; x < foreground.Rect.Dx(); x++ {
			if foreground.GrayAt(x, y).Y < 128 && foreground.GrayAt(x-1, y).Y >= 128 {
				strokes++
			}
		}
		return strokes >= minStrokes
	}
	if p.Y > p.whole.Y+1 && crossesText(0) {
		masks = append(masks, c.pixels(page.Rect{X: p.X, Y: p.Y, W: p.W, H: textHeight}.Intersect(p.Rect)))
	}
	if bottom := p.Y + p.H; bottom < p.whole.Y+p.whole.H-1 && crossesText(foreground.Rect.Dy()-1) {
		masks = append(masks, c.pixels(page.Rect{X: p.X, Y: bottom - textHeight, W: p.W, H: textHeight}.Intersect(p.Rect)))
	}
	return masks
}
