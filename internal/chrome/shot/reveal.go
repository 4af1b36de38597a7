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
		if _, err := browser.Of(around.Doc).CallOn(ctx, around.ID(), saveScrollScript); err != nil {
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
			_, _ = d.Call(ctx, restoreScrollScript) // the document may be gone
		}
	}, nil
}
