package act

import (
	"context"
	"math"
	"time"

	"github.com/go-rod/rod/lib/proto"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/chrome/cdp"
	"github.com/seawall/seawall/internal/page"
)

type point struct{ x, y float64 }

// quad is a box as drawn: its corners clockwise from its own top left, in a target's viewport.
type quad [4]point

func quadOf(numbers gjson.Result) (q quad) {
	for i, all := 0, numbers.Array(); i < len(q) && 2*i+1 < len(all); i++ {
		q[i] = point{all[2*i].Num, all[2*i+1].Num}
	}
	return q
}

// at returns the point at a fraction of the box's width and height.
func (q quad) at(across, down float64) point {
	return point{
		q[0].x + across*(q[1].x-q[0].x) + down*(q[3].x-q[0].x),
		q[0].y + across*(q[1].y-q[0].y) + down*(q[3].y-q[0].y),
	}
}

func (q quad) bounds() page.Rect {
	x, y := min(q[0].x, q[1].x, q[2].x, q[3].x), min(q[0].y, q[1].y, q[2].y, q[3].y)
	return page.Rect{X: x, Y: y, W: max(q[0].x, q[1].x, q[2].x, q[3].x) - x, H: max(q[0].y, q[1].y, q[2].y, q[3].y) - y}
}

// viewport returns a target's viewport in its document's coordinates.
func viewport(ctx context.Context, t *browser.Target) (page.Rect, error) {
	metrics, err := t.Call(ctx, proto.PageGetLayoutMetrics{})
	v := metrics.Get("cssLayoutViewport")
	return page.Rect{X: v.Get("pageX").Num, Y: v.Get("pageY").Num, W: v.Get("clientWidth").Num, H: v.Get("clientHeight").Num}, err
}

var (
	isMovingScript  = script("is-moving")
	frameSizeScript = script("frame-size")

	errOutside   = unusable("The element lies outside the viewport, and cannot be scrolled into it. It may appear on hover over another element.")
	errNoPointer = unusable("The element does not take the pointer: it is clipped, or has pointer-events: none.")
)

// Where in a box to try, since a part of it may be covered.
var spots = []point{{.5, .5}, {.15, .5}, {.85, .5}, {.5, .15}, {.5, .85}}

// locate scrolls to an element and returns a point of the tab at which the pointer reaches it.
// With allowCovered, a covered point will do.
func (r *Runner) locate(ctx context.Context, n *page.Node, s Step, try int, allowCovered bool) (point, error) {
	t, box := browser.Of(n.Doc).Target, drawnPart(n)
	into := proto.DOMScrollIntoViewIfNeeded{BackendNodeID: proto.DOMBackendNodeID(box.ID())}
	if s.hasOffset() {
		at, err := offset(page.Rect{W: box.Box.W, H: box.Box.H}, s)
		if err != nil {
			return point{}, err
		}
		into.Rect = &proto.DOMRect{X: at.x * n.Doc.Zoom, Y: at.y * n.Doc.Zoom, Width: 1, Height: 1} // in the screen's pixels
	}
	t.Send(into)
	if try > 0 && !s.hasOffset() { // it may be under a bar that stays in place
		block := []string{"start", "center", "end"}[try%3]
		if _, err := callOn(ctx, box, scrollIntoViewScript, browser.Value(block), browser.Value("center")); err != nil {
			return point{}, err
		}
	}
	if t.Parent != nil { // the outer page scrolls in a process of its own
		browser.Of(n.Doc).NextFrame(ctx)
		browser.Of(r.Page.Root).NextFrame(ctx)
	}
	return r.locateInView(ctx, n, s, allowCovered)
}

// locateInView is locate without the scrolling.
func (r *Runner) locateInView(ctx context.Context, n *page.Node, s Step, allowCovered bool) (point, error) {
	// Most elements stand where the last read saw them, so the hit test of their middle goes out with the measuring.
	drawn := drawnPart(n)
	r.earlyHit = sendHitTest(browser.Of(n.Doc).Target, point{drawn.Box.X + drawn.Box.W/2, drawn.Box.Y + drawn.Box.H/2})
	defer func() { r.earlyHit = hitTest{} }()
	boxes, window, err := steady(ctx, drawn, func() { r.earlyHit = hitTest{} })
	if err != nil {
		return point{}, err
	}
	failure := errHidden
	for _, whole := range boxes {
		seen := whole.Intersect(page.Rect{W: window.W, H: window.H})
		if seen.Empty() {
			if !whole.Empty() {
				failure = errOutside
			}
			continue
		}
		var points []point
		for _, spot := range spots {
			points = append(points, point{seen.X + spot.x*seen.W, seen.Y + spot.y*seen.H})
		}
		if s.hasOffset() {
			if points[0], err = offset(whole, s); err != nil {
				return point{}, err
			}
			points = points[:1]
		}
		for i, p := range points {
			p, err := r.reach(ctx, n, p, window, allowCovered)
			if err == nil {
				return p, nil
			}
			if i == 0 {
				failure = err
			}
		}
	}
	if len(boxes) == 0 {
		return point{}, failure
	}
	return point{}, missed{failure}
}

