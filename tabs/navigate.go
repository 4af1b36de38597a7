package tabs

import (
	"context"
	"strings"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/chrome/read"
	"github.com/seawall/seawall/internal/clip"
	"github.com/seawall/seawall/internal/edge"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/redact"
)

// Navigate opens an http or https URL, and waits for it to load.
func (t *Tab) Navigate(ctx context.Context, url string) error {
	return t.move(ctx, func(raw *browser.Tab) error { return raw.Navigate(ctx, url) })
}

// Back goes to the previous entry of the tab's history, and waits for it to load.
func (t *Tab) Back(ctx context.Context) error {
	return t.move(ctx, func(raw *browser.Tab) error { return raw.Go(ctx, -1) })
}

// Forward goes to the next entry of the tab's history, and waits for it to load.
func (t *Tab) Forward(ctx context.Context) error {
	return t.move(ctx, func(raw *browser.Tab) error { return raw.Go(ctx, 1) })
}

// Reload loads the page again.
func (t *Tab) Reload(ctx context.Context) error {
	return t.move(ctx, func(raw *browser.Tab) error { return raw.Reload(ctx) })
}

// move leaves the present page, even one that has crashed or hangs.
func (t *Tab) move(ctx context.Context, navigate func(*browser.Tab) error) error {
	if err := t.Browser().Connect(ctx); err != nil {
		return err
	}
	s := t.edge().Session()
	return t.do(ctx, func(raw *browser.Tab) error {
		raw, err := raw.EnsureResponsive(ctx)
		if err == nil {
			s.Use(raw)
			err = navigate(raw)
		}
		if err != nil {
			s.Raw.TakeUnreported() // the error reports the refusal or the download, so no later result should
		}
		return err
	})
}

// HistoryEntry is a page that a tab has shown.
type HistoryEntry struct {
	URL     string `json:"url"`
	Title   string `json:"title"`
	Current bool   `json:"current,omitempty"`
}

// History lists the pages that the tab has shown, oldest first.
func (t *Tab) History(ctx context.Context) ([]HistoryEntry, error) {
	return edge.OnTab(ctx, t.edge(), func(raw *browser.Tab) ([]HistoryEntry, error) {
		visited, err := raw.History(ctx)
		if err != nil {
			return nil, err
		}
		if err := read.Learn(ctx, raw); err != nil {
			return nil, err
		}
		engine := t.edge().Session().Engine()
		pass := engine.Pass(redact.Options{})
		entries := []HistoryEntry{}
		for _, e := range visited {
			origin := page.OriginOf(e.URL)
			if engine.Overflowed(origin) || (origin == "" && !strings.HasPrefix(e.URL, "about:")) {
				e.URL, e.Title = origin, "[withheld]"
			}
			entries = append(entries, HistoryEntry{clip.Text(pass.URL(e.URL), 280), clip.Text(pass.Text(e.Title), 100), e.Current})
		}
		return entries, nil
	})
}
