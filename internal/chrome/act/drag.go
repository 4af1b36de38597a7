package act

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/page/view"
	"github.com/seawall/seawall/internal/redact"
)

var watchDropScript = script("watch-drop")

var errDragsSecret = fault.New(fault.Blocked, "That element holds a secret, which cannot be dragged. To carry it to another field, use browser_keep_secret.")

func (r *Runner) drag(ctx context.Context, s Step) error {
	if s.To == "" && s.dropOn == nil && s.DX == 0 && s.DY == 0 {
		return invalid("A drag step needs to, the ref, selector or label of where to drop, or dx and dy, or both.")
	}
	return r.on(ctx, s, func(n *page.Node, try int) (err error) {
		var goal *page.Node
		if s.To != "" || s.dropOn != nil {
			if goal, err = r.dropTarget(ctx, s); err != nil {
				return err
			}
			r.subject.dropOn = goal
		}
		carried := n.Closest(func(a *page.Node) bool { return (a.Tag == "a" || a.Tag == "img") && a.HoldsRedaction() })
		if carried != nil || drawsSecret(n, false) || n.Sensitive() || n.IsFrame() {
			return errDragsSecret
		}
		if err := usable(n); err != nil {
			return err
		}
		r.deselectAll(ctx) // a selection under the pointer would be dragged instead
		from, err := r.pointAt(ctx, n, s, try)
		if err == nil { // a short drag is a click
			err = cmp.Or(r.requireForPointer(ctx, "drag", n), r.requireAction(ctx, "drop something on", goal))
		}
		if err != nil {
			return err
		}
		defer r.deselectSecrets(ctx)
		return r.carry(ctx, from, goal, point{s.DX, s.DY})
	})
}

func (r *Runner) dropTarget(ctx context.Context, s Step) (*page.Node, error) {
	target := Step{Type: "drag", target: s.dropOn}
	switch to := s.To; {
	case s.dropOn != nil:
	case strings.HasPrefix(to, "@ref_"):
		target.Ref = to
	case len(r.labelled(Step{Label: to})) > 0:
		target.Label = to
	default:
		target.Selector = to
	}
	n, err := r.find(ctx, target)
	if err == nil && !view.Shows(n) {
		err = unusable("The place to drop on is hidden.")
	}
	if err == nil && editsSecret(n) {
		err = errEditsSecret
	}
	return n, err
}

// dropPoint returns the point at an offset from the centre of goal, or from the drag's start if goal is nil.
func (r *Runner) dropPoint(ctx context.Context, from point, goal *page.Node, by point) (at point, err error) {
	if by == (point{}) {
		return r.locate(ctx, goal, Step{}, 0, true)
	}
	if at = from; goal != nil {
		// The nearest point within the element is scrolled into view, and the rest of the way is added to it.
		box := drawnPart(goal).Box
		x, y := box.W/2+by.x, box.H/2+by.y
		inside := point{max(0, min(x, box.W-1)), max(0, min(y, box.H-1))}
		if at, err = r.locate(ctx, goal, Step{OffsetX: &inside.x, OffsetY: &inside.y}, 0, true); err != nil {
			return at, err
		}
		by = point{x - inside.x, y - inside.y}
	}
	at = point{at.x + by.x, at.y + by.y}
	window, err := viewport(ctx, r.Tab.Main())
	if err != nil {
		return at, err
	}
	if at.x < 0 || at.y < 0 || at.x >= window.W || at.y >= window.H {
		return at, invalid("The offset leads outside the viewport, which is %.0f by %.0f pixels. Drag a shorter way, or scroll first.", window.W, window.H)
	}
	if under, err := r.nodeAt(ctx, r.Tab.Main(), point{at.x + window.X, at.y + window.Y}); err != nil || under != nil && under.Tag != "html" && under.Tag != "body" && editsSecret(under.Element()) {
		return at, cmp.Or(err, errEditsSecret)
	}
	return at, nil
}

// carry drags from a point to dropPoint. Whether the page follows the pointer
// or starts an HTML5 drag shows only on the way.
func (r *Runner) carry(ctx context.Context, from point, goal *page.Node, by point) error {
	const moves = 6
	if goal == nil { // nothing scrolls on the way, so a bad offset is refused before the button goes down
		if _, err := r.dropPoint(ctx, from, nil, by); err != nil {
			return err
		}
	}
	main := r.Tab.Main()
	main.Send(proto.InputSetInterceptDrags{Enabled: true})
	defer main.Send(proto.InputSetInterceptDrags{})
	held := proto.InputDispatchMouseEvent{Button: "left", Buttons: new(1), ClickCount: 1}
	if err := r.mouse(ctx, "mousePressed", from, held); err != nil {
		return err
	}
	to := from
	defer func() {
		main.Send(proto.InputDispatchMouseEvent{Type: "mouseReleased", X: to.x, Y: to.y, Button: "left", Buttons: new(0), ClickCount: 1})
		r.acted.NextFrame(ctx)
	}()
	move := func(p point) error {
		defer r.acted.NextFrame(ctx)
		return r.mouse(ctx, "mouseMoved", p, held)
	}
	if err := move(point{from.x + 6, from.y + 6}); err != nil { // past the threshold at which a drag starts
		return err
	}
	end, err := r.dropPoint(ctx, from, goal, by)
	if err != nil {
		_ = move(from)         // so that the element is let go where it was
		return fault.From(err) // the button is down, so there is no trying again
	}
	to = end
	for i := 1.0; i <= moves && r.Tab.Dragged() == nil; i++ {
		if err := move(point{from.x + (to.x-from.x)*i/moves, from.y + (to.y-from.y)*i/moves}); err != nil {
			return err
		}
	}
	if data := r.Tab.Dragged(); data != nil {
		return r.drop(ctx, data, to, goal)
	}
	return nil
}

func (r *Runner) drop(ctx context.Context, data *proto.InputDragData, at point, goal *page.Node) error {
	pass := r.Tab.Session().Engine().Pass(redact.Options{})
	if slices.ContainsFunc(data.Items, func(item *proto.InputDragDataItem) bool { return pass.Text(item.Data) != item.Data }) {
		r.Tab.Main().Send(proto.InputDispatchDragEvent{Type: "dragCancel", X: at.x, Y: at.y, Data: data})
		return errDragsSecret
	}
	watched := goal != nil && goal.Frame == nil // otherwise the document under the pointer is not known
	if watched {
		if _, err := browser.Of(goal.Doc).Call(ctx, watchDropScript, browser.Value(true)); err != nil {
			return fault.From(err)
		}
	}
	for _, kind := range []proto.InputDispatchDragEventType{"dragEnter", "dragOver", "drop"} {
		if err := r.Tab.Main().Do(ctx, proto.InputDispatchDragEvent{Type: kind, X: at.x, Y: at.y, Data: data}); err != nil {
			return err
		}
		r.acted.NextFrame(ctx)
	}
	if !watched {
		return nil
	}
	if taken, err := browser.Of(goal.Doc).Call(ctx, watchDropScript, browser.Value(false)); err == nil && !taken.Bool() { // a drop may navigate
		return fault.New(fault.NotApplied, "The page does not accept a drop there. Choose another place to drop on.")
	}
	return nil
}
