package act

import (
	"context"
	"errors"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seawall/seawall/internal/page"
)

// mayAppearOnHover reports whether a failure to use an element is one that hovering over its row or menu may end.
func mayAppearOnHover(err error) bool {
	return errors.Is(err, errHidden) || errors.Is(err, errOutside) || errors.Is(err, errNoPointer)
}

// hoverAround points at the nearest box around an element that a person could point at. Row actions
// and menus appear that way. If there is no such box, the step fails for its own reason.
func (r *Runner) hoverAround(ctx context.Context, n *page.Node) {
	const most = 4
	tried := 0
	for box := n.Parent; box.IsElement() && box.Tag != "body" && tried < most; box = box.Parent {
		if !box.Visible() || box.Box.W < 3 || box.Box.H < 3 || box.Box.X+box.Box.W <= 0 || box.Box.Y+box.Box.H <= 0 {
			continue
		}
		if box.Box.H > box.Doc.Viewport.H {
			return
		}
		if at, err := r.locate(ctx, box, Step{}, 0, false); err == nil {
			_ = r.mouse(ctx, "mouseMoved", at, proto.InputDispatchMouseEvent{}) // the next try meets the same failure
			return
		}
		tried++
	}
}
