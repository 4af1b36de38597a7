package picture

import (
	"cmp"
	"math"
	"slices"
)

const (
	rasterSide = 600
	// maxRasterWork bounds the pixels and edge crossings of one drawing. A QR code needs a tenth of it.
	maxRasterWork = 20 * rasterSide * rasterSide
)

// bitmap is a black and white image of rasterSide pixels a side.
type bitmap []bool

func (b bitmap) codes() []Code {
	if b == nil {
		return nil
	}
	return codesIn(rasterSide, rasterSide, func(x, y int) bool { return b[y*rasterSide+x] })
}

// crossing is where an edge passes the middle of a row of pixels.
type crossing struct{ row, x, direction int32 }

// rasterize paints shapes in order, scaled so that the dark ones fill the bitmap.
// It returns nil for a drawing that cannot be a code: one that is far from square, or too intricate.
func rasterize(shapes []shape, isDark func(shape) bool) bitmap {
	low, high := point{math.Inf(1), math.Inf(1)}, point{math.Inf(-1), math.Inf(-1)}
	for _, s := range shapes {
		if !isDark(s) {
			continue
		}
		for _, outline := range s.outlines {
			for _, p := range outline {
				low, high = point{min(low.x, p.x), min(low.y, p.y)}, point{max(high.x, p.x), max(high.y, p.y)}
			}
		}
	}
	long, short := max(high.x-low.x, high.y-low.y), min(high.x-low.x, high.y-low.y)
	if fits := short > long/4 && long < math.MaxFloat32; !fits { // NaN does not fit
		return nil
	}
	scale := rasterSide / long
	pixel := func(v float64) int32 { return min(max(int32(math.Round(min(max(v, 0), rasterSide))), 0), rasterSide) }

	out, work := make(bitmap, rasterSide*rasterSide), 0
	var crossings []crossing
	for _, s := range shapes {
		crossings = crossings[:0]
		for _, outline := range s.outlines {
			for i, to := range outline {
				from, direction := outline[(i+len(outline)-1)%len(outline)], int32(1)
				if from.y > to.y {
					from, to, direction = to, from, -1
				}
				for row, end := pixel((from.y-low.y)*scale), pixel((to.y-low.y)*scale); row < end; row++ {
					y := low.y + (float64(row)+0.5)/scale
					crossings = append(crossings, crossing{row, pixel((from.x + (to.x-from.x)*(y-from.y)/(to.y-from.y) - low.x) * scale), direction})
				}
				if work+8*len(crossings) > maxRasterWork {
					return nil
				}
			}
		}
		work += 8*len(crossings) + out.fill(crossings, s.evenOdd, isDark(s))
	}
	return out
}

// fill paints the inside of one shape, and returns the number of pixels.
func (b bitmap) fill(crossings []crossing, evenOdd, dark bool) (painted int) {
	slices.SortFunc(crossings, func(a, b crossing) int { return int(cmp.Or(a.row-b.row, a.x-b.x)) })
	winding := int32(0)
	for i := 1; i < len(crossings); i++ {
		left, right := crossings[i-1], crossings[i]
		if winding += left.direction; left.row != right.row || winding == 0 || evenOdd && winding%2 == 0 {
			continue
		}
		for x := left.x; x < right.x; x++ {
			b[left.row*rasterSide+x] = dark
		}
		painted += int(right.x - left.x)
	}
	return painted
}
