package watch

import (
	"context"

	"github.com/seawall/seawall/internal/chrome/shot"
	"github.com/seawall/seawall/internal/edge"
	"github.com/seawall/seawall/internal/fault"
)

// MaskedView returns a JPEG of the active tab, masked as a screenshot is.
func MaskedView(ctx context.Context, s *edge.Session) ([]byte, error) {
	tab := s.Raw.Current()
	if tab == nil {
		return nil, fault.New(fault.NotFound, "The session has no tab.")
	}
	var image shot.Image
	err := edge.GuardError(s, func() (err error) {
		image, _, err = shot.Take(ctx, tab, shot.Options{Format: "jpeg", Quality: 70, KeepFocus: true})
		return err
	})
	return image.Data(), err
}
