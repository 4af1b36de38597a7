package tools

import (
	"strings"

	"github.com/seawall/seawall/a11y"
	"github.com/seawall/seawall/internal/clip"
	"github.com/seawall/seawall/internal/jsonsize"
)

// pager returns the part of some content that starts at from and fits a budget, where the next part starts, and where the content ends.
type pager func(from, budget int) (part any, next, end int)

// textPager ends a part at a line's end or a space, where there is one near.
func textPager(text string) pager {
	return func(from, budget int) (any, int, int) {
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
}

func linkPager(links []a11y.Link) pager {
	return func(from, budget int) (any, int, int) {
		rest := links[min(from, len(links)):]
		part := fitting(rest, budget)
		if len(part) == 0 && len(rest) > 0 {
			first := rest[0]
			first.Text, first.URL = clip.Text(first.Text, budget/4), clip.Text(first.URL, budget/3)
			part = []a11y.Link{first}
		}
		return part, from + len(part), len(links)
	}
}

// formPager counts in controls. A form that goes on over a part's end is repeated with the rest of them.
func formPager(forms []a11y.Form) pager {
	return func(from, budget int) (any, int, int) {
		part, next, end := []a11y.Form{}, from, 0
		for _, form := range forms {
			start := end
			end += max(1, len(form.Controls))
			if next < start || next >= end {
				continue
			}
			rest, isFirst := form.Controls[next-start:], len(part) == 0
			form.Controls = []a11y.Control{}
			if isFirst {
				form.Action = clip.Text(form.Action, budget/4)
			}
			budget -= jsonsize.Of(form) + len(",")
			shown := fitting(rest, budget)
			noneFits := len(shown) == 0 && len(rest) > 0
			switch {
			case !isFirst && (budget < 0 || noneFits):
				continue
			case noneFits:
				shown = []a11y.Control{shortenControl(rest[0], budget)}
			}
			form.Controls = append(form.Controls, shown...)
			part, next, budget = append(part, form), next+max(1, len(shown)), budget-jsonsize.Of(shown)
		}
		return part, next, end
	}
}

// shortenControl cuts a control that is too large for a part of its own.
func shortenControl(c a11y.Control, budget int) a11y.Control {
	options := c.Options
	c.Label, c.Value = clip.Text(c.Label, budget/6), clip.Text(c.Value, budget/6)
	c.Options, c.MoreOptions = nil, len(options)
	c.Options = fitting(options, budget-jsonsize.Of(c)-len(`,"options":[]`))
	c.MoreOptions -= len(c.Options)
	return c
}
