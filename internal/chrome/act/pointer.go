package act

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/chrome/cdp"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/page/view"
)

var isHoveredScript = script("is-hovered")

var buttonBits = map[string]int{"left": 1, "right": 2, "middle": 4}

func (r *Runner) mouse(ctx context.Context, kind proto.InputDispatchMouseEventType, p point, event proto.InputDispatchMouseEvent) error {
	_, err := r.sendMouse(kind, p, event).Wait(ctx)
	return err
}

func (r *Runner) sendMouse(kind proto.InputDispatchMouseEventType, p point, event proto.InputDispatchMouseEvent) *cdp.Reply {
	event.Type, event.X, event.Y, r.settled = kind, p.x, p.y, false
	return r.Tab.Main().Send(event)
}

// pointAt moves the pointer onto an element. The page gets a move with its next frame,
// or at once when a press follows, so one that a press is to follow is not awaited.
func (r *Runner) pointAt(ctx context.Context, n *page.Node, s Step, try int) (point, error) {
	if editor := n.CodeEditor(); editor != nil && !n.IsEditor() { // its input is out of sight
		n = editor.Root
	}
	p, err := r.locate(ctx, n, s, try, false)
	if err != nil {
		return p, err
	}
	moved, local := r.Tab.Main().Send(proto.InputDispatchMouseEvent{Type: "mouseMoved", X: p.x, Y: p.y}), browser.Of(n.Doc).Target.Parent == nil
	if local && s.Type != "hover" && !checksPointer(ctx) {
		return p, nil
	}
	if _, err := moved.Wait(ctx); err != nil || local {
		return p, err
	}
	// The browser routes the pointer to a cross-site frame by what it last drew, which may lag.
	arrived, err := callOn(ctx, n, isHoveredScript)
	if err == nil && !arrived.Bool() {
		err = unusable("The pointer does not reach the element's frame yet. Try again.")
	}
	return p, err
}

func (r *Runner) hover(ctx context.Context, s Step) error {
	return r.on(ctx, s, func(n *page.Node, try int) error {
		if !view.Shows(n) {
			return errHidden
		}
		_, err := r.pointAt(ctx, n, s, try)
		return err
	})
}

func (r *Runner) click(ctx context.Context, s Step) error {
	return r.on(ctx, s, func(n *page.Node, try int) error { return r.clickOn(ctx, n, s, try) })
}

func (r *Runner) clickOn(ctx context.Context, n *page.Node, s Step, try int) error {
	if n.Tag == "option" && n.Box.Empty() {
		return fault.New(fault.NotActionable, "An option of a drop-down is chosen with browser_select on the drop-down.")
	}
	// A styled checkbox keeps its input out of sight, and is operated by its label.
	if labels := prefer(slices.Clone(n.Labels()), view.Shows); len(labels) > 0 && n.Checked() != "" && (!n.Visible() || n.Box.W < 3 || n.Box.X < 0 || try%2 == 1) {
		n = labels[0]
	}
	if err := usable(n); err != nil {
		return err
	}
	if !s.hasOffset() && try == 0 {
		n = view.ClickPart(n)
	}
	modifiers, err := modifierBits(s.Modifiers)
	if err != nil {
		return err
	}
	button := cmp.Or(s.Button, "left")
	if button == "middle" && mayPaste(n) {
		return fault.New(fault.Blocked, "A middle click on a field would paste the system's selection. Use a left click.")
	}
	if button == "middle" {
		defer func() { _ = r.refusePasting(ctx, false) }() // for a person at the window
		if err := r.refusePasting(ctx, true); err != nil {
			return err
		}
	}
	p, err := r.pointAt(ctx, n, s, try)
	if how := "click"; err == nil {
		if s.Count > 1 {
			how = "click " + strconv.Itoa(s.Count) + " times on"
		}
		err = r.requireForPointer(ctx, how, n)
	}
	for count := 1; count <= max(1, s.Count) && err == nil; count++ {
		event := proto.InputDispatchMouseEvent{Button: proto.InputMouseButton(button), ClickCount: count, Modifiers: modifiers, Buttons: new(buttonBits[button])}
		pressed := r.sendMouse("mousePressed", p, event)
		event.Buttons = new(0)
		released := r.sendMouse("mouseReleased", p, event)
		if _, err = pressed.Wait(ctx); err == nil {
			_, err = released.Wait(ctx)
		}
	}
	if err == nil && (s.Count > 1 || modifiers&shift != 0 || button == "right" || editsSecret(n)) {
		r.deselectSecrets(ctx)
	}
	return err
}

// mayPaste reports whether a middle click could land in a field, or move the focus to one.
func mayPaste(n *page.Node) bool {
	for inner := range n.Subtree() {
		if controlOf(inner).IsField() || inner.TakesText() || inner.IsFrame() {
			return true
		}
	}
	return n.Closest(func(a *page.Node) bool { return a.IsEditor() || a.Tag == "label" }) != nil || (n.MayBeEdited() && !n.IsControl() && !n.IsClickable())
}

func (r *Runner) check(ctx context.Context, s Step) error {
	return r.on(ctx, s, func(n *page.Node, try int) error {
		box := checkbox(n)
		switch {
		case box == nil:
			return wrongKind(n, "a checkbox, radio button or switch")
		case box.Checked() == strconv.FormatBool(s.Type == "check"):
			return nil
		case box.Role() == "radio" && s.Type == "uncheck":
			return fault.New(fault.NotActionable, "A radio button is unchecked by checking another of its group.")
		}
		return r.clickOn(ctx, box, Step{}, try)
	})
}

func checkbox(n *page.Node) *page.Node {
	if n = controlOf(n); n.Checked() != "" {
		return n
	}
	return only(n, func(inner *page.Node) bool { return inner.Checked() != "" })
}

func (r *Runner) confirmChecked(ctx context.Context, s Step) error {
	return r.retry(ctx, time.Second, func(int) error {
		n, _ := r.find(ctx, s) // one that went away on being checked is no failure
		if n != nil && checkbox(n) != nil && checkbox(n).Checked() != strconv.FormatBool(s.Type == "check") {
			return unusable("The element was clicked, but the page kept its state.")
		}
		return nil
	})
}
