package protocol

import (
	"cmp"
	"context"

	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/page/view"
)

type snapshotView struct {
	view.Scope
	Format string `json:"format,omitempty"`
	// Set only by a cursor, whose own position counts from 1.
	view.Position
}

type snapshotArgs struct {
	snapshotView
	paged
}

type snapshotResult struct {
	heading
	Tree any `json:"tree"` // nodes, or their lines
	more
}

func snapshot(ctx context.Context, c *call, args snapshotArgs) (*snapshotResult, error) {
	from, err := resume(args.Cursor, &args.snapshotView)
	if err != nil {
		return nil, err
	}
	p, err := c.read(ctx, args.Ref)
	if err != nil {
		return nil, err
	}
	return c.snapshotOf(p, args.snapshotView, from, cmp.Or(args.MaxBytes, defaultBytes), 0)
}

// snapshotOf leaves room for other members of the result.
func (c *call) snapshotOf(p *page.Page, v snapshotView, from, maxBytes, others int) (*snapshotResult, error) {
	root, err := view.Root(p, v.Ref)
	if err != nil {
		return nil, err
	}
	items := view.List(root, v.Scope)
	v.Index = max(0, from-1)
	start, err := v.Locate(p, items)
	if err != nil {
		return nil, err
	}
	v.Position = view.Position{Item: "@ref_a12345678", Skip: 1234} // as long as one gets
	result := &snapshotResult{heading: headingOf(p, maxBytes), more: longest(v)}
	budget := c.budget(maxBytes, result) - others
	if v.Format == "text" {
		result.Tree, v.Position = view.Lines(items, start, budget)
	} else {
		result.Tree, v.Position = view.Tree(items, start, budget)
	}
	result.more = continued(v.Index+1, len(items)+1, v)
	return result, nil
}
