package capture

import (
	"context"
	"fmt"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/chrome/record"
	"github.com/seawall/seawall/internal/edge"
	"github.com/seawall/seawall/internal/jsonsize"
	"github.com/seawall/seawall/tabs"
)

// Archive is a tab's recording at one moment.
type Archive struct {
	// Len is how many entries it holds, and Dropped how many older ones went to make room.
	Len, Dropped int

	// source is a function, so that fmt finds nothing to print in it.
	source func() (*edge.Session, *record.Recording)
}

// Export takes what has been recorded of a tab so far. It fails with tabs.CodeNoCapture if the tab is not being recorded.
func Export(ctx context.Context, tab *tabs.Tab) (*Archive, error) {
	t := (*edge.Tab)(tab)
	return edge.Guard(t.Session(), "", func() (*Archive, error) { return export(ctx, t.Session(), t.Raw()) })
}

func export(ctx context.Context, s *edge.Session, raw *browser.Tab) (*Archive, error) {
	recording, err := record.Read(ctx, raw)
	if err != nil {
		return nil, err
	}
	return &Archive{recording.Held(), recording.Dropped(), func() (*edge.Session, *record.Recording) { return s, recording }}, nil
}

// Format prints the number of entries and nothing of the traffic, under every verb.
func (a Archive) Format(f fmt.State, _ rune) {
	_, _ = fmt.Fprintf(f, "capture.Archive(%d entries)", a.Len)
}

// HAR is a redacted HAR 1.2 file. Only an [Archive] can make one with entries.
type HAR struct{ redacted *record.HAR }

// MarshalJSON returns the file.
func (h HAR) MarshalJSON() ([]byte, error) {
	if h.redacted == nil {
		return jsonsize.Marshal(record.NewHAR())
	}
	return jsonsize.Marshal(h.redacted)
}

// HAR returns the entries whose redacted URL holds urlContains, as many as fit
// maxBytes. Pass 0 as from at first, and then the last call's next, until that is 0.
// A position also holds in a later Archive of the same recording.
func (a *Archive) HAR(urlContains string, from, maxBytes int) (har HAR, next int, err error) {
	s, recording := a.source()
	har, err = edge.Guard(s, "", func() (HAR, error) {
		before := recording.Redactions
		page, rest, err := recording.Page(urlContains, from, maxBytes)
		if err != nil {
			return HAR{}, err
		}
		s.NoteRedactions(recording.Redactions - before)
		next = rest
		return HAR{&page}, nil
	})
	return har, next, err
}
