package picture

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// A drawing with fewer bytes of markup, outlines or points than these is an icon.
const (
	MinSVG      = 500
	MinOutlines = 12
	minPoints   = 150
)

// maxPoints bounds a drawing, which <use> can make far larger than its markup.
const maxPoints = 400_000

// SVGCodes returns the QR codes that an SVG draws. It follows only as much of
// SVG as QR libraries use: shapes, paths, strokes, transforms, clips and <use>.
func SVGCodes(markup string) []Code {
	d := parseSVG(markup)
	points, outlines, busiest := map[string]int{}, 0, ""
	for _, s := range d.shapes {
		outlines += len(s.outlines)
		if points[s.paint] += s.points(); points[s.paint] > points[busiest] {
			busiest = s.paint
		}
	}
	if outlines < MinOutlines || d.points < minPoints {
		return nil
	}
	// A style sheet may set the colours, so the modules are first taken to be what has
	// the most common paint, and then all that is neither white nor a lone background.
	for _, isDark := range [...]func(shape) bool{
		func(s shape) bool { return s.paint == busiest },
		func(s shape) bool { return !s.white && points[s.paint] > 5 },
	} {
		if codes := rasterize(d.shapes, isDark).codes(); len(codes) > 0 || len(points) == 1 {
			return codes
		}
	}
	return nil
}

// shape is a filled area, in the coordinates of the whole drawing.
type shape struct {
	outlines [][]point
	evenOdd  bool
	paint    string // equal for shapes of the same colour
	white    bool
}

func (s shape) points() (n int) {
	for _, outline := range s.outlines {
		n += len(outline)
	}
	return n
}

func (s shape) transformed(m matrix) shape {
	s.outlines = slices.Clone(s.outlines)
	for i, outline := range s.outlines {
		s.outlines[i] = make([]point, len(outline))
		for j, p := range outline {
			s.outlines[i][j] = m.apply(p)
		}
	}
	return s
}

// element is an open element, with the properties that its children inherit.
type element struct {
	name, id                string
	transform               matrix
	fill, stroke, class     string
	strokeWidth             float64
	evenOdd, defined, clips bool // defined: it is drawn only through <use>
	firstShape              int
}

type drawing struct {
	shapes []shape // those that are drawn
	all    []shape
	byID   map[string][]shape
	open   []element
	points int
}

func parseSVG(markup string) *drawing {
	d := &drawing{byID: map[string][]shape{}, open: []element{{transform: identity, strokeWidth: 1}}}
	tokens := html.NewTokenizer(strings.NewReader(markup))
	for d.points < maxPoints {
		kind := tokens.Next()
		if kind == html.ErrorToken {
			break
		}
		if kind == html.TextToken {
			continue
		}
		tag := tokens.Token()
		name := tag.Data[strings.IndexByte(tag.Data, ':')+1:]
		if kind == html.StartTagToken || kind == html.SelfClosingTagToken {
			d.start(name, tag.Attr)
		}
		if kind == html.SelfClosingTagToken {
			tokens.NextIsNotRawText() // after <title/> or <style/>
		}
		if top := d.open[len(d.open)-1]; kind != html.StartTagToken && top.name == name && len(d.open) > 1 {
			if d.open = d.open[:len(d.open)-1]; top.id != "" {
				d.byID[top.id] = d.all[top.firstShape:]
			}
		}
	}
	return d
}

