package knowledge

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/seawall/seawall/a11y"
	"github.com/seawall/seawall/internal/chrome/read"
	"github.com/seawall/seawall/internal/edge"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/flow"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/page/view"
	"github.com/seawall/seawall/internal/redact"
	"github.com/seawall/seawall/internal/sitemap"
)

// SaveOptions are the arguments of save_flow.
type SaveOptions struct {
	Name        string         `json:"name"`
	Description string         `json:"description"`
	Inputs      []flow.Input   `json:"inputs"`
	Extract     []flow.Extract `json:"extract"`
}

// SaveFlow saves the trail, in the place of any flow of that name, and returns how many steps it has.
func (s *Session) SaveFlow(ctx context.Context, o SaveOptions) (steps int, err error) {
	if _, err := s.store.FlowPath(o.Name); err != nil {
		return 0, s.browser.Error(err)
	}
	return edge.Guard(s.browser, "", func() (int, error) {
		f, err := s.trail.flow(o)
		if err == nil {
			err = s.redact(f)
		}
		var text []byte
		if err == nil {
			text, err = f.Marshal()
		}
		if err != nil {
			return 0, fault.New(fault.InvalidArguments, "The flow was not saved: %v.", err)
		}
		if tab := s.browser.Raw.Current(); tab != nil && len(f.Extract) > 0 {
			p, err := read.Page(ctx, tab)
			if err == nil {
				_, err = extract(ctx, p, f.Extract)
			}
			if err != nil {
				return 0, err
			}
		}
		return len(f.Steps), s.store.saveFlow(o.Name, text)
	})
}

// flow makes a flow of the trail, and leaves that as it is.
func (t *trail) flow(o SaveOptions) (*flow.Flow, error) {
	switch {
	case len(t.steps) == 0:
		return nil, errors.New("there is nothing to save; start with browser_navigate")
	case t.gap != "":
		return nil, errors.New(t.gap + ". Start again with browser_navigate")
	}
	f := &flow.Flow{Description: o.Description, Site: page.OriginOf(t.steps[0].URL), Extract: o.Extract}
	relative := func(address string) string {
		if rest, ok := strings.CutPrefix(address, f.Site); ok && page.OriginOf(address) == f.Site {
			return "/" + strings.TrimPrefix(rest, "/")
		}
		return address
	}
	var values []string
	for _, in := range o.Inputs {
		values = append(values, in.Value)
	}
	pattern := func(address string) string {
		if page.OriginOf(address) == "" {
			return ""
		}
		return relative(page.OriginOf(address) + sitemap.Pattern(address, values))
	}
	for _, r := range t.steps {
		var step flow.Step
		if text, err := json.Marshal(r.Step); err != nil || json.Unmarshal(text, &step) != nil { // a copy that shares nothing
			return nil, errors.New("a step cannot be written")
		}
		if step.Type == flow.Navigate {
			step.URL = relative(strings.TrimSpace(step.URL))
		}
		if step.Before.URL, step.After.URL = pattern(step.Before.URL), pattern(step.After.URL); step.After.URL == step.Before.URL || step.After.Closes {
			step.After.URL = ""
		}
		for _, text := range slices.Backward(r.rowTexts) { // a row is best known by an input
			if slices.ContainsFunc(o.Inputs, func(in flow.Input) bool { return in.In(text) }) {
				step.Target.Row = text
			}
		}
		f.Steps = append(f.Steps, step)
	}
	// An earlier step is confirmed by the next one's target, and the last by what is extracted, if anything is.
	if last := &f.Steps[len(f.Steps)-1]; t.after != nil && len(o.Extract) == 0 && last.After == (flow.After{}) && sends(last.Step) {
		last.After.Shows = confirmation(t.before, t.after, values)
	}
	return f, f.Parameterize(o.Inputs)
}

func sends(step a11y.Step) bool {
	return step.Submit || step.Type == a11y.StepClick || step.Type == a11y.StepSubmit || step.Type == a11y.StepPress
}

// confirmation returns the first words of the message that a step brought up, or "".
func confirmation(before, after *page.Page, inputs []string) string {
	changes := view.Diff(before, after, view.Typed{})
	items := slices.Concat(changes.Added, changes.Changed)
	i := slices.IndexFunc(items, func(it *view.Item) bool { return it.Role == "status" || it.Role == "alert" })
	if i < 0 && len(items) == 1 && items[0].Role == "text" {
		i = 0
	}
	if i < 0 {
		return ""
	}
	words := strings.Fields(items[i].Name)
	isData := func(word string) bool {
		return strings.ContainsAny(word, "0123456789[@…") || sitemap.Repeats(word, inputs) || sitemap.Repeats(strings.Join(inputs, " "), []string{word})
	}
	if end := slices.IndexFunc(words, isData); end >= 0 {
		words = words[:end]
	}
	if len(words) == 0 {
		return ""
	}
	return strings.TrimRight(strings.Join(words[:min(len(words), 2)], " "), ".,:!") + "…"
}

// redact passes a flow through the firewall, and refuses one that would have to type or open what it may not store.
func (s *Session) redact(f *flow.Flow) error {
	pass := s.browser.Engine().Pass(redact.Options{})
	for i := range f.Steps {
		step := &f.Steps[i]
		if step.Type == flow.Navigate && redact.HasMarker(pass.URL(flow.WithoutInputs(f.Absolute(step.URL)))) {
			return fmt.Errorf("the URL of step %d holds a secret or a hidden value; list that part under inputs", i+1)
		}
		if slices.ContainsFunc(step.Entered(), func(text *string) bool { return redact.HasMarker(pass.Text(*text)) }) && step.Type != a11y.StepWait {
			return fmt.Errorf("step %d types a secret or a hidden value; use a named secret there, or list the text under inputs", i+1)
		}
	}
	f.Redact(pass.Text)
	return nil
}
