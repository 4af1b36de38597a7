package tools

import (
	"cmp"
	"context"

	"github.com/seawall/seawall/a11y"
	"github.com/seawall/seawall/internal/jsonsize"
	"github.com/seawall/seawall/internal/server/dispatch"
)

var a11yWave = map[string]dispatch.Handler{
	"browser_accessibility_snapshot": dispatch.Typed(needsBrowser, snapshot),
	"page_query_selector":            dispatch.Typed(needsBrowser, querySelector),
	"browser_click":                  oneStep(a11y.StepClick),
	"browser_type":                   oneStep(a11y.StepFill),
	"browser_select":                 oneStep(a11y.StepSelect),
}

// readPage reads the page that the call is about.
func readPage(ctx context.Context, e *env, ref a11y.Ref) (*a11y.Document, error) {
	tab, err := e.Tab(ctx, ref)
	if err != nil {
		return nil, err
	}
	return a11y.Read(ctx, tab)
}

type snapshotView struct {
	a11y.Scope
	Format string `json:"format,omitempty"`
	// Only a cursor sets these two. They are the Ref and Offset of an a11y.Position.
	NextRef    a11y.Ref `json:"n,omitempty"`
	NextOffset int      `json:"s,omitempty"`
}

type snapshotArgs struct {
	snapshotView
	paged
}

type snapshotResult struct {
	heading
	Tree any `json:"tree"` // []a11y.Item, or their lines as a string
	more
}

func snapshot(ctx context.Context, e *env, args snapshotArgs) (reply, error) {
	from, err := resume(args.Cursor, &args.snapshotView)
	if err != nil {
		return reply{}, err
	}
	d, err := readPage(ctx, e, args.Ref)
	if err != nil {
		return reply{}, err
	}
	maxBytes := cmp.Or(args.MaxBytes, defaultBytes)
	return bounded(maxBytes, func(budget int) (*snapshotResult, error) {
		return renderSnapshot(d, args.snapshotView, from, maxBytes, budget)
	})
}

// renderSnapshot starts at a cursor's position, which counts from 1, or at the top for 0.
func renderSnapshot(d *a11y.Document, v snapshotView, from, maxBytes, budget int) (result *snapshotResult, err error) {
	start := a11y.Position{Index: max(0, from-1), Ref: v.NextRef, Offset: v.NextOffset}
	v.NextRef, v.NextOffset = "@ref_a12345678", 1234 // as long as they get
	result = &snapshotResult{heading: headingOf(d, maxBytes), more: longestMore(v)}
	budget -= jsonsize.Of(result)
	var next *a11y.Position
	if v.Format == "text" {
		result.Tree, next, err = d.Lines(v.Scope, start, budget)
	} else {
		result.Tree, next, err = d.Tree(v.Scope, start, budget)
	}
	result.more = more{}
	if next != nil {
		v.NextRef, v.NextOffset = next.Ref, next.Offset
		result.more = continued(next.Index+1, v)
	}
	return result, err
}

type queryArgs struct {
	Selector   string   `json:"selector"`
	Limit      int      `json:"limit"`
	Attributes []string `json:"attributes"`
}

type queryResult struct {
	Refs  []a11y.Element `json:"refs"`
	Total int            `json:"total"`
}

func querySelector(ctx context.Context, e *env, args queryArgs) (reply, error) {
	d, err := readPage(ctx, e, "")
	if err != nil {
		return reply{}, err
	}
	found, total, err := d.Query(ctx, args.Selector, a11y.QueryOptions{Limit: args.Limit, Attributes: args.Attributes})
	if err != nil {
		return reply{}, err
	}
	return bounded(defaultBytes, func(budget int) (queryResult, error) {
		return queryResult{fitting(found, budget-jsonsize.Of(queryResult{Total: total})), total}, nil
	})
}
