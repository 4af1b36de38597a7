package protocol

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/seawall/seawall/internal/clip"
	"github.com/seawall/seawall/internal/jsonsize"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/page/view"
)

type contentView struct {
	Format string `json:"format,omitempty"`
	Reader bool   `json:"reader,omitempty"`
	Ref    string `json:"ref,omitempty"`
}

type contentArgs struct {
	contentView
	paged
}

type contentResult struct {
	heading
	Content any `json:"content"` // text, links or forms
	more
}

func pageContent(ctx context.Context, c *call, args contentArgs) (result contentResult, err error) {
	from, err := resume(args.Cursor, &args.contentView)
	if err != nil {
		return result, err
	}
	p, err := c.read(ctx, args.Ref)
	if err != nil {
		return result, err
	}
	root, err := view.Root(p, args.Ref)
	if err != nil {
		return result, err
	}
	maxBytes := cmp.Or(args.MaxBytes, defaultBytes)
	result = contentResult{heading: headingOf(p, maxBytes), more: longest(args.contentView)}
	budget := c.budget(maxBytes, result)
	var next, end int
	switch args.Format {
	case "links":
		result.Content, next, end = pageOfLinks(view.Links(root), from, budget)
	case "forms":
		result.Content, next, end = pageOfForms(view.Forms(root), from, budget)
	default:
		text, err := render(ctx, root, args.contentView)
		if err != nil {
			return result, err
		}
		// Markup can put side by side what the page kept apart, so the whole is inspected before it is cut.
		result.Content, next, end = pageOfText(c.pass().Text(text), from, budget)
	}
	result.more = continued(next, end, args.contentView)
	return result, nil
}

func render(ctx context.Context, root *page.Node, v contentView) (string, error) {
	switch v.Format {
	case "text":
		return view.Text(root, v.Reader), nil
	case "html":
		return view.HTML(root, v.Reader)
	}
	return view.Markdown(ctx, root, v.Reader)
}

// pageOfText ends a page at a line's end or a space, where there is one near.
func pageOfText(text string, from, budget int) (part string, next, end int) {
	from = clip.Boundary(text, from)
	rest := text[from:]
	size := max(jsonsize.Prefix(rest, budget), clip.Boundary(rest, 16))
	for _, gap := range []string{"\n", " "} {
		if at := strings.LastIndex(rest[:size], gap); size < len(rest) && at > size*3/4 {
			size = at + 1
			break
		}
	}
	return rest[:size], from + size, len(text)
}

func pageOfLinks(links []view.Link, from, budget int) (part []view.Link, next, end int) {
	rest := links[min(from, len(links)):]
	fit := jsonsize.Fit(rest, budget)
	if fit == 0 && len(rest) > 0 {
		fit, rest[0].Text, rest[0].URL = 1, clip.Text(rest[0].Text, budget/4), clip.Text(rest[0].URL, budget/3)
	}
	return rest[:fit], from + fit, len(links)
}

// pageOfForms counts in controls. A form that goes on over a page's end is repeated with the rest of them.
func pageOfForms(forms []view.Form, from, budget int) (part []view.Form, next, end int) {
	part, next = []view.Form{}, from
	for _, form := range forms {
		start, controls := end, form.Controls
		if end += max(1, len(controls)); end <= next || next < start {
			continue
		}
		controls, form.Controls = controls[next-start:], []view.Control{}
		if len(part) == 0 {
			form.Action = clip.Text(form.Action, budget/4)
		}
		budget -= jsonsize.Of(form) + len(",")
		fit := jsonsize.Fit(controls, budget)
		if fit == 0 && len(part) == 0 && len(controls) > 0 {
			first := &controls[0]
			first.Label, first.Value = clip.Text(first.Label, budget/6), clip.Text(first.Value, budget/6)
			options := first.Options
			first.Options, first.MoreOptions = nil, len(options)
			kept := jsonsize.Fit(options, budget-jsonsize.Of(first)-len(`,"options":[]`))
			first.Options, first.MoreOptions, fit = options[:kept], len(options)-kept, 1
		}
		if len(part) > 0 && (budget < 0 || (fit == 0 && len(controls) > 0)) {
			continue
		}
		form.Controls = slices.Clip(controls[:fit])
		part, next, budget = append(part, form), next+max(1, fit), budget-jsonsize.Of(form.Controls)
	}
	return part, next, end
}
