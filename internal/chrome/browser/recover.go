package browser

import (
	"context"
	"errors"
	"time"

	"github.com/go-rod/rod/lib/proto"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/chrome/cdp"
	"github.com/seawall/seawall/internal/fault"
)

var errCrashed = fault.New(fault.BrowserGone, "The page crashed, and its tab is blank now. Navigate again.")

func (t *Target) onCrash(gjson.Result) {
	t.crashed = true
	if t.tab == nil || t.tab.main != t {
		return
	}
	s := t.session
	t.End(errCrashed)
	t.tab.broken = true
	clear(t.documents)
	s.events.record(&Event{Kind: KindError, Text: "the page crashed"}, t)
	if s.tabs.active == t.tab {
		s.crashErr = errCrashed
	}
}

func (t *Target) onReloaded(gjson.Result) { t.crashed = false }

// StillHangs reports whether a cross-site frame that did not answer the last read fails to answer a trivial request too.
func (t *Target) StillHangs() bool {
	t.session.mu.Lock()
	suspect := t.unresponsive
	t.session.mu.Unlock()
	return suspect && len(notAnswering([]*Target{t}, proto.RuntimeEvaluate{Expression: "0"})) > 0
}

// Answered notes whether a cross-site frame answered in time.
func (t *Target) Answered(inTime bool) {
	t.session.mu.Lock()
	defer t.session.mu.Unlock()
	t.unresponsive = !inTime
}

// ClearCrashError reconnects if needed, and discards the unreported crash error.
func (s *Session) ClearCrashError(ctx context.Context) error {
	err := s.Connect(ctx)
	s.update(func() { s.crashErr = nil })
	return err
}

// replace puts a blank page in the place of a broken one, under the same id.
func (s *Session) replace(ctx context.Context, old *Tab) (*Tab, error) {
	tab, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	s.update(func() { s.tabs.replace(old, tab) })
	return tab, old.Close(ctx)
}

// EnsureResponsive prepares the tab for a navigation, which a hung page would block.
// It may return a new tab with the same id.
func (t *Tab) EnsureResponsive(ctx context.Context) (*Tab, error) {
	probe, cancel := context.WithTimeout(ctx, FrameTimeout)
	defer cancel()
	if err := t.main.Do(probe, proto.RuntimeEvaluate{Expression: "0"}); ctx.Err() != nil || err == nil {
		return t, ctx.Err()
	}
	t.interrupt(false)
	if err := t.session.ClearCrashError(ctx); err != nil {
		return nil, err
	}
	if t.Closed() {
		return t.session.Tab(ctx, "")
	}
	return t.session.Tab(ctx, t.ID())
}

// RecoveryTime bounds Recover.
const RecoveryTime = 6 * probeTimeout

const probeTimeout = 400 * time.Millisecond

// Recover runs after a call on tab (nil if it had none) failed with err, so that the next call works.
// A page is interrupted only if the call's own time ran out: one that is merely busy is left to finish.
func (s *Session) Recover(call context.Context, tab *Tab, err error) {
	s.mu.Lock()
	c := s.conn
	s.mu.Unlock()
	switch {
	case c == nil:
	case fault.Is(err, fault.BrowserGone):
		if c.conn.Closed() {
			s.release()
		}
		s.update(func() { s.crashErr = nil })
	case !errors.Is(call.Err(), context.DeadlineExceeded):
	case tab != nil:
		tab.interrupt(true)
	default:
		c.closeIfHung(4 * probeTimeout)
	}
}

// interrupt stops whatever keeps a tab from answering: a navigation that hangs, then a
// script that never ends. A tab that still hangs is marked as broken. With tolerateSlow, a page
// that runs no script, and so is only slow to lay out, is left alone the first time.
func (t *Tab) interrupt(tolerateSlow bool) {
	frames, _ := t.Frames()
	idle := proto.RuntimeEvaluate{Expression: "0"}
	if len(notAnswering(frames, idle)) == 0 {
		return
	}
	t.main.Send(proto.PageStopLoading{})
	// The browser answers this request even while a script runs, but not during layout.
	slow := len(notAnswering(frames[:1], proto.PerformanceGetMetrics{})) > 0
	if slow && tolerateSlow && t.allowOneTimeout() {
		return
	}
	for _, frame := range frames {
		frame.Send(proto.RuntimeTerminateExecution{})
	}
	notAnswering(frames, idle) // absorbs a termination that found no script to end
	if len(notAnswering(frames, idle)) > 0 {
		t.session.update(func() {
			t.broken = true
			t.session.events.record(&Event{Kind: KindError, Text: "the page hung, and its tab was made blank", unreported: true}, t.main)
		})
		t.main.conn.closeIfHung(probeTimeout)
	}
}

// allowOneTimeout reports whether this is the tab's first timeout in a minute, in a browser that still answers, and records it.
func (t *Tab) allowOneTimeout() (first bool) {
	t.session.update(func() { first, t.lastTimeout = time.Since(t.lastTimeout) > time.Minute, time.Now() })
	return first && t.main.conn.answers(probeTimeout)
}

// notAnswering returns the targets that do not answer a request.
func notAnswering(targets []*Target, request proto.Request) (left []*Target) {
	ctx, cancel := context.WithTimeout(context.Background(), probeTimeout)
	defer cancel()
	replies := make([]*cdp.Reply, len(targets))
	for i, target := range targets {
		replies[i] = target.Send(request)
	}
	for i, reply := range replies {
		if _, err := reply.Wait(ctx); fault.Is(err, fault.Timeout) {
			left = append(left, targets[i])
		}
	}
	return left
}

func (c *connection) answers(timeout time.Duration) bool {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	return c.root.Do(ctx, proto.BrowserGetVersion{}) == nil
}

// closeIfHung disconnects from a browser that does not answer and has long been silent.
func (c *connection) closeIfHung(timeout time.Duration) {
	if !c.answers(timeout) && c.conn.Silence() > 15*time.Second {
		c.conn.Close()
	}
}
