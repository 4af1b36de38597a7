package picture

import (
	"math"
	"strconv"
	"strings"
)

type point struct{ x, y float64 }

// matrix is an affine transform, in the order of SVG's matrix(a b c d e f).
type matrix [6]float64

var identity = matrix{1, 0, 0, 1, 0, 0}

func translation(x, y float64) matrix { return matrix{1, 0, 0, 1, x, y} }

func (m matrix) apply(p point) point {
	return point{m[0]*p.x + m[2]*p.y + m[4], m[1]*p.x + m[3]*p.y + m[5]}
}

func (m matrix) times(n matrix) matrix {
	origin := m.apply(point{n[4], n[5]})
	return matrix{m[0]*n[0] + m[2]*n[1], m[1]*n[0] + m[3]*n[1], m[0]*n[2] + m[2]*n[3], m[1]*n[2] + m[3]*n[3], origin.x, origin.y}
}

func parseTransform(list string) matrix {
	m := identity
	for item := range strings.SplitSeq(list, ")") {
		name, rest, _ := strings.Cut(item, "(")
		var args [6]float64
		count := (&numbers{rest}).fill(args[:])
		switch strings.Trim(name, separators) {
		case "matrix":
			m = m.times(args)
		case "translate":
			m = m.times(translation(args[0], args[1]))
		case "scale":
			m = m.times(matrix{args[0], 0, 0, args[min(1, max(0, count-1))], 0, 0})
		case "rotate":
			sin, cos := math.Sincos(args[0] * math.Pi / 180)
			m = m.times(matrix{cos, sin, -sin, cos, args[1], args[2]}).times(translation(-args[1], -args[2]))
		}
	}
	return m
}

const separators = " ,\t\r\n"

// numbers reads a list in which "1-2.5.5" is three numbers.
type numbers struct{ rest string }

func (n *numbers) next() (float64, bool) {
	s := n.rest
	for s != "" && (s[0] <= ' ' || s[0] == ',') {
		s = s[1:]
	}
	end := 0
	for dot := false; end < len(s); end++ {
		c := s[end]
		signed := (c == '-' || c == '+') && (end == 0 || s[end-1] == 'e')
		if (c < '0' || c > '9') && !signed && (c != '.' || dot) && (c != 'e' || end == 0) {
			break
		}
		dot = dot || c == '.'
	}
	if n.rest = s; end == 0 {
		return 0, false
	}
	value, err := strconv.ParseFloat(s[:end], 64)
	if err == nil {
		n.rest = s[end:]
	}
	return value, err == nil
}

// fill reads up to len(into) numbers, and returns how many there were.
func (n *numbers) fill(into []float64) (count int) {
	for ; count < len(into); count++ {
		value, ok := n.next()
		if !ok {
			break
		}
		into[count] = value
	}
	return count
}

func firstNumber(s string) float64 {
	value, _ := (&numbers{s}).next()
	return value
}

// argumentCounts has the path commands, in lower case.
var argumentCounts = [256]int{'m': 2, 'l': 2, 'h': 1, 'v': 1, 'c': 6, 's': 4, 'q': 4, 't': 2, 'a': 7}

// parsePath returns the subpaths of path data, up to its first error. A Bézier
// curve becomes a line, which is close enough for a module's rounded corner.
func parsePath(data string) (outlines [][]point) {
	in := numbers{data}
	var at point
	var outline []point
	finish := func() {
		if len(outline) > 1 {
			outlines = append(outlines, outline)
		}
		outline = append(make([]point, 0, 5), at)
	}
	for finish(); ; {
		if in.rest = strings.TrimLeft(in.rest, separators); in.rest == "" {
			break
		}
		command, relative := in.rest[0]|0x20, in.rest[0] >= 'a'
		if in.rest = in.rest[1:]; command == 'z' {
			at, outline = outline[0], append(outline, outline[0])
			finish()
			continue
		}
		count := argumentCounts[command]
		if count == 0 {
			break
		}
		for args := make([]float64, count); in.fill(args) == count; {
			var origin point
			if relative {
				origin = at
			}
			to := at
			switch command {
			case 'h':
				to.x = origin.x + args[0]
			case 'v':
				to.y = origin.y + args[0]
			default:
				to = point{origin.x + args[count-2], origin.y + args[count-1]}
			}
			from := at
			switch at = to; command {
			case 'm':
				finish()
				command = 'l' // further pairs are lines
			case 'a':
				outline = append(outline, arcBetween(from, to, args[0], args[3] != 0, args[4] != 0)...)
			default:
				outline = append(outline, to)
			}
		}
	}
	finish()
	return outlines
}

// arcBetween returns points on SVG's arc command, taken to be circular.
func arcBetween(from, to point, radius float64, large, clockwise bool) []point {
	half := math.Hypot(to.x-from.x, to.y-from.y) / 2
	if half == 0 {
		return nil
	}
	radius = max(math.Abs(radius), half)
	offset, sweep := math.Sqrt(radius*radius-half*half)/(2*half), 2*math.Asin(half/radius)
	if large == clockwise {
		offset = -offset
	}
	if large {
		sweep = 2*math.Pi - sweep
	}
	if !clockwise {
		sweep = -sweep
	}
	centre := point{(from.x+to.x)/2 - offset*(to.y-from.y), (from.y+to.y)/2 + offset*(to.x-from.x)}
	return arc(centre, radius, math.Atan2(from.y-centre.y, from.x-centre.x), sweep)
}

// arc returns points on a circle, after the one at the angle start.
func arc(centre point, radius, start, sweep float64) (points []point) {
	steps := math.Ceil(math.Abs(sweep) * 2)
	for step := 1.0; step <= steps; step++ {
		sin, cos := math.Sincos(start + sweep*step/steps)
		points = append(points, point{centre.x + radius*cos, centre.y + radius*sin})
	}
	return points
}
