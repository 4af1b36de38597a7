package act

import (
	"context"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/page/view"
)

// scrollBy scrolls the nearest box, in or around this, that can move that way.
// A virtual list hides its overflow, and draws a scrollbar of its own.
const scrollBy = `function (left, top) {
	const moves = (e) => e instanceof Element && ((top && e.scrollHeight > e.clientHeight + 1) || (left && e.scrollWidth > e.clientWidth + 1)) &&
		(e === document.scrollingElement || /auto|scroll/.test(getComputedStyle(e).overflow) ||
			(getComputedStyle(e).overflowY === "hidden" && e.clientHeight >= 100 && e.scrollHeight > 2 * e.clientHeight));
	const largest = (e) => [...e.querySelectorAll("*")].filter(moves).sort((a, b) => b.clientHeight * b.clientWidth - a.clientHeight * a.clientWidth)[0];
	let box = this === document ? document.scrollingElement : this;
	if (!moves(box)) box = largest(box) ?? box;
	while (box && !moves(box)) box = box.assignedSlot ?? box.parentNode ?? box.host;
	(box ?? window).scrollBy({left, top, behavior: "instant"});
}`

func (r *Runner) scroll(ctx context.Context, s Step) error {
	by := func(n *page.Node) error {
		if n.Frame != nil {
			n = n.Frame.Root
		}
		_, err := browser.Of(n.Doc).CallOn(ctx, n.ID(), scrollBy, browser.Value(s.DX), browser.Value(s.DY))
		return err
	}
	if !s.aimed() {
		if s.DX == 0 && s.DY == 0 {
			s.DY = 0.9 * r.Page.Root.Viewport.H
		}
		return by(r.Page.Root.Root)
	}
	return r.on(ctx, s, func(n *page.Node, _ int) error {
		if !view.Shows(n) {
			return errHidden
		}
		if s.DX != 0 || s.DY != 0 {
			return by(n)
		}
		_, err := browser.Of(n.Doc).CallOn(ctx, n.ID(), `function () { this.scrollIntoView({block: "center", inline: "nearest", behavior: "instant"}) }`)
		return err
	})
}
