package act

import (
	"context"
	"slices"
	"time"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/page/signs"
)

// Taken is a step that has worked, for whoever records a flow.
type Taken struct {
	// Step is as it was given: with handles, and not their values.
	Step Step
	// Target and DropOn describe its elements, where it had them.
	Target, DropOn *signs.Description
	// Element is the target on the page Before, or nil.
	Element *page.Node
	Tab     *browser.Tab
	// Before is the page that it acted on, and After what became of that.
	Before, After *page.Page
	// Download, Dialog and Popup say what it set off.
	Download, Dialog, Popup bool
}

type recorderKey struct{}

// WithRecorder has every step that works under the context passed to record.
func WithRecorder(ctx context.Context, record func(Taken)) context.Context {
	return context.WithValue(ctx, recorderKey{}, record)
}

// Aimed returns the step with its elements known by their signs. Either may be nil.
func (s Step) Aimed(target, dropOn *signs.Target) Step {
	s.target, s.dropOn = target, dropOn
	return s
}

// subject is what the present step has found, and on which page.
type subject struct {
	page           *page.Page
	target, dropOn *page.Node
}

// Last says what the latest step did. It leaves out the step itself and its descriptions.
func (r *Runner) Last() Taken {
	return Taken{
		Tab: r.Tab, Element: r.subject.target, Before: r.subject.page, After: r.Page,
		Download: r.action.SetOff(browser.KindDownload), Dialog: r.action.SetOff(browser.KindDialog), Popup: r.action.SetOff(browser.KindPopup),
	}
}

func (r *Runner) record(ctx context.Context, step Step) {
	record, ok := ctx.Value(recorderKey{}).(func(Taken))
	if !ok {
		return
	}
	describe := func(n *page.Node, selector string, known *signs.Target) *signs.Description {
		if n == nil {
			return nil
		}
		if known != nil {
			selector = known.Selector
		}
		return new(signs.Describe(ctx, r.subject.page, n, selector))
	}
	if step.Type == "wait" && step.Ref != "" {
		r.subject.target, _ = r.subject.page.ByRef(step.Ref) // one that had gone already needs no wait
	}
	var dropSelector string
	if step.To != "" {
		if found, _ := r.subject.page.Query(ctx, step.To); slices.Contains(found, r.subject.dropOn) { // a ref or a label is no selector
			dropSelector = step.To
		}
	}
	taken := r.Last()
	taken.Step, taken.Target, taken.DropOn = step, describe(r.subject.target, step.Selector, step.target), describe(r.subject.dropOn, dropSelector, step.dropOn)
	record(taken)
}

// Await reads the page again and again until check accepts it, and returns its last objection if the time runs out.
func (r *Runner) Await(ctx context.Context, limit time.Duration, check func(*page.Page) error) error {
	return r.retry(ctx, limit, func(int) error {
		if err := check(r.Page); err != nil {
			return notYet{err}
		}
		return nil
	})
}
