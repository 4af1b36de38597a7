package console

import (
	"maps"
	"time"

	"github.com/seawall/seawall/internal/edge"
)

const maxEntries = 200

// entry is a line of a session's timeline.
type entry struct {
	At time.Time `json:"at"`
	// Kind is call, blocked or person.
	Kind    string `json:"kind"`
	Title   string `json:"title"`
	Detail  string `json:"detail,omitempty"`
	Outcome string `json:"outcome,omitempty"`
	Millis  int64  `json:"millis,omitempty"`
	// Redactions counts the values that were replaced, by the reason for it.
	Redactions map[string]int `json:"redactions,omitempty"`
}

// NoteCall adds a call to the timeline.
func (s *Seat) NoteCall(tool, outcome string, took time.Duration, usage edge.Usage) {
	call := entry{Kind: "call", Title: tool, Outcome: outcome, Millis: took.Milliseconds(), Redactions: maps.Clone(usage.Reasons)}
	origin := s.browser.Origin()
	s.console.update(func() {
		s.origin, call.Detail = origin, origin
		s.noteLocked(call)
	})
	s.noteBlocked()
}

// noteBlocked adds the requests that the network policy has refused since it last ran.
func (s *Seat) noteBlocked() {
	var since int64
	s.console.check(func() { since = s.blockedMark })
	refusals, mark := s.browser.BlockedSince(since)
	if len(refusals) == 0 {
		return
	}
	s.console.update(func() {
		if s.blockedMark != since {
			return // another caller has added them
		}
		s.blockedMark = mark
		for _, r := range refusals {
			s.noteLocked(entry{Kind: "blocked", Title: r.URL, Detail: r.Text, Outcome: "blocked"})
		}
	})
}

// notePerson records what a person did, in the timeline and the audit log.
func (s *Seat) notePerson(who *viewer, what, detail string) {
	s.console.update(func() { s.noteLocked(entry{Kind: "person", Title: what, Detail: detail}) })
	s.console.audit(s.session.ID(), who.operator, what)
}

func (s *Seat) noteLocked(e entry) {
	e.At = time.Now()
	s.timeline = append(s.timeline[max(0, len(s.timeline)+1-maxEntries):], e)
}
