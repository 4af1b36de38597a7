package picture

import (
	"image"
	"math"
	"slices"

	"github.com/makiuchi-d/gozxing"
	"github.com/makiuchi-d/gozxing/qrcode/decoder"
	"github.com/makiuchi-d/gozxing/qrcode/detector"
)

// MinModules is the side of the smallest QR code.
const MinModules = 21

const (
	// An image with more corner marks than these is not searched: the search is cubic in their number.
	maxCandidates = 2000
	maxCorners    = 48
	// quietZone is the white border that is added, since many images are cropped to their code.
	quietZone = 8
)

// Code is a QR code.
type Code struct {
	Text   string // "" if it cannot be decoded
	Bounds image.Rectangle
}

func (c Code) decoded() bool { return c.Text != "" }

// Codes returns the QR codes in an image, dark on light or light on dark.
func Codes(gray *image.Gray) []Code {
	width, height := gray.Rect.Dx(), gray.Rect.Dy()
	if min(width, height) < MinModules {
		return nil
	}
	factor := min(4, 1+400/max(width, height)) // the detector needs about three pixels for a module
	large := Enlarge(gray, factor)
	width, height = width*factor, height*factor
	source, err := gozxing.NewPlanarYUVLuminanceSource(large.Pix, width, height, 0, 0, width, height, false)
	if err != nil {
		return nil
	}
	bits, err := gozxing.NewHybridBinarizer(source).GetBlackMatrix()
	if err != nil {
		return nil // it has no contrast
	}
	codes := codesIn(width, height, bits.Get)
	if factor > 1 && !slices.ContainsFunc(codes, Code.decoded) { // smoothing blurs a module of one pixel
		middle := (int(slices.Min(gray.Pix)) + int(slices.Max(gray.Pix))) / 2
		sharp := codesIn(width, height, func(x, y int) bool { return int(gray.GrayAt(x/factor, y/factor).Y) <= middle })
		if slices.ContainsFunc(sharp, Code.decoded) {
			codes = sharp
		}
	}
	for i, c := range codes {
		codes[i].Bounds = image.Rectangle{c.Bounds.Min.Div(factor), c.Bounds.Max.Div(factor)}.Inset(-1).Intersect(gray.Rect)
	}
	return codes
}

// codesIn searches a black and white image, and then its negative.
func codesIn(width, height int, dark func(x, y int) bool) (codes []Code) {
	bits, _ := gozxing.NewBitMatrix(width+2*quietZone, height+2*quietZone) // the sizes are positive
	for _, negative := range [...]bool{false, true} {
		bits.Clear()
		for y := range height {
			for x := range width {
				if dark(x, y) != negative {
					bits.Set(x+quietZone, y+quietZone)
				}
			}
		}
		corners, ok := findCorners(bits)
		if !ok {
			return []Code{{Bounds: image.Rect(0, 0, width, height)}}
		}
		for _, code := range joinCorners(bits, corners) {
			code.Bounds = code.Bounds.Sub(image.Pt(quietZone, quietZone))
			codes = append(codes, code)
		}
	}
	return codes
}

// findCorners returns the finder patterns, the squares in three corners of a code.
// It reports false if there are too many.
func findCorners(bits *gozxing.BitMatrix) (corners []*detector.FinderPattern, ok bool) {
	finder := detector.NewFinderPatternFinder(bits, nil)
	for y := 0; y < bits.GetHeight(); y += 2 {
		runs, start, dark := make([]int, 5), 0, false
		for x := range bits.GetWidth() {
			if bits.Get(x, y) == dark {
				continue
			}
			copy(runs, runs[1:])
			runs[4] = x - start
			if dark && detector.FinderPatternFinder_foundPatternCross(runs) {
				finder.HandlePossibleCenter(runs, y, x)
			}
			start, dark = x, !dark
		}
		if len(finder.GetPossibleCenters()) > maxCandidates {
			return nil, false
		}
	}
	for _, corner := range finder.GetPossibleCenters() {
		if corner.GetCount() >= 2 {
			corners = append(corners, corner)
		}
	}
	return corners, len(corners) <= maxCorners
}

