// Package picture finds and decodes QR codes: in pixels, in image files, and in
// the SVG, tables and block characters that pages draw them with. It knows nothing of secrets.
package picture

import (
	"image"
	"image/draw"
)

// Gray returns the brightness of a part of an image, with its corner at the origin.
// Transparent pixels count as white, or as black if the rest is light.
func Gray(src image.Image, r image.Rectangle) *image.Gray {
	rgba, ok := src.(*image.RGBA)
	if !ok {
		rgba = image.NewRGBA(r)
		draw.Draw(rgba, r, src, r.Min, draw.Src)
	}
	gray := image.NewGray(image.Rect(0, 0, r.Dx(), r.Dy()))
	for _, background := range [...]int{255, 0} {
		darkest, transparent := uint8(255), false
		for y := range r.Dy() {
			from, to := rgba.Pix[rgba.PixOffset(r.Min.X, r.Min.Y+y):], gray.Pix[y*gray.Stride:]
			for x := range r.Dx() {
				p := from[4*x : 4*x+4]
				to[x] = uint8((3*int(p[0])+6*int(p[1])+int(p[2]))/10 + background*int(255-p[3])/255)
				darkest, transparent = min(darkest, to[x]), transparent || p[3] < 255
			}
		}
		if !transparent || darkest < 200 {
			break
		}
	}
	return gray
}

// Enlarge scales an image up by a whole factor, with bilinear smoothing.
func Enlarge(src *image.Gray, factor int) *image.Gray {
	if factor <= 1 {
		return src
	}
	width, height, steps := src.Rect.Dx(), src.Rect.Dy(), 2*factor
	// neighbours returns the source pixels on both sides of a new one, and the second one's weight.
	neighbours := func(at, size int) (first, second, weight int) {
		position := max(0, 2*at+1-factor)
		return position / steps, min(position/steps+1, size-1), position % steps
	}
	out := image.NewGray(image.Rect(0, 0, width*factor, height*factor))
	columns := make([][3]int, out.Stride)
	for x := range columns {
		columns[x][0], columns[x][1], columns[x][2] = neighbours(x, width)
	}
	row := make([]int, width)
	for y := range height * factor {
		top, bottom, weight := neighbours(y, height)
		for x := range row {
			row[x] = int(src.Pix[top*src.Stride+x])*(steps-weight) + int(src.Pix[bottom*src.Stride+x])*weight
		}
		for x, c := range columns {
			out.Pix[y*out.Stride+x] = uint8(uint32(row[c[0]]*(steps-c[2])+row[c[1]]*c[2]) / uint32(steps*steps))
		}
	}
	return out
}
