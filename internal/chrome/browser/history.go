package browser

import (
	"context"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seawall/seawall/internal/chrome/cdp"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/page"
)

// HistoryEntry is a raw entry of a tab's history.
type HistoryEntry struct {
	id         int
	URL, Title string
	Current    bool
}

// History lists where the tab has been.
func (t *Tab) History(ctx context.Context) ([]HistoryEntry, error) {
	history, err := t.main.Call(ctx, proto.PageGetNavigationHistory{})
	// The browser refuses for a moment after a commit.
	for tries := 0; cdp.Refused(err) && tries < 20; tries++ {
		time.Sleep(25 * time.Millisecond)
		history, err = t.main.Call(ctx, proto.PageGetNavigationHistory{})
	}
	var entries []HistoryEntry
	for i, e := range history.Get("entries").Array() {
		entry := HistoryEntry{int(e.Get("id").Int()), e.Get("url").Str, e.Get("title").Str, i == int(history.Get("currentIndex").Int())}
		if i > 0 || entry.URL != "about:blank" || entry.Current { // every tab starts blank
			t.session.engine.Learner(page.OriginOf(entry.URL)).URL(entry.URL)
			entries = append(entries, entry)
		}
	}
	return entries, err
}

// Go moves through the history by step entries.
func (t *Tab) Go(ctx context.Context, step int) error {
	entries, err := t.History(ctx)
	if err != nil {
		return err
	}
	for i, entry := range entries {
		if to := i + step; entry.Current && to >= 0 && to < len(entries) {
			if page.OriginOf(entries[to].URL) == "" && entries[to].URL != "about:blank" {
				return fault.New(fault.Blocked, "Only http, https and about:blank can be opened.")
			}
			return t.navigateBy(ctx, proto.PageNavigateToHistoryEntry{EntryID: entries[to].id})
		}
	}
	return fault.New(fault.NavigationFailed, "The history has no entry in that direction.")
}
