package capture

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"

	"github.com/seawall/seawall/internal/chrome/record"
	"github.com/seawall/seawall/internal/edge"
	"github.com/seawall/seawall/tabs"
)

// RecordOptions says what a Recording holds.
type RecordOptions struct {
	ResponseBodies bool
	// MaxEntries is how many of the latest requests are kept. The default is 1,000.
	MaxEntries int
}

// Recording is the traffic of a tab and its popups: the latest requests, up to 64 MiB.
type Recording struct{ tab *tabs.Tab }

// Record starts recording. A tab has one recording at a time: one that is running keeps its entries, and takes the new options.
func Record(tab *tabs.Tab, options RecordOptions) *Recording {
	(*edge.Tab)(tab).Raw().StartCapture(options.ResponseBodies, cmp.Or(max(0, options.MaxEntries), record.DefaultEntries))
	return &Recording{tab}
}

// Stop ends a tab's recording and discards it. It reports whether there was one.
func Stop(tab *tabs.Tab) bool { return (*edge.Tab)(tab).Raw().StopCapture() }

// Stop ends the recording and discards it.
func (r *Recording) Stop() { Stop(r.tab) }

// Format prints the type's name and nothing of the traffic, under every verb.
func (r Recording) Format(f fmt.State, _ rune) { _, _ = io.WriteString(f, "capture.Recording") }

// HAR returns what has been recorded so far, as a redacted HAR 1.2 file.
func (r *Recording) HAR(ctx context.Context) ([]byte, error) {
	archive, err := Export(ctx, r.tab)
	if err != nil {
		return nil, err
	}
	har, _, err := archive.HAR("", 0, math.MaxInt)
	if err != nil {
		return nil, err
	}
	return har.MarshalJSON()
}

// Entries returns what has been recorded so far, oldest first.
func (r *Recording) Entries(ctx context.Context) ([]Entry, error) {
	archive, err := Export(ctx, r.tab)
	if err != nil {
		return nil, err
	}
	return archive.Entries()
}

// Save writes what has been recorded so far, as [Archive.Save] does.
func (r *Recording) Save(ctx context.Context, dir, name string) (Files, error) {
	archive, err := Export(ctx, r.tab)
	if err != nil {
		return Files{}, err
	}
	return archive.Save(dir, name)
}
