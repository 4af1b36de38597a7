package browser

import (
	"context"
	"sync"
	"time"
)

// pollInterval is how often a waiter checks a condition that may depend on the time.
const pollInterval = 20 * time.Millisecond

// monitor is a session's lock, with a way to wait for a change to what it guards.
type monitor struct {
	mu      sync.Mutex
	changed chan struct{} // closed by the next update; nil while nobody waits
}

// update runs change under the lock, and wakes the waiters.
func (m *monitor) update(change func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	change()
	if m.changed != nil {
		close(m.changed)
		m.changed = nil
	}
}

// await returns once done, which runs under the lock, reports true.
func (m *monitor) await(ctx context.Context, done func() bool) error {
	for {
		changed := m.check(done)
		if changed == nil {
			return nil
		}
		select {
		case <-changed:
		case <-time.After(pollInterval):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// awaitFor is await with a timeout. It reports whether done became true.
func (m *monitor) awaitFor(ctx context.Context, timeout time.Duration, done func() bool) bool {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	return m.await(ctx, done) == nil
}

// check returns nil if done reports true, or else a channel that the next update closes.
func (m *monitor) check(done func() bool) <-chan struct{} {
	m.mu.Lock()
	defer m.mu.Unlock()
	if done() {
		return nil
	}
	if m.changed == nil {
		m.changed = make(chan struct{})
	}
	return m.changed
}

// sequence numbers a session's requests, navigations, events and actions in the order they happened.
type sequence struct{ last int64 }

func (s *sequence) next() int64 {
	s.last++
	return s.last
}
