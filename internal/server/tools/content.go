package tools

import (
	"cmp"
	"context"
	"time"

	"github.com/seawall/seawall/a11y"
	"github.com/seawall/seawall/files"
	"github.com/seawall/seawall/internal/jsonsize"
	"github.com/seawall/seawall/internal/server/dispatch"
	"github.com/seawall/seawall/tabs"
)

var contentWave = map[string]dispatch.Handler{
	"browser_page_content":   dispatch.Typed(needsBrowser, pageContent),
	"browser_search_in_page": dispatch.Typed(needsBrowser, search),
	"browser_wait":           dispatch.Typed(needsBrowser, wait),
	"browser_observe":        dispatch.Typed(needsBrowser, observe),
}

type contentView struct {
	Format string   `json:"format,omitempty"`
	Reader bool     `json:"reader,omitempty"`
	Ref    a11y.Ref `json:"ref,omitempty"`
}

type contentArgs struct {
	contentView
	paged
}

type contentResult struct {
	heading
	Content any             `json:"content"` // a string, []a11y.Link or []a11y.Form
	Omitted []a11y.Omission `json:"omitted,omitempty"`
	more
}

func pageContent(ctx context.Context, e *env, args contentArgs) (reply, error) {
	from, err := resume(args.Cursor, &args.contentView)
	if err != nil {
		return reply{}, err
	}
	d, err := readPage(ctx, e, args.Ref)
	if err != nil {
		return reply{}, err
	}
	var omitted []a11y.Omission
	partAt, err := pdfPager(ctx, e, args.contentView)
	if err == nil && partAt == nil {
		if partAt, err = contentPager(ctx, d, args.contentView); err == nil {
			omitted, err = d.Omissions(args.Ref)
		}
	}
	if err != nil {
		return reply{}, err
	}
	maxBytes := cmp.Or(args.MaxBytes, defaultBytes)
	omitted = fitting(omitted, maxBytes/4)
	return bounded(maxBytes, func(budget int) (contentResult, error) {
		result := contentResult{heading: headingOf(d, maxBytes), Omitted: omitted, more: longestMore(args.contentView)}
		part, next, end := partAt(from, budget-jsonsize.Of(result))
		result.Content, result.more = part, more{}
		if next < end {
			result.more = continued(next, args.contentView)
		}
		return result, nil
	})
}

// pdfPager returns nil unless the view is of the text of a tab that shows a PDF.
func pdfPager(ctx context.Context, e *env, v contentView) (pager, error) {
	if v.Format == "links" || v.Format == "forms" {
		return nil, nil
	}
	tab, err := e.Tab(ctx, v.Ref)
	if err != nil {
		return nil, err
	}
	content, isPDF, err := files.ReadShown(ctx, tab, files.Options{})
	if !isPDF {
		return nil, err
	}
	return textPager(content.Text), err
}

func contentPager(ctx context.Context, d *a11y.Document, v contentView) (pager, error) {
	options := a11y.ContentOptions{Ref: v.Ref, Reader: v.Reader}
	switch v.Format {
	case "links":
		links, err := d.Links(v.Ref)
		return linkPager(links), err
	case "forms":
		forms, err := d.Forms(v.Ref)
		return formPager(forms), err
	case "text":
		text, err := d.Text(options)
		return textPager(text), err
	case "html":
		html, err := d.HTML(options)
		return textPager(html), err
	}
	markdown, err := d.Markdown(ctx, options)
	return textPager(markdown), err
}

type searchArgs struct {
	Pattern       string `json:"pattern"`
	CaseSensitive bool   `json:"case_sensitive"`
	MaxMatches    int    `json:"max_matches"`
}

type searchResult struct {
	Matches []a11y.Match    `json:"matches"`
	Total   int             `json:"total_matches"`
	Omitted []a11y.Omission `json:"omitted,omitempty"` // where the search could not look
}

func search(ctx context.Context, e *env, args searchArgs) (reply, error) {
	d, err := readPage(ctx, e, "")
	if err != nil {
		return reply{}, err
	}
	matches, total, err := d.Search(args.Pattern, a11y.SearchOptions{CaseSensitive: args.CaseSensitive, Limit: args.MaxMatches})
	if err != nil {
		return reply{}, err
	}
	omitted, err := d.Omissions("")
	if err != nil {
		return reply{}, err
	}
	return bounded(defaultBytes, func(budget int) (searchResult, error) {
		result := searchResult{Total: total, Omitted: omitted}
		result.Matches = fitting(matches, budget-jsonsize.Of(result))
		return result, nil
	})
}

type waitArgs struct {
	Text      string `json:"text"`
	Selector  string `json:"selector"`
	URL       string `json:"url"`
	State     string `json:"state"`
	MS        *int   `json:"ms"`
	TimeoutMS *int   `json:"timeout_ms"`
}

type waitResult struct {
	WaitedMS int64    `json:"waited_ms"`
	Ref      a11y.Ref `json:"ref,omitempty"`
}

func wait(ctx context.Context, e *env, args waitArgs) (reply, error) {
	actor, err := actorFor(ctx, e, "")
	if err != nil {
		return reply{}, err
	}
	began := time.Now()
	found, err := actor.Wait(ctx, a11y.Condition{
		Text: args.Text, Selector: args.Selector, URL: args.URL, Gone: args.State == "hidden",
		Delay: duration(args.MS), Timeout: duration(args.TimeoutMS),
	})
	if err == nil {
		step := a11y.Step{Type: a11y.StepWait, Selector: args.Selector, URL: args.URL, State: args.State, MS: args.MS, TimeoutMS: args.TimeoutMS}
		if args.Text != "" {
			step.Text = &args.Text
		}
		e.Knowledge.Did(actor.Tab, step)
	}
	return dispatch.Value(waitResult{time.Since(began).Milliseconds(), found}), err
}

// duration is 0, which selects the default, only if no time was given.
func duration(ms *int) time.Duration {
	if ms == nil {
		return 0
	}
	return max(time.Duration(*ms)*time.Millisecond, time.Nanosecond)
}

type observeArgs struct {
	Kinds []tabs.EventKind `json:"kinds"`
	Limit int              `json:"limit"`
}

type observeResult struct {
	Events    []tabs.Event `json:"events"`
	Truncated bool         `json:"truncated"`
}

func observe(ctx context.Context, e *env, args observeArgs) (reply, error) {
	tab, err := e.Tab(ctx, "")
	if err != nil {
		return reply{}, err
	}
	events, hasOlder, err := tab.Events(ctx, tabs.EventFilter{Kinds: args.Kinds, Limit: args.Limit, AllTabs: e.TabID == ""})
	if err != nil {
		return reply{}, err
	}
	return bounded(defaultBytes, func(budget int) (observeResult, error) {
		shown := newestEvents(events, budget-jsonsize.Of(observeResult{}))
		return observeResult{shown, hasOlder || len(shown) < len(events)}, nil
	})
}
