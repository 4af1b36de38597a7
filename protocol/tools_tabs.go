package protocol

import (
	"context"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/chrome/read"
	"github.com/seawall/seawall/internal/clip"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/jsonsize"
	"github.com/seawall/seawall/internal/page"
)

type tabInfo struct {
	ID       string `json:"id"`
	Title    string `json:"title"`
	URL      string `json:"url"`
	Active   bool   `json:"active"`
	Withheld bool   `json:"withheld,omitempty"`
}

// describeTab reads the page, since a title may repeat what is in its fields. Of one that cannot be read, only the site is told.
func describeTab(ctx context.Context, tab *browser.Tab) tabInfo {
	ctx, cancel := context.WithTimeout(ctx, 2*browser.FrameTimeout)
	defer cancel()
	info := tabInfo{ID: tab.ID(), Active: tab.Active()}
	if p, err := read.Page(ctx, tab); err == nil {
		info.URL, info.Title = clip.Text(p.URL, 800), clip.Text(p.Title, 200)
	} else {
		info.URL, info.Withheld = page.OriginOf(tab.URL()), true
	}
	return info
}

type tabsResult struct {
	Tabs      []tabInfo `json:"tabs"`
	Truncated bool      `json:"truncated,omitempty"`
}

func listTabs(ctx context.Context, c *call, _ none) (tabsResult, error) {
	tabs, err := c.browser().Tabs(ctx)
	if err != nil {
		return tabsResult{}, err
	}
	infos := make([]tabInfo, len(tabs))
	var reads fault.Group
	for i, tab := range tabs {
		reads.Go(func() { infos[i] = describeTab(ctx, tab) })
	}
	reads.Wait()
	fit := jsonsize.Fit(infos, c.budget(defaultBytes, tabsResult{Truncated: true}))
	return tabsResult{infos[:fit], fit < len(infos)}, nil
}

type tabResult struct {
	Tab tabInfo `json:"tab"`
}

type urlArgs struct {
	URL      string `json:"url"`
	Snapshot *bool  `json:"snapshot"`
}

func newTab(ctx context.Context, c *call, args urlArgs) (result tabResult, err error) {
	if args.URL != "" {
		if _, err := c.browser().CheckURL(args.URL); err != nil {
			return result, err
		}
	}
	if c.tab, err = c.browser().NewTab(ctx); err != nil {
		return result, err
	}
	if args.URL != "" {
		if err := c.tab.Navigate(ctx, args.URL); err != nil {
			return result, err
		}
	}
	return tabResult{describeTab(ctx, c.tab)}, nil
}

func selectTab(ctx context.Context, c *call, _ none) (tabResult, error) {
	tab, err := c.openTab(ctx, "")
	if err == nil {
		err = tab.Select(ctx)
	}
	if err != nil {
		return tabResult{}, err
	}
	return tabResult{describeTab(ctx, tab)}, nil
}

type closedTab struct {
	Closed bool   `json:"closed"`
	TabID  string `json:"tab_id"`
}

func closeTab(ctx context.Context, c *call, _ none) (closedTab, error) {
	tab, err := c.freshTab(ctx)
	if err != nil {
		return closedTab{}, err
	}
	return closedTab{true, tab.ID()}, tab.Close(ctx)
}

// freshTab is openTab for a call that does not care what the tab showed, or whether it crashed.
func (c *call) freshTab(ctx context.Context) (*browser.Tab, error) {
	if err := c.browser().ClearCrashError(ctx); err != nil {
		return nil, err
	}
	return c.openTab(ctx, "")
}
