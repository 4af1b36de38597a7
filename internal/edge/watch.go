package edge

import (
	"context"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/chrome/shot"
	"github.com/seawall/seawall/internal/fault"
)

// What someone who watches a session is shown. None of it opens a tab, or uses up an event that the agent has yet to hear of.

// MaskedView returns a JPEG of the active tab, masked as a screenshot is.
func (s *Session) MaskedView(ctx context.Context) ([]byte, error) {
	tab := s.Raw.Current()
	if tab == nil {
		return nil, fault.New(fault.NotFound, "The session has no tab.")
	}
	var image shot.Image
	err := GuardError(s, func() (err error) {
		image, _, err = shot.Take(ctx, tab, shot.Options{Format: "jpeg", Quality: 70, KeepFocus: true})
		return err
	})
	return image.Data(), err
}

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