func (d *drawing) start(name string, attrs attributes) {
	e := d.open[len(d.open)-1]
	e.name, e.id, e.firstShape = name, attrs.get("id"), len(d.all)
	e.transform = e.transform.times(parseTransform(attrs.get("transform")))
	e.fill, e.stroke = cmp.Or(attrs.property("fill"), e.fill), cmp.Or(attrs.property("stroke"), e.stroke)
	e.class = cmp.Or(attrs.get("class"), e.class)
	e.strokeWidth = cmp.Or(firstNumber(attrs.property("stroke-width")), e.strokeWidth)
	e.evenOdd = e.evenOdd || attrs.property("fill-rule") == "evenodd" || attrs.property("clip-rule") == "evenodd"
	e.clips = e.clips || name == "clippath"
	e.defined = (e.defined || name == "defs" || name == "symbol") && !e.clips
	if name == "use" || name == "svg" {
		e.transform = e.transform.times(translation(attrs.number("x"), attrs.number("y")))
	}
	d.open = append(d.open, e)

	if name == "use" {
		for _, s := range d.byID[strings.TrimPrefix(cmp.Or(attrs.get("href"), attrs.get("xlink:href")), "#")] {
			if s.paint == "" {
				s.paint, s.white = e.fill+e.class, isWhite(e.fill)
			}
			d.add(e, s)
		}
		return
	}
	outlines := outlinesOf(name, attrs)
	if len(outlines) == 0 || name == "rect" && attrs.property("clip-path") != "" { // its clip path is drawn in its place
		return
	}
	if e.fill != "none" && e.fill != "transparent" {
		d.add(e, shape{outlines, e.evenOdd, e.fill + e.class, isWhite(e.fill)})
	}
	if e.stroke != "" && e.stroke != "none" && e.stroke != "transparent" || e.stroke == "" && e.class != "" && isLines(outlines) {
		d.add(e, shape{stroked(outlines, e.strokeWidth), false, e.stroke + e.class, isWhite(e.stroke)})
	}
}

func (d *drawing) add(e element, s shape) {
	if d.points += s.points(); d.points >= maxPoints {
		return
	}
	s = s.transformed(e.transform)
	if d.all = append(d.all, s); !e.defined {
		d.shapes = append(d.shapes, s)
	}
}

// isLines reports whether outlines have no area, so that only a stroke can show them.
func isLines(outlines [][]point) bool {
	return !slices.ContainsFunc(outlines, func(outline []point) bool { return len(outline) > 2 })
}

func isWhite(color string) bool {
	color = strings.ToLower(strings.ReplaceAll(color, " ", ""))
	return color == "white" || strings.HasPrefix(color, "#") && strings.Trim(color, "#ef") == "" || strings.Contains(color, "(255,255,255")
}

func outlinesOf(name string, attrs attributes) [][]point {
	switch name {
	case "path":
		return parsePath(attrs.get("d"))
	case "polygon", "polyline":
		return parsePath("M" + attrs.get("points"))
	case "line":
		return [][]point{{{attrs.number("x1"), attrs.number("y1")}, {attrs.number("x2"), attrs.number("y2")}}}
	case "rect":
		if attrs.get("width") != "100%" {
			return rectangle(attrs.number("x"), attrs.number("y"), attrs.number("width"), attrs.number("height"))
		}
	case "circle", "ellipse": // as a square, since the gaps between dots would hide a finder pattern
		radius := cmp.Or(attrs.number("r"), attrs.number("rx"))
		return rectangle(attrs.number("cx")-radius, attrs.number("cy")-radius, 2*radius, 2*radius)
	}
	return nil
}

func rectangle(x, y, width, height float64) [][]point {
	return [][]point{{{x, y}, {x + width, y}, {x + width, y + height}, {x, y + height}, {x, y}}}
}

// stroked returns a rectangle for each segment of the outlines.
func stroked(outlines [][]point, width float64) (boxes [][]point) {
	for _, outline := range outlines {
		for i := 1; i < len(outline); i++ {
			a, b := outline[i-1], outline[i]
			if length := math.Hypot(b.x-a.x, b.y-a.y); length > 0 {
				dx, dy := (a.y-b.y)/length*width/2, (b.x-a.x)/length*width/2
				boxes = append(boxes, []point{{a.x + dx, a.y + dy}, {b.x + dx, b.y + dy}, {b.x - dx, b.y - dy}, {a.x - dx, a.y - dy}})
			}
		}
	}
	return boxes
}

type attributes []html.Attribute

func (attrs attributes) get(name string) string {
	for _, a := range attrs {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

// number reads a length without its unit, since a drawing uses one unit throughout.
func (attrs attributes) number(name string) float64 { return firstNumber(attrs.get(name)) }

// property returns a presentation attribute, or its setting in the style attribute.
func (attrs attributes) property(name string) string {
	for declaration := range strings.SplitSeq(attrs.get("style"), ";") {
		if key, value, _ := strings.Cut(declaration, ":"); strings.TrimSpace(key) == name {
			return strings.TrimSpace(value)
		}
	}
	return attrs.get(name)
}
