package act

import (
	"context"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/page/view"
	"github.com/seawall/seawall/internal/redact"
)

var errDragsSecret = fault.New(fault.Blocked, "That element holds a secret, which cannot be dragged.")

func (r *Runner) drag(ctx context.Context, s Step) error {
	if s.To == "" {
		return invalid("A drag step needs to: the ref, selector or label of where to drop.")
	}
	return r.on(ctx, s, func(n *page.Node, try int) error {
		goal, err := r.dropTarget(ctx, s.To)
		if err != nil {
			return err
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
		if err != nil {
			return err
		}
		defer r.deselectSecrets(ctx)
		return r.carry(ctx, from, goal)
	})
}

func (r *Runner) dropTarget(ctx context.Context, to string) (*page.Node, error) {
	aim := Step{Type: "drag"}
	switch {
	case strings.HasPrefix(to, "@ref_"):
		aim.Ref = to
	case len(r.labelled(Step{Label: to})) > 0:
		aim.Label = to
	default:
		aim.Selector = to
	}
	n, err := r.find(ctx, aim)
	if err == nil && !view.Shows(n) {
		err = unusable("The place to drop on is hidden.")
	}
	if err == nil && editsSecret(n) {
		err = errEditsSecret
	}
	return n, err
}

// carry drags from a point to an element. Whether the page follows the pointer
// or starts an HTML5 drag shows only on the way.
func (r *Runner) carry(ctx context.Context, from point, goal *page.Node) error {
	const moves = 6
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
	end, err := r.aim(ctx, goal, Step{}, 0, true)
	if err != nil {
		return fault.From(err) // the button is down, so there is no trying again
	}
	to = end
	for i := 1.0; i <= moves && r.Tab.Dragged() == nil; i++ {
		if err := move(point{from.x + (to.x-from.x)*i/moves, from.y + (to.y-from.y)*i/moves}); err != nil {
			return err
		}
	}
	if data := r.Tab.Dragged(); data != nil {
		return r.drop(ctx, data, to)
	}
	return nil
}

func (r *Runner) drop(ctx context.Context, data *proto.InputDragData, at point) error {
	pass := r.Tab.Session().Engine().Pass(redact.Options{})
	if slices.ContainsFunc(data.Items, func(item *proto.InputDragDataItem) bool { return pass.Text(item.Data) != item.Data }) {
		r.Tab.Main().Send(proto.InputDispatchDragEvent{Type: "dragCancel", X: at.x, Y: at.y, Data: data})
		return errDragsSecret
	}
	for _, kind := range []proto.InputDispatchDragEventType{"dragEnter", "dragOver", "drop"} {
		if err := r.Tab.Main().Do(ctx, proto.InputDispatchDragEvent{Type: kind, X: at.x, Y: at.y, Data: data}); err != nil {
			return err
		}
		r.acted.NextFrame(ctx)
	}
	return nil
}
