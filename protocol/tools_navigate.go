package protocol

import (
	"context"
	"strings"
	"time"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/chrome/read"
	"github.com/seawall/seawall/internal/clip"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/jsonsize"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/redact"
)

// openStartURL runs before a session's first call that needs a page, unless that call opens one itself.
func (c *call) openStartURL(ctx context.Context) error {
	address := c.server.config.StartURL
	if address == "" || c.tool.Name == sessionTool || c.tool.Name == "browser_list_secrets" || c.session.started {
		return nil
	}
	if c.session.started = true; c.tool.Name == "browser_navigate" {
		return nil
	}
	tab, err := c.browser().NewTab(ctx)
	if err != nil {
		return err
	}
	return tab.Navigate(ctx, address)
}

type navigation struct {
	FinalURL   string          `json:"final_url"`
	HTTPStatus int             `json:"http_status"`
	Events     []browser.Event `json:"events,omitempty"`
	*snapshotResult
}

func navigate(ctx context.Context, c *call, args urlArgs) (navigation, error) {
	if _, err := c.browser().CheckURL(args.URL); err != nil { // before a browser is started for it
		return navigation{}, err
	}
	return c.arrive(ctx, args.Snapshot, func(tab *browser.Tab) error { return tab.Navigate(ctx, args.URL) })
}

// arrive navigates, and describes the page that it comes to.
func (c *call) arrive(ctx context.Context, withSnapshot *bool, move func(*browser.Tab) error) (result navigation, err error) {
	if c.tab == nil { // when a result is made again, smaller, the tab is there already
		if _, err = c.freshTab(ctx); err == nil {
			c.tab, err = c.tab.EnsureResponsive(ctx)
		}
		if err == nil {
			err = move(c.tab)
		}
		if err != nil {
			c.browser().TakeUnreported() // the error tells it
			return result, err
		}
	}
	news := c.browser().TakeUnreported()
	deadline, _ := ctx.Deadline()
	reading, stop := context.WithDeadline(ctx, deadline.Add(-200*time.Millisecond))
	defer stop()
	p, err := read.Page(reading, c.tab)
	if fault.Is(err, fault.Timeout) && ctx.Err() == nil {
		// Its address could repeat a field that is not learned yet, so only its site is told.
		unread := browser.Event{Kind: browser.KindError, Text: "the page has loaded, but was too slow to read in this call; take a snapshot"}
		return navigation{FinalURL: page.OriginOf(c.tab.URL()), HTTPStatus: c.tab.Status(), Events: []browser.Event{unread}}, nil
	}
	if err != nil {
		return result, err
	}
	c.saw(p)
	result = navigation{FinalURL: headingOf(p, defaultBytes).URL, HTTPStatus: c.tab.Status(), Events: fitEvents(news.Redacted(), defaultBytes/6)}
	if withSnapshot == nil || *withSnapshot {
		result.snapshotResult, err = c.snapshotOf(p, snapshotView{}, 0, defaultBytes, jsonsize.Of(result))
	}
	return result, err
}

type historyEntry struct {
	URL     string `json:"url"`
	Title   string `json:"title"`
	Current bool   `json:"current,omitempty"`
}

type historyResult struct {
	*navigation
	Entries []historyEntry `json:"entries,omitzero"`
}

type historyArgs struct {
	Action   string `json:"action"`
	Snapshot *bool  `json:"snapshot"`
}

func history(ctx context.Context, c *call, args historyArgs) (historyResult, error) {
	if args.Action == "list" {
		entries, err := listHistory(ctx, c)
		return historyResult{Entries: entries}, err
	}
	arrived, err := c.arrive(ctx, args.Snapshot, func(tab *browser.Tab) error {
		if args.Action == "reload" {
			return tab.Reload(ctx)
		}
		return tab.Go(ctx, map[string]int{"back": -1, "forward": 1}[args.Action])
	})
	return historyResult{navigation: &arrived}, err
}

func listHistory(ctx context.Context, c *call) ([]historyEntry, error) {
	tab, err := c.openTab(ctx, "")
	if err != nil {
		return nil, err
	}
	raw, err := tab.History(ctx)
	if err != nil {
		return nil, err
	}
	if err := read.Learn(ctx, tab); err != nil {
		return nil, err
	}
	pass := c.engine().Pass(redact.Options{})
	entries := []historyEntry{}
	for _, e := range raw {
		origin := page.OriginOf(e.URL)
		if c.engine().Overflowed(origin) || (origin == "" && !strings.HasPrefix(e.URL, "about:")) {
			e.URL, e.Title = origin, "[withheld]"
		}
		entries = append(entries, historyEntry{clip.Text(pass.URL(e.URL), 280), clip.Text(pass.Text(e.Title), 100), e.Current})
	}
	return entries[:jsonsize.Fit(entries, c.budget(defaultBytes, historyResult{Entries: []historyEntry{}}))], nil
}
