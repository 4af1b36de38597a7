package browser

import (
	"context"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seawall/seawall/internal/chrome/cdp"
	"github.com/seawall/seawall/internal/page"
)

// A session keeps its last read of a large page, and answers from it for as long as the page shows no sign of change.

// minKeptNodes is the size of the smallest page that is kept. Reading a smaller one costs little more than checking it.
const minKeptNodes = 3000

var stampScript = script("stamp")

// stamp is equal for two moments only if a read would show the same at both.
type stamp struct {
	state                           string // see scripts/stamp.js
	layouts, stylePasses, listeners int64
}

// keptPage is a read, and the state of its document just before it.
type keptPage struct {
	page  *page.Page
	stamp stamp
	marks int
}

// Stamping is a stamp that has been asked for.
type Stamping struct {
	document *Document
	state    Pending
	metrics  *cdp.Reply
}

// BeginStamp notes the state of the page, for a read that follows at once. It does nothing for a page that is known to be small.
func (t *Tab) BeginStamp(ctx context.Context) Stamping {
	d, skip := t.main.Document(t.main.ID), false
	t.session.update(func() { skip = d.notWorthKeeping })
	if skip {
		return Stamping{document: d}
	}
	t.main.Send(proto.PerformanceEnable{})
	return Stamping{d, d.Start(ctx, stampScript), t.main.Send(proto.PerformanceGetMetrics{})}
}

func (s Stamping) wait(ctx context.Context) (_ stamp, ok bool) {
	if s.metrics == nil {
		return stamp{}, false
	}
	state, _ := s.state.Wait(ctx) // a failure leaves no stamp
	reply, _ := s.metrics.Wait(ctx)
	metric := func(name string) int64 { return reply.Get(`metrics.#(name=="` + name + `").value`).Int() }
	return stamp{state.Str, metric("LayoutCount"), metric("RecalcStyleCount"), metric("JSEventListeners")}, state.Str != "" && metric("Nodes") > 0
}

// Keep makes p the session's kept page, if it is large and a stamp can see all of it.
func (s Stamping) Keep(ctx context.Context, p *page.Page) {
	d, session := s.document, s.document.Target.session
	worthKeeping := p.Root.NodeCount() >= minKeptNodes && Of(p.Root) == d && !p.Root.HasFrames() && !p.Root.HasShadowTrees()
	var before stamp
	var stamped bool
	if worthKeeping {
		before, stamped = s.wait(ctx)
	}
	session.update(func() {
		if d.notWorthKeeping = !worthKeeping; stamped {
			session.kept = keptPage{p, before, d.markChanges}
		}
	})
}

// KeptPage returns the last read of the tab if the page has not changed since, or else nil.
// The firewall may have learned more meanwhile, which is for the caller to check.
func (t *Tab) KeptPage(ctx context.Context) *page.Page {
	s, d := t.session, t.main.Document(t.main.ID)
	var kept keptPage
	var marks int
	s.update(func() { kept, marks = s.kept, d.markChanges })
	if kept.page == nil || Of(kept.page.Root) != d {
		return nil
	}
	if marks == kept.marks {
		// The browser answers a request for metrics out of turn, so the script must have run first.
		state := d.Start(ctx, stampScript)
		_, _ = state.Wait(ctx)
		if now, ok := (Stamping{d, state, t.main.Send(proto.PerformanceGetMetrics{})}).wait(ctx); ok && now == kept.stamp && d.Current() {
			return kept.page
		}
	}
	s.update(func() { s.kept = keptPage{} })
	return nil
}