// joinCorners reads a code wherever three finder patterns make a right angle.
func joinCorners(bits *gozxing.BitMatrix, corners []*detector.FinderPattern) (codes []Code) {
	for i, a := range corners {
		for j, b := range corners[:i] {
			for _, c := range corners[:j] {
				bottomLeft, topLeft, topRight := gozxing.ResultPoint_OrderBestPatterns(a, b, c)
				info := detector.NewFinderPatternInfo(bottomLeft.(*detector.FinderPattern), topLeft.(*detector.FinderPattern), topRight.(*detector.FinderPattern))
				if code, ok := readCode(bits, info); ok {
					codes = append(codes, code)
				}
			}
		}
	}
	// The corners of codes that stand side by side also make right angles with one another.
	decoded := slices.Clone(codes)
	return slices.DeleteFunc(codes, func(c Code) bool {
		return c.Text == "" && slices.ContainsFunc(decoded, func(d Code) bool { return d.Text != "" && c.Bounds.In(d.Bounds) })
	})
}

func readCode(bits *gozxing.BitMatrix, info *detector.FinderPatternInfo) (code Code, ok bool) {
	corner, right, below := info.GetTopLeft(), info.GetTopRight(), info.GetBottomLeft()
	near := func(a, b, tolerance float64) bool { return math.Abs(a-b) <= tolerance*max(a, b) }
	across, down := gozxing.ResultPoint_Distance(corner, right), gozxing.ResultPoint_Distance(corner, below)
	module := corner.GetEstimatedModuleSize()
	if !near(across, down, 0.2) || !near(gozxing.ResultPoint_Distance(right, below), math.Hypot(across, down), 0.1) ||
		!near(module, right.GetEstimatedModuleSize(), 0.35) || !near(module, below.GetEstimatedModuleSize(), 0.35) {
		return code, false
	}
	reach := int(math.Ceil(6 * module)) // from a corner's centre past its edge, at any rotation
	for _, p := range [...][2]float64{
		{corner.GetX(), corner.GetY()}, {right.GetX(), right.GetY()}, {below.GetX(), below.GetY()},
		{right.GetX() + below.GetX() - corner.GetX(), right.GetY() + below.GetY() - corner.GetY()},
	} {
		code.Bounds = code.Bounds.Union(image.Rect(int(p[0])-reach, int(p[1])-reach, int(p[0])+reach, int(p[1])+reach))
	}
	if grid, err := detector.NewDetector(bits).ProcessFinderPatternInfo(info); err == nil {
		if result, err := decoder.NewDecoder().Decode(grid.GetBits(), nil); err == nil {
			code.Text = result.GetText()
			return code, true
		}
	}
	return code, hasTimingPattern(bits, corner, right, below)
}

// hasTimingPattern reports whether dark and light modules alternate between the
// corners, as in every QR code. It tells a code that cannot be decoded from chance.
func hasTimingPattern(bits *gozxing.BitMatrix, corner, right, below *detector.FinderPattern) bool {
	module := corner.GetEstimatedModuleSize()
	for _, ends := range [...][2]*detector.FinderPattern{{right, below}, {below, right}} {
		along, aside := ends[0], ends[1]
		length := gozxing.ResultPoint_Distance(corner, along)
		shift := 3 * module / gozxing.ResultPoint_Distance(corner, aside)
		x, y := corner.GetX()+shift*(aside.GetX()-corner.GetX()), corner.GetY()+shift*(aside.GetY()-corner.GetY())
		changes, wasDark := 0, true
		for step := 0.0; step < length; step++ {
			if bits.Get(int(x+step/length*(along.GetX()-corner.GetX())), int(y+step/length*(along.GetY()-corner.GetY()))) != wasDark {
				changes, wasDark = changes+1, !wasDark
			}
		}
		if expected := length/module - 6; changes < 6 || math.Abs(float64(changes)-expected) > 0.3*expected {
			return false
		}
	}
	return true
}
