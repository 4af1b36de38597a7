package shot

import (
	"cmp"
	"context"
	"math"
	"strings"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/redact"
)

// region is a part of a screenshot that needs attention.
type region struct {
	page.Rect
	kind regionKind

	// Only for pictures.
	whole   page.Rect // before it was cut to what is in view
	caption captions
}

type regionKind int

const (
	secretRegion      regionKind = iota // always masked
	qrCandidateRegion                   // masked if its pixels look like a QR code
	pictureRegion                       // a canvas, an image or a video
	backgroundRegion                    // a background image that has text on it
	textRegion                          // text on a background image
)

// layout finds where nodes are drawn.
type layout struct {
	ctx      context.Context
	ask      *questions
	frozen   map[*browser.Target]bool
	threaded bool   // see browser.Tab.ThreadedAnimation
	otpSetup bool   // the page is about one-time passwords
	pictures string // the firewall's setting

	foundSecret bool // or anything else that may be masked, in view or not
	err         error
}

// box is a node's box in CSS pixels from the corner of its own frame.
func (l *layout) box(n *page.Node) page.Rect {
	return n.Box.Shift(-n.Doc.Viewport.X, -n.Doc.Viewport.Y)
}

// place is a node's box in the tab. In a transformed frame it is that frame's box.
func (l *layout) place(n *page.Node) page.Rect { return l.placeIn(n.Doc, l.box(n)) }

func (l *layout) placeIn(d *page.Doc, box page.Rect) page.Rect {
	for owner := d.Owner; owner != nil; owner = owner.Doc.Owner {
		if inner, upright := l.contentBox(owner); upright {
			box = box.Shift(inner.X, inner.Y).Intersect(inner)
		} else {
			box = l.box(owner)
		}
	}
	return box
}

// contentBox is where a frame's document is drawn, if it is neither scaled, turned nor flipped.
func (l *layout) contentBox(owner *page.Node) (box page.Rect, upright bool) {
	model := l.ask.boxModel(l.ctx, owner)
	border, content := model.Get("border").Array(), model.Get("content").Array()
	if len(border) != 8 || len(content) != 8 {
		return box, false
	}
	near := func(a, b float64) bool { return math.Abs(a-b) <= 1 }
	outer := l.box(owner)
	upright = near(border[2].Num-border[0].Num, model.Get("width").Num) && near(border[7].Num-border[1].Num, model.Get("height").Num) &&
		near(border[1].Num, border[3].Num) && near(border[0].Num, border[6].Num) && near(border[2].Num, border[4].Num) &&
		near(outer.W, model.Get("width").Num) && near(outer.H, model.Get("height").Num)
	return page.Rect{
		X: outer.X + content[0].Num - border[0].Num, Y: outer.Y + content[1].Num - border[1].Num,
		W: content[2].Num - content[0].Num, H: content[7].Num - content[1].Num,
	}, upright
}

// regions returns a document's regions within an area, from the corner of its frame.
func (l *layout) regions(d *page.Doc, area page.Rect) (regions []region) {
	for n := range d.Root.Subtree() {
		if !n.Visible() {
			continue
		}
		add := func(r region) {
			if r.Rect = l.clipped(n, r.Rect).Intersect(area); !r.Empty() {
				regions = append(regions, r)
			}
		}
		switch {
		case n.IsFrame():
			for _, r := range l.frameRegions(n, area) {
				add(r)
			}
			continue
		case drawsSecret(n):
			l.foundSecret = true
			for _, box := range l.secretBoxes(n, area) {
				add(region{Rect: box})
			}
		case l.otpSetup && mayBeQRCode(n):
			l.foundSecret = true
			box := l.box(n)
			if shown := l.clipped(n, box).Intersect(area); isSquareGraphic(n) && (shown.W < 0.7*box.W || shown.H < 0.3*box.H) {
				add(region{Rect: box}) // too little of it shows to tell, and slivers add up
			} else {
				add(region{Rect: box.Grow(margin), kind: qrCandidateRegion})
			}
		}
		if isPicture(n) {
			add(l.picture(n, area))
		}
		if l.pictures != redact.PicturesShow && isOverBackground(n) {
			add(region{Rect: l.box(n), kind: textRegion})
		}
	}
	return regions
}

func (l *layout) frameRegions(owner *page.Node, area page.Rect) []region {
	whole := l.box(owner)
	if owner.Frame == nil || !l.frozen[browser.Of(owner.Frame).Target] {
		l.foundSecret = true
		return []region{{Rect: whole}}
	}
	if whole.Intersect(area).Empty() {
		return nil
	}
	inner, upright := l.contentBox(owner)
	regions := l.regions(owner.Frame, page.Rect{W: owner.Frame.Viewport.W, H: owner.Frame.Viewport.H})
	content := plan{regions: regions, pictures: l.pictures}
	if l.threaded && content.needsPainting() {
		l.findInk(owner, nil)
	}
	switch {
	case upright:
	case len(content.regionsOf(secretRegion, qrCandidateRegion)) > 0:
		return []region{{Rect: whole}}
	case len(content.regionsOf(pictureRegion, backgroundRegion)) > 0:
		return []region{{Rect: whole, kind: pictureRegion, whole: whole}}
	}
	for i := range regions {
		r := &regions[i]
		r.Rect, r.whole = r.Shift(inner.X, inner.Y), r.whole.Shift(inner.X, inner.Y)
		if r.kind != textRegion {
			r.Rect = r.Grow(1)
		}
		r.Rect = r.Intersect(whole)
	}
	return regions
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
