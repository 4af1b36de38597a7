package browser

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/go-rod/rod/lib/proto"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/chrome/cdp"
	"github.com/seawall/seawall/internal/fault"
)

var errCrashed = fault.New(fault.BrowserGone, "The page crashed, and its tab is blank now. Navigate again.")

func (t *Target) onCrash(gjson.Result) {
	if t.crashed = true; t.tab == nil || t.tab.main != t {
		return
	}
	s := t.session
	t.End(errCrashed)
	t.tab.broken = true
	clear(t.documents)
	s.record(&Event{Kind: KindError, Text: "the page crashed"}, t)
	if s.active == t.tab {
		s.notice = errCrashed
	}
}

func (t *Target) onReloaded(gjson.Result) { t.crashed = false }

// Patience is how long a cross-site frame may keep the rest of the page waiting.
// One that did not answer last time gets little.
func (t *Target) ReadTimeout() time.Duration {
	t.session.mu.Lock()
	defer t.session.mu.Unlock()
	if t.mute {
		return probeTime
	}
	return FrameTimeout
}

// Answered notes whether a cross-site frame answered in time.
func (t *Target) Answered(inTime bool) {
	t.session.mu.Lock()
	defer t.session.mu.Unlock()
	t.mute = !inTime
}

// failClosed is deferred where events are handled. A panic there means that
// something went unlearned, so nothing more is read from that browser.
func (s *Session) failClosed() {
	if recover() == nil {
		return
	}
	s.mu.Lock()
	c := s.conn
	s.mu.Unlock()
	if c != nil {
		c.conn.Close()
	}
}

// ClearCrashError drops the news of a crash, for a call that starts afresh anyway.
func (s *Session) ClearCrashError(ctx context.Context) error {
	err := s.Connect(ctx)
	s.update(func() { s.notice = nil })
	return err
}

// replace puts a blank page in the place of a broken one, under the same id.
func (s *Session) replace(ctx context.Context, old *Tab) (*Tab, error) {
	tab, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	s.update(func() {
		tab.id, tab.opener, tab.capture = old.id, old.opener, old.capture
		if i := slices.Index(s.tabs, old); i >= 0 {
			s.tabs = slices.DeleteFunc(s.tabs, func(t *Tab) bool { return t == tab })
			s.tabs[i] = tab
		}
		if s.active == old {
			s.active = tab
		}
	})
	return tab, old.Close(ctx)
}

// EnsureResponsive returns the tab ready to be navigated, which a page that hangs would not allow.
func (t *Tab) EnsureResponsive(ctx context.Context) (*Tab, error) {
	probe, cancel := context.WithTimeout(ctx, FrameTimeout)
	defer cancel()
	if err := t.main.Do(probe, proto.RuntimeEvaluate{Expression: "0"}); ctx.Err() != nil || err == nil {
		return t, ctx.Err()
	}
	t.unstick(false)
	if err := t.session.ClearCrashError(ctx); err != nil {
		return nil, err
	}
	if t.Closed() {
		return t.session.Tab(ctx, "")
	}
	return t.session.Tab(ctx, t.ID())
}

// RecoveryTime bounds Recover.
const RecoveryTime = 6 * probeTime

const probeTime = 400 * time.Millisecond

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
		s.update(func() { s.notice = nil })
	case !errors.Is(call.Err(), context.DeadlineExceeded):
	case tab != nil:
		tab.unstick(true)
	default:
		c.dropIfWedged(4 * probeTime)
	}
}

// unstick stops whatever keeps a tab from answering: a navigation that hangs, then a
// script that never ends. What still hangs is given up. With patience, a page that runs
// no script, and so is only slow to lay out, is given up at the second time in a row.
func (t *Tab) unstick(patient bool) {
	frames, _ := t.Frames()
	idle := proto.RuntimeEvaluate{Expression: "0"}
	if len(silent(frames, idle)) == 0 {
		return
	}
	t.main.Send(proto.PageStopLoading{})
	// This request interrupts a script, and nothing else.
	slow := len(silent(frames[:1], proto.PerformanceGetMetrics{})) > 0
	if slow && patient && t.spare() {
		return
	}
	for _, frame := range frames {
		frame.Send(proto.RuntimeTerminateExecution{})
	}
	silent(frames, idle) // absorbs a termination that found no script to end
	if len(silent(frames, idle)) > 0 {
		t.session.update(func() {
			t.broken = true
			t.session.record(&Event{Kind: KindError, Text: "the page hung, and its tab was made blank", news: true}, t.main)
		})
		t.main.conn.dropIfWedged(probeTime)
	}
}

// spare reports whether the tab was not spared within the time of the last call or two.
func (t *Tab) spare() (first bool) {
	t.session.update(func() { first, t.sparedAt = time.Since(t.sparedAt) > time.Minute, time.Now() })
	return first && t.main.conn.answers(probeTime)
}

// silent returns the targets that do not answer a request.
func silent(targets []*Target, request proto.Request) (left []*Target) {
	ctx, cancel := context.WithTimeout(context.Background(), probeTime)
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

func (c *connection) answers(patience time.Duration) bool {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	return c.root.Do(ctx, proto.BrowserGetVersion{}) == nil
}

// dropIfWedged gives up a browser that has been silent for a long time.
func (c *connection) dropIfWedged(patience time.Duration) {
	if !c.answers(patience) && c.conn.Silence() > 15*time.Second {
		c.conn.Close()
	}
}
