package tools

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/seawall/seawall/a11y"
	"github.com/seawall/seawall/internal/flow"
	"github.com/seawall/seawall/internal/jsonsize"
	"github.com/seawall/seawall/internal/server/dispatch"
	"github.com/seawall/seawall/tabs"
)

var tabsWave = map[string]dispatch.Handler{
	"browser_tab_list":   dispatch.Typed(needsBrowser, listTabs),
	"browser_tab_new":    dispatch.Typed(needsBrowser, newTab),
	"browser_tab_select": dispatch.Typed(needsBrowser, selectTab),
	"browser_tab_close":  dispatch.Typed(needsBrowser, closeTab),
	"browser_navigate":   dispatch.Typed(needsNewPage, navigate),
	"browser_history":    dispatch.Typed(needsBrowser, history),
}

// anyTab is Env.Tab for a call that does not care what the tab showed, or whether it crashed.
func anyTab(ctx context.Context, e *env) (*tabs.Tab, error) {
	if err := e.Browser.Connect(ctx); err != nil {
		return nil, err
	}
	return e.Tab(ctx, "")
}

type tabsResult struct {
	Tabs      []tabs.Info `json:"tabs"`
	Truncated bool        `json:"truncated,omitempty"`
}

func listTabs(ctx context.Context, e *env, _ none) (reply, error) {
	all, err := e.Browser.Tabs(ctx)
	if err != nil {
		return reply{}, err
	}
	return bounded(defaultBytes, func(budget int) (tabsResult, error) {
		shown := fitting(all, budget-jsonsize.Of(tabsResult{Truncated: true}))
		return tabsResult{shown, len(shown) < len(all)}, nil
	})
}

type tabResult struct {
	Tab tabs.Info `json:"tab"`
}

func describeTab(ctx context.Context, tab *tabs.Tab) (reply, error) {
	info, err := tab.Info(ctx)
	return dispatch.Value(tabResult{info}), err
}

type urlArgs struct {
	URL      string `json:"url"`
	Snapshot *bool  `json:"snapshot"`
}

func newTab(ctx context.Context, e *env, args urlArgs) (reply, error) {
	if args.URL != "" {
		if err := e.Browser.CheckURL(args.URL); err != nil { // before a tab is opened for it
			return reply{}, err
		}
	}
	tab, err := e.Browser.NewTab(ctx)
	if err == nil && args.URL != "" {
		if err = tab.Navigate(ctx, args.URL); err == nil {
			e.Knowledge.Did(tab, a11y.Step{Type: flow.Navigate, URL: args.URL})
		}
	}
	if err != nil {
		return reply{}, err
	}
	return describeTab(ctx, tab)
}

func selectTab(ctx context.Context, e *env, _ none) (reply, error) {
	tab, err := e.Tab(ctx, "")
	if err == nil {
		err = tab.Select(ctx)
	}
	if err != nil {
		return reply{}, err
	}
	return describeTab(ctx, tab)
}

type closedTab struct {
	Closed bool    `json:"closed"`
	TabID  tabs.ID `json:"tab_id"`
}

func closeTab(ctx context.Context, e *env, _ none) (reply, error) {
	tab, err := anyTab(ctx, e)
	if err != nil {
		return reply{}, err
	}
	return dispatch.Value(closedTab{true, tab.ID()}), tab.Close(ctx)
}

type navigation struct {
	FinalURL   string       `json:"final_url"`
	HTTPStatus int          `json:"http_status"`
	Events     []tabs.Event `json:"events,omitempty"`
	Flows      []string     `json:"flows,omitempty"`
	*snapshotResult
}

func navigate(ctx context.Context, e *env, args urlArgs) (reply, error) {
	if err := e.Browser.CheckURL(args.URL); err != nil { // before a browser is started for it
		return reply{}, err
	}
	tab, err := anyTab(ctx, e)
	if err == nil {
		e.Knowledge.Begin(tab)
		err = tab.Navigate(ctx, args.URL)
	}
	if err != nil {
		return reply{}, err
	}
	e.Knowledge.Did(tab, a11y.Step{Type: flow.Navigate, URL: args.URL})
	return describeArrival(ctx, e, tab, args.Snapshot)
}

// describeArrival describes the page that a navigation came to. withSnapshot is true by default.
func describeArrival(ctx context.Context, e *env, tab *tabs.Tab, withSnapshot *bool) (reply, error) {
	// The read ends a little before the call must, so that a navigation that worked is not reported as a timeout.
	deadline, _ := ctx.Deadline()
	reading, stop := context.WithDeadline(ctx, deadline.Add(-200*time.Millisecond))
	defer stop()
	d, events, err := a11y.ReadWithEvents(reading, tab)
	status := tab.Status()
	if failure, ok := errors.AsType[*tabs.Error](err); ok && failure.Timeout() && ctx.Err() == nil {
		// Its address could repeat a field that is not learned yet, so only its origin is given.
		unread := tabs.Event{Kind: tabs.EventError, Text: "the page has loaded, but was too slow to read in this call; take a snapshot"}
		return dispatch.Value(navigation{FinalURL: tab.Origin(), HTTPStatus: status, Events: []tabs.Event{unread}}), nil
	}
	if err != nil {
		return reply{}, err
	}
	downloaded := slices.ContainsFunc(events, func(e tabs.Event) bool { return e.Kind == tabs.EventDownload })
	flows := fitting(e.Knowledge.Arrived(tab, d.URL, downloaded), defaultBytes/24)
	return bounded(defaultBytes, func(budget int) (result navigation, err error) {
		result = navigation{FinalURL: headingOf(d, defaultBytes).URL, HTTPStatus: status, Events: newestEvents(events, defaultBytes/6), Flows: flows}
		if withSnapshot == nil || *withSnapshot {
			result.snapshotResult, err = renderSnapshot(d, snapshotView{}, 0, defaultBytes, budget-jsonsize.Of(result))
		}
		return result, err
	})
}

type historyArgs struct {
	Action   string `json:"action"`
	Snapshot *bool  `json:"snapshot"`
}

func history(ctx context.Context, e *env, args historyArgs) (reply, error) {
	if args.Action == "list" {
		return listHistory(ctx, e)
	}
	tab, err := anyTab(ctx, e)
	if err == nil {
		err = map[string]func(context.Context) error{"back": tab.Back, "forward": tab.Forward, "reload": tab.Reload}[args.Action](ctx)
	}
	if err != nil {
		return reply{}, err
	}
	e.Knowledge.Did(tab, a11y.Step{Type: a11y.StepType(args.Action)})
	return describeArrival(ctx, e, tab, args.Snapshot)
}

type historyResult struct {
	Entries []tabs.HistoryEntry `json:"entries"`
}

func listHistory(ctx context.Context, e *env) (reply, error) {
	tab, err := e.Tab(ctx, "")
	if err != nil {
		return reply{}, err
	}
	entries, err := tab.History(ctx)
	if err != nil {
		return reply{}, err
	}
	return bounded(defaultBytes, func(budget int) (historyResult, error) {
		return historyResult{fitting(entries, budget-jsonsize.Of(historyResult{}))}, nil
	})
}
