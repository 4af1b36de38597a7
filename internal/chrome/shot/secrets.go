package shot

import (
	"regexp"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/page"
)

const (
	// margin covers the parts of glyphs that reach outside their boxes.
	margin = 2
	// maxShadowDistance is how far from its text a shadow or a reflection is looked for.
	maxShadowDistance = 500
)

var pixelLength = regexp.MustCompile(`[0-9.]+px`)

func rectOf(r gjson.Result) page.Rect {
	return page.Rect{X: r.Get("x").Num, Y: r.Get("y").Num, W: r.Get("width").Num, H: r.Get("height").Num}
}

// secretBoxes returns the boxes in which a node draws its secret: the runs of a text, or else all of it.
func (l *layout) secretBoxes(n *page.Node, area page.Rect) []page.Rect {
	padding := float64(margin)
	for _, length := range pixelLength.FindAllString(n.Style.Shadow, -1) { // a shadow is a second copy of the text
		size, _ := strconv.ParseFloat(length[:len(length)-len("px")], 64)
		padding += size
	}
	// What the browser has not laid out yet will be drawn inside the box around it.
	if n.Box == (page.Rect{}) {
		if around := n.Closest(func(a *page.Node) bool { return a.Style.Skippable }); around != nil {
			return []page.Rect{l.box(around).Grow(padding)}
		}
		return nil
	}
	whole := l.box(n)
	if whole.Grow(padding + maxShadowDistance).Intersect(area).Empty() {
		return nil
	}
	target := n
	if len(n.Cuts()) == 0 {
		target = n.Element()
	}
	found := l.findInk(target, n.Cuts())
	padding += found.Get("stroke").Num
	var boxes []page.Rect
	for _, r := range found.Get("runs").Array() {
		box := rectOf(r)
		boxes = append(boxes, box.Grow(padding+min(box.W, box.H)/20)) // italics lean out further as they grow
	}
	if len(boxes) == 0 {
		boxes = append(boxes, whole.Grow(padding))
	}
	for _, shadow := range found.Get("shadows").Array() {
		for _, box := range boxes {
			boxes = append(boxes, box.Shift(shadow.Get("x").Num, shadow.Get("y").Num).Grow(shadow.Get("blur").Num))
		}
	}
	for _, r := range found.Get("mirrors").Array() {
		boxes = append(boxes, rectOf(r))
	}
	return boxes
}

// findInk runs find-ink.js on a node.
func (l *layout) findInk(n *page.Node, cuts []page.Cut) gjson.Result {
	found := l.ask.run(l.ctx, n, findInkScript, browser.Value(cuts))
	if l.threaded && found.Get("moves").Bool() {
		l.err = errChanging
	}
	return found
}

// bubbleHeight is how far above or below its field the browser draws a validation message.
const bubbleHeight = 130

// validationBubbles returns the bands in which a validation message that holds a secret may be drawn. The
// browser draws it over every frame and outside the document, so the model has no box for it.
func (l *layout) validationBubbles(p *page.Page, area page.Rect) (bands []region) {
	for _, d := range p.Docs {
		if !l.frozen[browser.Of(d).Target] {
			continue
		}
		// A closed shadow root can be asked only through a node in it.
		var fields []*page.Node
		hasField := false
		for n := range d.Root.Subtree() {
			if !n.IsField() || !n.Visible() {
				continue
			}
			if !hasField || n.Redacted() && n.InputType() == "email" {
				fields = append(fields, n)
			}
			hasField = true
		}
		for _, n := range fields {
			message := l.ask.run(l.ctx, n, validationMessageScript)
			text := message.Get("text").Str
			if quotes := n.Redacted() && n.InputType() == "email"; text == "" || !quotes && p.Pass().Text(text) == text {
				continue
			}
			field := l.placeIn(d, rectOf(message))
			band := page.Rect{X: area.X, Y: field.Y - bubbleHeight, W: area.W, H: field.H + 2*bubbleHeight}.Intersect(area)
			l.foundSecret = true
			if !band.Empty() {
				bands = append(bands, region{Rect: band})
			}
			break
		}
	}
	return bands
}
