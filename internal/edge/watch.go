package edge

import (
	"github.com/seawall/seawall/internal/chrome/browser"
)

// What someone who watches a session is shown. None of it opens a tab, or uses up an event that the agent has yet to hear of.

// Origin is the redacted origin of the active tab, or "".
func (s *Session) Origin() string {
	origin, _ := Guard(s, "", func() (string, error) { // after a panic there is none
		if tab := s.Raw.Current(); tab != nil {
			return tab.Origin(), nil
		}
		return "", nil
	})
	return origin
}

// BlockedSince returns the redacted refusals after a mark, and the mark of the last one.
func (s *Session) BlockedSince(mark int64) ([]browser.Event, int64) {
	events, mark := s.Raw.BlockedSince(mark)
	return events.Redacted(), mark
}
