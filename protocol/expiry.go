package protocol

import (
	"slices"
	"strings"
	"time"

	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/spec"
)

// tombstone lets a late call be told what became of its session.
type tombstone struct {
	id, owner, why string
	told           bool // its owner knows
}

// expiry tells a caller, once, that the page which its call is about went with a session that it did not name.
func (h *hub) expiry(c *call) (err error) {
	for i := range h.ended {
		if t := &h.ended[i]; t.owner == c.caller.owner() && !t.told {
			if t.told = true; c.tool.Scope == spec.TabScope && c.tool.Name != "browser_navigate" {
				err = sessionEnded(t.why)
			}
		}
	}
	return err
}

func sessionEnded(why string) error {
	return fault.New(fault.NoSuchSession, "That session %s. Open a new one with browser_session, or leave session_id out.", why)
}

// left is how long the session lives if it is not used, and whether that is limited at all.
func (s *session) left() (time.Duration, bool) {
	left := s.idle
	if s.queued == 0 {
		left -= time.Since(s.used)
	}
	if !s.expires.IsZero() {
		left = min(left, time.Until(s.expires))
	}
	return max(0, left), s.idle > 0
}

// secondsLeft is left, for a result.
func (h *hub) secondsLeft(s *session) (int, bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	left, limited := s.left()
	return int(left.Round(time.Second).Seconds()), limited
}

// watch closes the session when its time is up.
func (h *hub) watch(s *session) {
	if s.timer != nil {
		s.timer.Stop()
	}
	left, limited := s.left()
	if !limited || s.why != "" {
		return
	}
	s.timer = time.AfterFunc(left, func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		switch left, _ := s.left(); {
		case left > 0:
			h.watch(s)
		case !s.expires.IsZero() && time.Now().After(s.expires):
			h.retire(s, "expired at its greatest age")
		default:
			h.retire(s, "expired after being idle")
		}
	})
}

// forget takes a session out of the callers' sight.
func (h *hub) forget(s *session, why string) {
	s.why = why
	h.watch(s)
	h.open = slices.DeleteFunc(h.open, func(other *session) bool { return other == s })
	h.ended = append(h.ended[max(0, len(h.ended)-maxTombstones+1):], tombstone{s.id, s.owner, why, !strings.HasPrefix(why, "expired")})
}

// retire cancels a session's calls, and closes it once they have ended.
func (h *hub) retire(s *session, why string) {
	if s.why != "" {
		return
	}
	h.forget(s, why)
	s.cancel()
	last := h.enqueue(s)
	last.closes = true
	go last.end()
}

// revoke closes the sessions of a key.
func (h *hub) revoke(owner string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, s := range h.of(owner) {
		h.retire(s, "was closed with its key")
	}
}
