// Package a11y reads a tab as a redacted accessibility tree, and acts on it with trusted input.
//
// Start with [Read], whose [Document] has a view for each job: items, selectors,
// search, Markdown, links and forms. [Do] performs steps and reports what they
// changed, and [Wait] waits for the page. [Snapshot], [Click], [Type] and
// [Select] are shorter forms of those. Errors are [*tabs.Error].
package a11y

import (
	"context"

	"github.com/seawall/seawall/internal/chrome/act"
	"github.com/seawall/seawall/tabs"
)

// Page is a tab at one moment. All its text has passed the firewall.
type Page struct {
	URL, Title string
	// Nodes are the controls, headings, alerts and runs of text, in reading order, of every frame.
	Nodes []Node
}

// Node is an element of a Page. [Item] says more of one.
type Node struct {
	// Ref names the element for as long as it lives.
	Ref string
	// Role is an ARIA role, such as "button", or "text".
	Role string
	// Name is the accessible name, or the text.
	Name string
	// Value is a field's value. That of a sensitive field is firewall.Marker, unless it is empty.
	Value     string
	Sensitive bool
}

// Snapshot reads the tab as a flat list of nodes.
func Snapshot(ctx context.Context, tab *tabs.Tab) (*Page, error) {
	d, err := Read(ctx, tab)
	if err != nil {
		return nil, err
	}
	items, err := d.Items(Scope{IncludeText: true})
	if err != nil {
		return nil, err
	}
	p := &Page{URL: d.URL, Title: d.Title}
	for _, it := range items {
		p.Nodes = append(p.Nodes, Node{string(it.Ref), string(it.Role), it.Name, it.Value, it.Sensitive})
	}
	return p, nil
}

// Find returns the first node with that role and name.
func (p *Page) Find(role, name string) (Node, bool) {
	for _, n := range p.Nodes {
		if n.Role == role && n.Name == name {
			return n, true
		}
	}
	return Node{}, false
}

// Click clicks an element, and waits for the navigation or requests that it sets off.
func Click(ctx context.Context, tab *tabs.Tab, ref string) error {
	return perform(ctx, tab, Step{Type: StepClick, Ref: Ref(ref)})
}

// Type replaces a field's value. What is typed into a sensitive field is redacted from then on, wherever it turns up.
func Type(ctx context.Context, tab *tabs.Tab, ref, text string) error {
	return perform(ctx, tab, Step{Type: StepFill, Ref: Ref(ref), Text: &text})
}

// Select chooses an option of a drop-down by its value or label.
func Select(ctx context.Context, tab *tabs.Tab, ref, value string) error {
	return perform(ctx, tab, Step{Type: StepSelect, Ref: Ref(ref), Value: &value})
}

// perform is Do with no result, so the events that the step caused stay for a later one.
func perform(ctx context.Context, tab *tabs.Tab, step Step) error {
	_, err := Actor{Tab: tab}.run(ctx, func(r *act.Runner) (Result, error) { return Result{}, doStep(ctx, r, step) })
	return err
}
