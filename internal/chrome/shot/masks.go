package shot

import (
	"cmp"
	"context"
	"math"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/page"
)

// layout finds where nodes are drawn.
type layout struct {
	ctx  context.Context
	held map[*browser.Target]bool
	unit float64 // of the model's boxes, per CSS pixel
	met  bool    // something to mask, wherever it is
	err  error

	threaded bool // see browser.Tab.ThreadedAnimation
}

// box is a node's box in CSS pixels from the corner of its own frame.
func (l *layout) box(n *page.Node) page.Rect {
	return n.Box.Shift(-n.Doc.Viewport.X, -n.Doc.Viewport.Y).Scale(1 / l.unit)
}

// place is a node's box in the tab. In a transformed frame it is that frame's box.
func (l *layout) place(n *page.Node) page.Rect { return l.placeIn(n.Doc, l.box(n)) }

func (l *layout) placeIn(d *page.Doc, box page.Rect) page.Rect {
	for owner := d.Owner; owner != nil; owner = owner.Doc.Owner {
		if inner, plain := l.contentBox(owner); plain {
			box = box.Shift(inner.X, inner.Y).Intersect(inner)
		} else {
			box = l.box(owner)
		}
	}
	return box
}

// contentBox is where a frame's document is drawn, if it is neither scaled, turned nor flipped.
func (l *layout) contentBox(owner *page.Node) (box page.Rect, plain bool) {
	reply, err := browser.Of(owner.Doc).Target.Call(l.ctx, proto.DOMGetBoxModel{BackendNodeID: proto.DOMBackendNodeID(owner.ID())})
	model := reply.Get("model")
	border, content := model.Get("border").Array(), model.Get("content").Array()
	if err != nil || len(border) != 8 || len(content) != 8 {
		return box, false
	}
	near := func(a, b float64) bool { return math.Abs(a-b) <= 1 }
	outer := l.box(owner)
	plain = near(border[2].Num-border[0].Num, model.Get("width").Num) && near(border[7].Num-border[1].Num, model.Get("height").Num) &&
		near(border[1].Num, border[3].Num) && near(border[0].Num, border[6].Num) && near(border[2].Num, border[4].Num) &&
		near(outer.W, model.Get("width").Num) && near(outer.H, model.Get("height").Num)
	return page.Rect{
		X: outer.X + content[0].Num - border[0].Num, Y: outer.Y + content[1].Num - border[1].Num,
		W: content[2].Num - content[0].Num, H: content[7].Num - content[1].Num,
	}, plain
}

// masks returns what to mask of a document within an area, and what may be a QR code, from the corner of its frame.
func (l *layout) masks(d *page.Doc, area page.Rect, otp bool) (masks, codes []page.Rect) {
	for n := range d.Root.Subtree() {
		if !n.Visible() {
			continue
		}
		add := func(into *[]page.Rect, boxes ...page.Rect) {
			for _, box := range boxes {
				if box = l.clipped(n, box).Intersect(area); !box.Empty() {
					*into = append(*into, box)
				}
			}
		}
		switch {
		case n.IsFrame():
			inner, innerCodes := l.frame(n, area, otp)
			add(&masks, inner...)
			add(&codes, innerCodes...)
		case drawsSecret(n):
			l.met = true
			add(&masks, l.ink(n, area)...)
		case otp && mayBeCode(n):
			l.met = true
			box := l.box(n)
			if shown := l.clipped(n, box).Intersect(area); isSquarePicture(n) && (shown.W < 0.7*box.W || shown.H < 0.3*box.H) {
				add(&masks, box) // too little of it shows to tell, and slivers add up
			} else {
				add(&codes, box.Grow(margin))
			}
		}
	}
	return masks, codes
}

func (l *layout) frame(owner *page.Node, area page.Rect, otp bool) (masks, codes []page.Rect) {
	whole := []page.Rect{l.box(owner)}
	if owner.Frame == nil || !l.held[browser.Of(owner.Frame).Target] {
		l.met = true
		return whole, nil
	}
	if whole[0].Intersect(area).Empty() {
		return nil, nil
	}
	inner, plain := l.contentBox(owner)
	masks, codes = l.masks(owner.Frame, page.Rect{W: owner.Frame.Viewport.W, H: owner.Frame.Viewport.H}.Scale(1/l.unit), otp)
	if l.threaded && len(masks)+len(codes) > 0 {
		l.inspect(owner, nil)
	}
	if !plain && len(masks)+len(codes) > 0 {
		return whole, nil
	}
	for _, boxes := range [][]page.Rect{masks, codes} {
		for i := range boxes {
			boxes[i] = boxes[i].Shift(inner.X, inner.Y).Grow(1).Intersect(whole[0])
		}
	}
	return masks, codes
}

func drawsSecret(n *page.Node) bool {
	if n.Tag == "select" {
		for inner := range n.Subtree() {
			if inner.Redacted() {
				return true
			}
		}
	}
	if n.Tag == "use" { // it draws a copy, which is in no tree
		id := strings.TrimPrefix(cmp.Or(n.Attr("href"), n.Attr("xlink:href")), "#")
		return n.Doc.Root.HoldsRedaction() && n.Doc.RedactedWithin(id)
	}
	return n.Redacted() || n.Sensitive()
}

// clipped cuts a box to the scrolling and clipping boxes around a node, as far as they surely apply.
func (l *layout) clipped(n *page.Node, box page.Rect) page.Rect {
	for ; n.Parent != nil && (n.IsText() && n.Tag == "" || !n.Style.OutOfFlow); n = n.Parent {
		switch around := n.Parent; around.Tag {
		case "div", "section", "main", "ul", "ol", "pre", "p", "article", "aside", "form", "nav":
			if around.Style.Clips && around.Style.Block && around.Role() != "row" {
				box = box.Intersect(l.box(around))
			}
		}
	}
	return box
}
