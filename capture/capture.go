// Package capture takes masked screenshots of a tab, and records its traffic as a redacted HAR.
package capture

import (
	"context"
	"math"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/chrome/record"
	"github.com/seawall/seawall/internal/chrome/shot"
	"github.com/seawall/seawall/internal/jsonsize"
	"github.com/seawall/seawall/tabs"
)

// Screenshot returns the tab's viewport as a PNG, with opaque masks over every
// sensitive field and every run of redacted text.
func Screenshot(ctx context.Context, tab *tabs.Tab) ([]byte, error) {
	inner := (*browser.Tab)(tab)
	image, _, err := shot.Take(ctx, inner, shot.Options{})
	return image.Data(), inner.Session().Redacted(err)
}

// RecordOptions says what a Recording holds.
type RecordOptions struct {
	ResponseBodies bool
}

// Recording is the traffic of a tab and its popups: the latest 1,000 requests, up to 64 MiB.
type Recording struct{ tab *browser.Tab }

// Record starts recording. A tab has one recording at a time.
func Record(tab *tabs.Tab, options RecordOptions) *Recording {
	r := &Recording{(*browser.Tab)(tab)}
	r.tab.StartCapture(options.ResponseBodies, record.DefaultEntries)
	return r
}

// HAR returns what has been recorded so far, as a redacted HAR 1.2 file.
func (r *Recording) HAR(ctx context.Context) ([]byte, error) {
	recording, err := record.Read(ctx, r.tab)
	if err != nil {
		return nil, r.tab.Session().Redacted(err)
	}
	har, _, err := recording.Page("", 0, math.MaxInt)
	if err != nil {
		return nil, r.tab.Session().Redacted(err)
	}
	return jsonsize.Marshal(har)
}

// Stop ends the recording and discards it.
func (r *Recording) Stop() { r.tab.StopCapture() }