// drawnPart is the element itself or, if it has no box of its own, the first one in it that has.
func drawnPart(n *page.Node) *page.Node {
	for inner := range n.Subtree() {
		if inner.IsElement() && inner.Visible() && !inner.Box.Empty() {
			return inner
		}
	}
	return n
}

// measure returns an element's boxes within its target's viewport, and that viewport.
func measure(ctx context.Context, n *page.Node) (boxes []page.Rect, window page.Rect, err error) {
	t := browser.Of(n.Doc).Target
	asked := t.Send(proto.DOMGetContentQuads{BackendNodeID: proto.DOMBackendNodeID(n.ID())})
	if window, err = viewport(ctx, t); err != nil {
		return nil, window, err
	}
	quads, err := asked.Wait(ctx)
	if err != nil && !cdp.Refused(err) {
		return nil, window, err
	}
	for _, numbers := range quads.Get("quads").Array() {
		boxes = append(boxes, quadOf(numbers).bounds())
	}
	return boxes, window, nil
}

// steady measures an element once it stands still, or after a second of its moving.
// One that is where the last read saw it is measured only once. onMove runs before each further time.
func steady(ctx context.Context, n *page.Node, onMove func()) ([]page.Rect, page.Rect, error) {
	last := n.Box
	for deadline := time.Now().Add(time.Second); ; onMove() {
		animations := browser.Of(n.Doc).Start(ctx, `function () { return document.getAnimations().length }`)
		boxes, window, err := measure(ctx, n)
		var now page.Rect
		for _, box := range boxes {
			now = now.Union(box.Shift(window.X, window.Y))
		}
		moved := max(math.Abs(now.X-last.X), math.Abs(now.Y-last.Y), math.Abs(now.W-last.W), math.Abs(now.H-last.H))
		if err != nil || (moved <= 1 && !startsMoving(ctx, n, animations)) || time.Now().After(deadline) {
			return boxes, window, err
		}
		last = now
		browser.Of(n.Doc).NextFrame(ctx)
	}
}

// startsMoving reports whether a short animation is moving the element. Measuring misses one on its first frame.
// animations counts those of its document, outside shadow trees.
func startsMoving(ctx context.Context, n *page.Node, animations browser.Pending) bool {
	if count, err := animations.Wait(ctx); err == nil && count.Int() == 0 && !n.Doc.HasShadowTrees() {
		return false
	}
	moving, _ := callOn(ctx, n, isMovingScript) // one that is gone fails the measuring
	return moving.Bool()
}

func (s Step) hasOffset() bool { return s.OffsetX != nil || s.OffsetY != nil }

func offset(box page.Rect, s Step) (point, error) {
	x, y := box.W/2, box.H/2
	if s.OffsetX != nil {
		x = *s.OffsetX
	}
	if s.OffsetY != nil {
		y = *s.OffsetY
	}
	if x > box.W || y > box.H {
		return point{}, invalid("The offset lies outside the element, which is %.0f by %.0f pixels.", box.W, box.H)
	}
	return point{box.X + x, box.Y + y}, nil
}

// reach checks that a point of n's target hits n, through every cross-site frame
// around it, and returns it in the tab's coordinates.
func (r *Runner) reach(ctx context.Context, n *page.Node, p point, window page.Rect, allowCovered bool) (point, error) {
	for {
		t := browser.Of(n.Doc).Target
		if !allowCovered {
			if err := r.hits(ctx, n, point{p.x + window.X, p.y + window.Y}); err != nil {
				return p, err
			}
		}
		if t.Parent == nil {
			return p, nil
		}
		for browser.Of(n.Doc).Target == t {
			n = n.Doc.Owner
		}
		model, err := t.Parent.Call(ctx, proto.DOMGetBoxModel{BackendNodeID: proto.DOMBackendNodeID(n.ID())})
		if cdp.Refused(err) {
			return p, errHidden
		}
		if err != nil {
			return p, err
		}
		size, err := browser.Of(n.Frame).Call(ctx, frameSizeScript)
		if err != nil {
			return p, err
		}
		p = quadOf(model.Get("model.content")).at(p.x/max(1, size.Get("0").Num), p.y/max(1, size.Get("1").Num))
		if window, err = viewport(ctx, t.Parent); err != nil {
			return p, err
		}
	}
}
