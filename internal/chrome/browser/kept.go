package browser

import (
	"context"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seawall/seawall/internal/chrome/cdp"
	"github.com/seawall/seawall/internal/page"
)

// A session keeps its last read of a page, and answers from it for as long as the page shows no sign of change.

// minKeptNodes is the size below which reading a page costs little more than checking it, unless snapshots are costly.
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

// keeping is what a document's earlier reads say about keeping its next one.
type keeping struct {
	unfit    bool // its last read was too small, or had parts that a stamp cannot see
	restless bool // it is small, and has changed by itself since the last action

	settled *Pending // the state in which an action left it, until the next read
}

func (k keeping) isWorthwhile() bool { return !k.unfit && !k.restless }

// needsStamp reports whether the document's next read may be kept.
func (d *Document) needsStamp() (needs bool) {
	d.Target.session.update(func() { needs = d.FrameID == d.Tab().main.ID && d.keeping.isWorthwhile() })
	return needs
}

// Stamping is a stamp that has been asked for. Both the kept read and a new one are judged by it.
type Stamping struct {
	document *Document
	state    Pending
	metrics  *cdp.Reply
	kept     keptPage  // if nothing has ruled it out yet
	early    Lookahead // for kept
}

// BeginStamp notes the state of the page, for a read that follows at once. It does nothing for a page that will not be kept.
func (t *Tab) BeginStamp(ctx context.Context) Stamping {
	s := Stamping{document: t.main.Document(t.main.ID)}
	d := s.document
	var known keeping
	t.session.update(func() {
		known, d.keeping.settled = d.keeping, nil
		if kept := t.session.kept; kept.page != nil && Of(kept.page.Root) == d && kept.marks == d.markChanges {
			s.kept = kept
		}
	})
	switch {
	case !known.isWorthwhile():
		return Stamping{document: d}
	case s.kept.page != nil:
		s.state = d.Start(ctx, stampScript)
		s.early = t.LookAhead(ctx)
	case known.settled != nil: // a new read needs only a state from before it
		s.state = *known.settled
	default:
		s.state = d.Start(ctx, stampScript)
	}
	s.metrics = t.main.Send(proto.PerformanceGetMetrics{})
	return s
}

func (s Stamping) wait(ctx context.Context) (_ stamp, ok bool) {
	if s.metrics == nil {
		return stamp{}, false
	}
	seen, _ := s.state.Wait(ctx) // a failure leaves no stamp
	reply, _ := s.metrics.Wait(ctx)
	metric := func(name string) int64 { return reply.Get(`metrics.#(name=="` + name + `").value`).Int() }
	state, listeners := seen.Get("state").Str, metric("JSEventListeners")-seen.Get("ownListeners").Int()
	return stamp{state, metric("LayoutCount"), metric("RecalcStyleCount"), listeners}, state != "" && metric("Nodes") > 0
}

// noteChange drops the kept read. A small page is not worth checking again, since it may well go on changing.
func (s Stamping) noteChange() {
	d, session := s.document, s.document.Target.session
	session.update(func() { session.kept, d.keeping.restless = keptPage{}, s.kept.page.Root.NodeCount() < minKeptNodes })
}

// KeptPage returns the last read of the tab if the page has not changed since, or else nil.
// The firewall may have more to learn, so the caller must catch up with the Lookahead, and then check the page against it.
func (s *Stamping) KeptPage(ctx context.Context) (*page.Page, Lookahead) {
	if s.kept.page == nil {
		return nil, Lookahead{}
	}
	now, ok := s.wait(ctx)
	// The browser may answer a request for metrics out of turn, with counts from before the script laid the page out.
	// Those would at worst keep a new read from being used again, but could let the kept one pass.
	if ok && now == s.kept.stamp && !s.metrics.CameAfter(s.state.reply) {
		s.metrics = s.document.Target.Send(proto.PerformanceGetMetrics{})
		now, ok = s.wait(ctx)
	}
	if !ok || now != s.kept.stamp || !s.document.Current() {
		s.noteChange()
		return nil, Lookahead{}
	}
	return s.kept.page, s.early
}

// Keep makes p the session's kept page, if that can save time and a stamp can see all of it.
func (s Stamping) Keep(ctx context.Context, p *page.Page) {
	d, session := s.document, s.document.Target.session
	fit := (p.Root.NodeCount() >= minKeptNodes || session.can.costlySnapshots) && Of(p.Root) == d && !p.Root.HasFrames() && !p.Root.HasShadowTrees()
	var before stamp
	var stamped bool
	if fit {
		before, stamped = s.wait(ctx)
	}
	session.update(func() {
		d.keeping.unfit, d.keeping.restless = !fit, d.keeping.restless && p.Root.NodeCount() < minKeptNodes
		if stamped && !d.keeping.restless {
			session.kept = keptPage{p, before, d.markChanges}
		}
	})
}

// forgetReadLocked drops the kept read, before an action.
func (t *Tab) forgetReadLocked() {
	t.session.kept = keptPage{}
	t.main.documentLocked(t.main.ID).keeping.restless = false
}
