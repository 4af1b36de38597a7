package sessions

import (
	"slices"
	"time"

	"github.com/seawall/seawall/internal/fault"
)

// tombstone lets a late call be told what became of its session.
type tombstone struct {
	id, owner, reason string
	unreported        bool // it expired, and its owner has not been told
	deliberate        bool // a person ended it, so even a call that could start afresh is told
}

// takeExpiryLocked returns an error if a session of the owner has expired since the owner was last told.
func (h *Hub) takeExpiryLocked(owner string, needsPage bool) (err error) {
	for i := range h.ended {
		if t := &h.ended[i]; t.owner == owner && t.unreported {
			t.unreported = false
			if needsPage || t.deliberate {
				err = sessionEnded(t.reason)
			}
		}
	}
	return err
}

func sessionEnded(reason string) error {
	return fault.New(fault.NoSuchSession, "That session %s. Open a new one with browser_session, or leave session_id out.", reason)
}

// timeLeftLocked is how long a session that can expire lives if it is not used.
func (s *Session) timeLeftLocked() time.Duration {
	left := s.idle
	if s.queued == 0 {
		left -= time.Since(s.lastUsed)
	}
	if !s.expires.IsZero() {
		left = min(left, time.Until(s.expires))
	}
	return max(0, left)
}

func (s *Session) secondsLeftLocked() int {
	return int(s.timeLeftLocked().Round(time.Second).Seconds())
}

// resetTimerLocked arranges for the session to close when its time is up.
func (h *Hub) resetTimerLocked(s *Session) {
	if s.timer != nil {
		s.timer.Stop()
	}
	if s.idle > 0 && s.closeReason == "" {
		s.timer = fault.AfterFunc(s.timeLeftLocked(), func() { h.expire(s) }, h.onPanic)
	}
}

func (h *Hub) expire(s *Session) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if s.closeReason != "" || s.timeLeftLocked() > 0 {
		h.resetTimerLocked(s)
		return
	}
	reason := "expired after being idle"
	if !s.expires.IsZero() && !time.Now().Before(s.expires) {
		reason = "expired at its greatest age"
	}
	h.retireLocked(s, reason)
	h.ended[len(h.ended)-1].unreported = true
}

// removeLocked hides a session from its owner. Calls that are already queued still run.
func (h *Hub) removeLocked(s *Session, reason string) {
	s.closeReason = reason
	h.resetTimerLocked(s)
	h.open = slices.DeleteFunc(h.open, func(other *Session) bool { return other == s })
	h.ended = h.ended[max(0, len(h.ended)-maxTombstones+1):]
	h.ended = append(h.ended, tombstone{id: s.id, owner: s.owner, reason: reason})
}

// retireLocked cancels an open session's calls, and closes it once they have ended.
func (h *Hub) retireLocked(s *Session, reason string) {
	h.removeLocked(s, reason)
	s.cancel()
	last := h.enqueueLocked(s)
	last.closes = true
	fault.Go(last.End, h.onPanic)
}

// Revoke closes the sessions of a key's owner.
func (h *Hub) Revoke(owner string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, s := range h.ownedLocked(owner) {
		h.retireLocked(s, "was closed with its key")
	}
}
