package knowledge

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/seawall/seawall/a11y"
	"github.com/seawall/seawall/internal/chrome/act"
	"github.com/seawall/seawall/internal/clip"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/flow"
	"github.com/seawall/seawall/internal/jsonsize"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/page/signs"
	"github.com/seawall/seawall/internal/page/view"
	"github.com/seawall/seawall/internal/sitemap"
)

// ready says why a step cannot begin on a page, or returns nil.
func (p *player) ready(ctx context.Context, step flow.Step, now *page.Page) error {
	if !p.isAt(step.Before.URL, now) {
		return fault.New(fault.NotFound, "The step is meant for the page %s, and the tab shows another.", step.Before.URL)
	}
	for _, target := range []*signs.Target{step.Target, step.DropOn} {
		if target != nil && step.Type != a11y.StepWait {
			if _, err := signs.Find(ctx, now, *target); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *player) isAt(pattern string, now *page.Page) bool {
	return pattern == "" || sitemap.Matches(p.flow.Absolute(pattern), now.URL)
}

// refused says how the page turned a step down, or returns nil.
func (p *player) refused(ctx context.Context, r *act.Runner, i int) error {
	step, last := p.flow.Steps[i], r.Last()
	switch {
	case step.Type == a11y.StepWait:
		return nil
	case last.Dialog && !step.After.Dialog && step.Dialog == "" && step.DialogText == nil:
		return fault.New(fault.NotApplied, "The page opened a dialog that the flow does not know, and it was dismissed.")
	case r.Tab.Closed():
		return nil
	}
	if why := r.WhyUnsent(ctx); why != "" {
		return fault.New(fault.NotApplied, "The form was not sent, as it is not valid: %s.", why)
	}
	// No later step would notice that the last one failed.
	if i == len(p.flow.Steps)-1 && len(p.flow.Extract) == 0 && step.After == (flow.After{}) && sends(step.Step) {
		changes := view.Diff(last.Before, last.After, view.Typed{})
		if slices.ContainsFunc(slices.Concat(changes.Added, changes.Changed), func(it *view.Item) bool { return it.Invalid }) {
			return fault.New(fault.NotApplied, "The page marks a field as not valid.")
		}
	}
	return nil
}

// done says what has yet to follow from a step, or returns nil.
func (p *player) done(r *act.Runner, i int, now *page.Page) error {
	step := p.flow.Steps[i]
	after, last := step.After, act.Taken{}
	if !step.Moves() {
		last = r.Last()
	}
	// A page may pass through an address too quickly to be seen there.
	movedOn := i+1 < len(p.flow.Steps) && p.flow.Steps[i+1].Tab == step.Tab && p.flow.Steps[i+1].Before.URL != "" &&
		p.flow.Steps[i+1].Before != step.Before && p.isAt(p.flow.Steps[i+1].Before.URL, now)
	var missing string
	switch {
	case !p.isAt(after.URL, now) && !movedOn:
		missing = "the page " + after.URL
	case after.Download && !last.Download && !step.Moves():
		missing = "a download"
	case after.Dialog && !last.Dialog:
		missing = "a dialog"
	case after.Popup && !last.Popup:
		missing = "a popup"
	case after.Closes:
		missing = "the tab closing"
	case after.Shows != "" && !shows(now, after.Shows):
		missing = "the text " + strconv.Quote(after.Shows)
	default:
		return nil
	}
	return fault.New(fault.NotApplied, "The step should have led to %s, and did not.", missing)
}

func shows(p *page.Page, pattern string) bool {
	return slices.ContainsFunc(view.List(p.Root.Root, view.Scope{IncludeText: true}), func(it *view.Item) bool {
		return signs.Matches("…"+pattern+"…", strings.Join(strings.Fields(it.Name), " "))
	})
}

// extract reads the extracts from a page. It fails if one without each matches nothing that shows.
func extract(ctx context.Context, p *page.Page, extracts []flow.Extract) (map[string]any, error) {
	data := map[string]any{}
	for _, e := range extracts {
		found, err := p.Query(ctx, e.Selector)
		if err != nil {
			return nil, err
		}
		texts := []string{}
		for _, n := range slices.DeleteFunc(found, func(n *page.Node) bool { return !view.Shows(n) }) {
			if n.IsField() {
				texts = append(texts, n.Value())
			} else {
				texts = append(texts, strings.TrimSpace(view.Text(n, false)))
			}
		}
		switch {
		case e.Each:
			data[e.Name] = texts
		case len(texts) == 0:
			return nil, fault.New(fault.NotFound, "The selector of the extract %s matches nothing that the page shows.", e.Name)
		default:
			data[e.Name] = texts[0]
		}
	}
	return data, nil
}

// Cut returns the run within a budget of JSON bytes, and whether its data had to be shortened.
func (r Run) Cut(budget int) (_ Run, truncated bool) {
	whole := r.Data
	for share := budget; jsonsize.Of(r) > budget && share > 0; share = share * 3 / 4 {
		r.Data, truncated = map[string]any{}, true
		for name, value := range whole {
			switch value := value.(type) {
			case string:
				r.Data[name] = clip.Text(value, share)
			case []string:
				r.Data[name] = value[:jsonsize.Fit(value, share)]
			}
		}
	}
	return r, truncated
}
