package act

import (
	"context"
	"math"
	"slices"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/chrome/cdp"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/page/view"
)

// hitTest is a request for the node at a pixel of a target's document.
type hitTest struct {
	target *browser.Target
	pixel  proto.DOMGetNodeForLocation
	reply  *cdp.Reply
}

func pixelOf(p point) proto.DOMGetNodeForLocation {
	return proto.DOMGetNodeForLocation{X: int(math.Floor(p.x)), Y: int(math.Floor(p.y))}
}

func sendHitTest(t *browser.Target, p point) hitTest {
	return hitTest{t, pixelOf(p), t.Send(pixelOf(p))}
}

// nodeAt returns the node at a point of a target's document, or nil if it came after the last read.
func (r *Runner) nodeAt(ctx context.Context, t *browser.Target, p point) (*page.Node, error) {
	test := r.earlyHit
	if test.target != t || test.pixel != pixelOf(p) {
		test = sendHitTest(t, p)
	}
	found, err := test.reply.Wait(ctx)
	if cdp.Refused(err) {
		return nil, errOutside
	}
	if err != nil {
		return nil, err
	}
	return r.Page.Find(t.Document(found.Get("frameId").Str), int(found.Get("backendNodeId").Int())), nil
}

// hits checks that the pointer at a point of n's document would reach n.
func (r *Runner) hits(ctx context.Context, n *page.Node, p point) error {
	t := browser.Of(n.Doc).Target
	hit, err := r.nodeAt(ctx, t, p)
	if err != nil {
		return err
	}
	if hit == nil {
		return unusable("The element is covered by something that has only just appeared. Take a snapshot.")
	}
	for hit.Doc != n.Doc && hit.Doc.Owner != nil && browser.Of(hit.Doc.Owner.Doc).Target == t {
		hit = hit.Doc.Owner
	}
	if hit = hit.Element(); countsAs(hit, n) {
		return nil
	}
	if n.Within(hit) {
		return errNoPointer
	}
	// Name the whole banner or dialog, not the bit of it that was hit.
	cover := hit.Closest(func(a *page.Node) bool {
		return a.Parent == nil || n.Within(a.Parent) || a.Role() == "dialog" || a.Role() == "alertdialog"
	})
	if cover.Parent == nil {
		cover = hit
	}
	return unusable("The element is covered by %s. Close or answer that first.", view.Identify(cover))
}

// countsAs reports whether pointing at hit is pointing at n.
func countsAs(hit, n *page.Node) bool {
	if hit.Within(n) || slices.ContainsFunc(n.Labels(), hit.Within) {
		return true
	}
	// Component libraries draw a field's looks over the field itself.
	for widget, level := n.Parent, 0; n.IsField() && widget != nil && level < 3 && widget.Box.H <= n.Box.H+24; widget, level = widget.Parent, level+1 {
		if hit.Within(widget) && hit.Closest(func(a *page.Node) bool { return a.IsControl() && a.Within(widget) }) == nil {
			return true
		}
	}
	return false
}
