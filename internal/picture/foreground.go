package picture

import "image"

// Foreground returns what stands out from its surroundings, dark on white. OCR then reads
// light text on a dark panel, or faint text beside bold text, as it does black print.
// radius is how far around a pixel its background is measured, and must exceed the width of a stroke.
func Foreground(src *image.Gray, radius int) *image.Gray {
	const (
		binSize     = 4
		minContrast = 48 // less than this is not made black
	)
	width, height := src.Rect.Dx(), src.Rect.Dy()
	out := image.NewGray(image.Rect(0, 0, width, height))
	var rows [][]uint8
	for y := range height {
		rows = rows[:0]
		for offset := -radius / 3 * 3; offset <= radius; offset += 3 { // every third row is sample enough
			if y+offset >= 0 && y+offset < height {
				rows = append(rows, src.Pix[(y+offset)*src.Stride:])
			}
		}
		// A histogram of the window around x. Its median is the background.
		var bins [256 / binSize]int
		total := 0
		count := func(x, change int) {
			if x >= 0 && x < width {
				for _, row := range rows {
					bins[row[x]/binSize] += change
				}
				total += change * len(rows)
			}
		}
		for x := range radius {
			count(x, 1)
		}
		for x := range width {
			count(x+radius, 1)
			count(x-radius-1, -1)
			median := 0
			for seen := bins[0]; 2*seen < total; seen += bins[median] {
				median++
			}
			background := median*binSize + binSize/2
			difference := int(src.Pix[y*src.Stride+x]) - background
			if max(difference, -difference) <= binSize {
				out.Pix[y*out.Stride+x] = 255
				continue
			}
			farthest, step := 0, 1 // the darkest bin in use, or the lightest
			if difference > 0 {
				farthest, step = len(bins)-1, -1
			}
			for bins[farthest] == 0 {
				farthest += step
			}
			contrast := max(minContrast, (median-farthest)*step*binSize)
			out.Pix[y*out.Stride+x] = uint8(255 - min(255, 255*max(difference, -difference)/contrast))
		}
	}
	return out
}
