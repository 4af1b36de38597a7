package shot

import (
	"context"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/chrome/read"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/page/view"
)

var errHidden = fault.New(fault.NotActionable, "The element is hidden or has no size, so there is nothing to show.")

// rememberScroll notes how far everything around this is scrolled.
const rememberScroll = `function () {
	const places = [];
	for (let e = this; e; e = e.assignedSlot ?? e.parentNode ?? e.host) if (e instanceof Element) places.push([e, e.scrollLeft, e.scrollTop]);
	globalThis.restoreScroll = () => { for (const [e, left, top] of places.splice(0)) e.scrollTo({left, top, behavior: "instant"}) };
}`

// reveal scrolls an element into view, and returns how to undo that.
func reveal(ctx context.Context, tab *browser.Tab, ref string) (restore func(), err error) {
	p, err := read.Page(ctx, tab)
	if err != nil {
		return nil, err
	}
	n, err := p.ByRef(ref)
	if err != nil {
		return nil, err
	}
	if !view.Shows(n) {
		return nil, errHidden
	}
	var docs []*browser.Document
	for around := n; around != nil; around = around.Doc.Owner {
		if _, err := browser.Of(around.Doc).CallOn(ctx, around.ID(), rememberScroll); err != nil {
			return nil, err
		}
		docs = append(docs, browser.Of(around.Doc))
	}
	browser.Of(n.Doc).Target.Send(proto.DOMScrollIntoViewIfNeeded{BackendNodeID: proto.DOMBackendNodeID(n.ID())})
	for _, d := range docs {
		d.NextFrame(ctx)
	}
	return func() {
		for _, d := range docs {
			_, _ = d.Call(ctx, `() => restoreScroll()`) // the document may be gone
		}
	}, nil
}
