package protocol

import (
	"cmp"
	"context"
	"slices"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/chrome/read"
	"github.com/seawall/seawall/internal/jsonsize"
)

// fitEvents keeps the newest events that fit a budget.
func fitEvents(events []browser.Event, budget int) []browser.Event {
	slices.Reverse(events)
	events = events[:jsonsize.Fit(events, budget)]
	slices.Reverse(events)
	return events
}

type observeArgs struct {
	Kinds []browser.Kind `json:"kinds"`
	Limit int            `json:"limit"`
}

type observeResult struct {
	Events    []browser.Event `json:"events"`
	Truncated bool            `json:"truncated"`
}

func observe(ctx context.Context, c *call, args observeArgs) (observeResult, error) {
	tab, err := c.openTab(ctx, "")
	if err != nil {
		return observeResult{}, err
	}
	found := c.browser().Events(c.aim.TabID, args.Kinds, cmp.Or(args.Limit, 50))
	if err := read.Learn(ctx, tab); err != nil {
		return observeResult{}, err
	}
	if err := c.learnOtherTabs(ctx, found.TabIDs()); err != nil {
		return observeResult{}, err
	}
	all := found.Redacted()
	events := fitEvents(all, c.budget(defaultBytes, observeResult{}))
	return observeResult{events, found.More || len(events) < len(all)}, nil
}

// learnOtherTabs learns from the fields of the tabs whose events are about to be shown.
func (c *call) learnOtherTabs(ctx context.Context, ids map[string]bool) error {
	tabs, err := c.browser().Tabs(ctx)
	for _, tab := range tabs {
		if tab != c.tab && ids[tab.ID()] {
			describeTab(ctx, tab)
		}
	}
	return err
}
