package sessions

import (
	"context"
	"time"

	"github.com/seawall/seawall/internal/edge"
	"github.com/seawall/seawall/internal/fault"
)

// Turn is a call's place in its session's queue.
type Turn struct {
	hub     *Hub
	caller  Caller
	session *Session

	// previous is closed when the turn before has ended, and done when this one
	// has. Both are nil for Inspect, which takes no place in a queue.
	previous <-chan struct{}
	done     chan struct{}
	closes   bool // the session closes when the turn ends
}

func (h *Hub) enqueueLocked(s *Session) *Turn {
	t := &Turn{hub: h, session: s, previous: s.tail, done: make(chan struct{})}
	s.tail = t.done
	s.queued++
	h.turns.Add(1)
	return t
}

func (t *Turn) queued() bool { return t.done != nil }

// Session is the turn's session. For Inspect it may be nil.
func (t *Turn) Session() *Session { return t.session }

// Closes reports whether the session closes when the turn ends.
func (t *Turn) Closes() bool { return t.closes }

// Wait returns when the calls before this one have ended. The context that it
// returns also ends if the session is closed meanwhile. Call cancel even after an error.
func (t *Turn) Wait(parent context.Context) (ctx context.Context, cancel func(), err error) {
	if !t.queued() {
		return parent, func() {}, parent.Err()
	}
	ctx, stop := context.WithCancel(parent)
	unlink := fault.OnDone(t.session.life, stop)
	cancel = func() {
		unlink()
		stop()
	}
	select {
	case <-t.previous:
	case <-ctx.Done():
	}
	if t.session.life.Err() != nil {
		t.hub.mu.Lock()
		defer t.hub.mu.Unlock()
		return ctx, cancel, sessionEnded(t.session.closeReason)
	}
	return ctx, cancel, ctx.Err()
}

// Start returns the session's browser, made ready for this call. It is nil for
// Inspect and Close. A new session that cannot have a browser is closed.
func (t *Turn) Start(ctx context.Context) (*edge.Session, error) {
	if !t.queued() || t.closes {
		return nil, nil
	}
	if t.session.browser == nil {
		if err := t.open(ctx); err != nil {
			t.Abandon()
			return nil, err
		}
	}
	browser := t.session.browser
	browser.ResetUsage()
	browser.Secrets.Grant(t.caller.mayUseSecret)
	return browser, nil
}

func (t *Turn) open(ctx context.Context) error {
	h, s := t.hub, t.session
	if err := h.room.take(ctx, t.caller); err != nil {
		return err
	}
	var browser *edge.Session
	err := fault.Try(func() (err error) {
		browser, err = h.host.Open(s.engine, s.settings)
		return err
	})
	if err != nil {
		h.room.release(s.owner)
		return err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	s.browser = browser
	return nil
}

// Abandon closes a session that could not be opened.
func (t *Turn) Abandon() {
	t.hub.mu.Lock()
	defer t.hub.mu.Unlock()
	if t.session.closeReason == "" {
		t.hub.removeLocked(t.session, "could not be opened")
		t.closes = true
	}
}

// End lets the next call run. A call that was cancelled while it waited keeps its place until its turn comes.
func (t *Turn) End() {
	if !t.queued() {
		t.hub.turns.Done()
		return
	}
	select {
	case <-t.previous:
		t.finish()
	default:
		fault.Go(func() {
			<-t.previous
			t.finish()
		}, t.hub.onPanic)
	}
}

func (t *Turn) finish() {
	h, s := t.hub, t.session
	if t.closes {
		s.cancel()
		if s.browser != nil {
			if err := fault.Catch(s.browser.Close); err != nil {
				h.onPanic(err)
			}
			h.room.release(s.owner)
		}
	}
	h.mu.Lock()
	s.queued--
	s.lastUsed = time.Now()
	h.resetTimerLocked(s)
	h.mu.Unlock()
	close(t.done)
	h.turns.Done()
}
