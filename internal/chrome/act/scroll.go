package act

import (
	"context"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/page/view"
)

var (
	scrollByScript       = script("scroll-by")
	scrollIntoViewScript = script("scroll-into-view")
	watchWheelScript     = script("watch-wheel")
)

func (r *Runner) scroll(ctx context.Context, s Step) error {
	if !s.hasTarget() {
		if s.DX == 0 && s.DY == 0 {
			s.DY = 0.9 * r.Page.Root.Viewport.H
		}
		return r.scrollBy(ctx, r.Page.Root.Root, s)
	}
	return r.on(ctx, s, func(n *page.Node, _ int) error {
		if !view.Shows(n) {
			return errHidden
		}
		if editor := n.CodeEditor(); editor != nil {
			n = editor.Root
		}
		if s.DX != 0 || s.DY != 0 {
			return r.scrollBy(ctx, n, s)
		}
		_, err := callOn(ctx, n, scrollIntoViewScript, browser.Value("center"), browser.Value("nearest"))
		return err
	})
}

// scrollBy moves an element's own scroller. An element without one, such as a map or a canvas,
// gets a wheel event, and if the page ignores that, the scroller around it moves.
func (r *Runner) scrollBy(ctx context.Context, n *page.Node, s Step) error {
	inner := n
	if n.Frame != nil {
		inner = n.Frame.Root
	}
	move := func(onlyOwn bool) (string, error) {
		outcome, err := callOn(ctx, inner, scrollByScript, browser.Value(s.DX), browser.Value(s.DY), browser.Value(onlyOwn))
		return outcome.Str, err
	}
	outcome, err := move(true)
	if err == nil && outcome == "none" {
		var taken bool
		if taken, err = r.wheel(ctx, n, inner.Doc, s); taken || err != nil {
			return err
		}
		outcome, err = move(false)
	}
	switch outcome {
	case "at-end":
		r.Note = "Nothing moved: it is at its end already."
	case "none":
		r.Note = "Nothing there can scroll that way. It got a wheel event, and did not claim it."
	}
	return err
}

// wheel turns the wheel over an element, and reports whether the page in doc took the event for itself.
func (r *Runner) wheel(ctx context.Context, n *page.Node, doc *page.Doc, s Step) (bool, error) {
	const leastMap = 100 // pixels of height
	var at point
	var err error
	switch {
	case !n.IsElement():
		at = point{n.Doc.Viewport.W / 2, n.Doc.Viewport.H / 2}
	case n.Tag == "canvas" || n.Box.H >= leastMap && n.Box.H <= n.Doc.Viewport.H:
		at, err = r.locate(ctx, n, s, 0, false)
	default: // scrolling to a row or a paragraph would undo the steps before
		at, err = r.locateInView(ctx, n, s, false)
	}
	if fault.Is(err, fault.NotActionable) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	unit, err := r.wheelUnit(ctx)
	if err != nil {
		return false, err
	}
	if _, err := browser.Of(doc).Call(ctx, watchWheelScript, browser.Value(true)); err != nil {
		return false, err
	}
	modifiers, _ := modifierBits(s.Modifiers) // the schema lists the names
	r.Tab.Main().Send(proto.InputDispatchMouseEvent{Type: "mouseMoved", X: at.x, Y: at.y})
	if err := r.mouse(ctx, "mouseWheel", at, proto.InputDispatchMouseEvent{DeltaX: s.DX * unit, DeltaY: s.DY * unit, Modifiers: modifiers}); err != nil {
		return false, err
	}
	taken, err := browser.Of(doc).Call(ctx, watchWheelScript, browser.Value(false))
	return taken.Bool(), err
}

// wheelUnit returns the turn of the wheel that the page sees as one CSS pixel. The browser
// multiplies a turn by the screen's density, and divides it by the density that the page is told of.
func (r *Runner) wheelUnit(ctx context.Context) (float64, error) {
	zoom, err := r.Tab.Zoom(ctx)
	if err != nil || zoom == (browser.Zoom{Screen: 1, Window: 1}) {
		return 1, err
	}
	told, err := browser.Of(r.Page.Root).Call(ctx, `function () { return devicePixelRatio }`)
	return told.Num * zoom.Window / zoom.Screen, err
}
