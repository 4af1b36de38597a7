package sessions

import (
	"context"
	"sync"
	"time"

	"github.com/seawall/seawall/internal/edge"
	"github.com/seawall/seawall/internal/fault"
)

// maxWaiting bounds one owner's callers who wait for room for a session.
const maxWaiting = 64

// room counts the sessions that have started, and shares the server's limit among its keys.
type room struct {
	limits Limits

	mu            sync.Mutex
	total         int
	held, waiting map[string]int // by owner
	freed         chan struct{}  // closed and replaced when a session ends
}

func newRoom(limits Limits) *room {
	return &room{limits: limits, held: map[string]int{}, waiting: map[string]int{}, freed: make(chan struct{})}
}

// take waits, in a bounded queue, until the caller may start one more session.
func (r *room) take(ctx context.Context, who Caller) error {
	freed, refusal := r.tryTake(who)
	if refusal == nil {
		return nil
	}
	defer r.addWaiting(who.Owner(), -1)
	if r.addWaiting(who.Owner(), 1) > maxWaiting {
		return refusal
	}
	for timeout := time.After(edge.QueueTime); refusal != nil; freed, refusal = r.tryTake(who) {
		select {
		case <-freed:
		case <-timeout:
			return refusal
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// tryTake counts a session in. If it cannot, it says why, and returns a channel to wait on.
func (r *room) tryTake(who Caller) (freed <-chan struct{}, refusal error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	held, limit, perKey := r.held[who.Owner()], r.limits.MaxSessions, r.limits.MaxSessionsPerKey
	// With no limit for each key, the last quarter is kept for the keys that have no session yet.
	overShare := perKey > 0 && held >= perKey || perKey == 0 && held > 0 && r.total >= limit-(limit+3)/4
	switch {
	case r.total >= limit:
		return r.freed, fault.New(fault.Limit, "The server has its %d sessions open. Close one, or try again later.", limit)
	case who.Key != nil && overShare:
		return r.freed, fault.New(fault.Limit, "This key has its share of the server's sessions open (%d). Close one, or ask the operator to raise --max-sessions-per-key.", held)
	}
	r.total++
	r.held[who.Owner()]++
	return nil, nil
}

func (r *room) release(owner string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.total--
	add(r.held, owner, -1)
	close(r.freed)
	r.freed = make(chan struct{})
}

func (r *room) addWaiting(owner string, n int) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return add(r.waiting, owner, n)
}

func add(counts map[string]int, owner string, n int) int {
	if counts[owner] += n; counts[owner] == 0 {
		delete(counts, owner)
	}
	return counts[owner]
}
