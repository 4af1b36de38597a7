// Package a11y reads a tab as a redacted accessibility tree, and acts on its nodes with trusted input.
package a11y

import (
	"context"

	"github.com/seawall/seawall/internal/chrome/act"
	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/chrome/read"
	"github.com/seawall/seawall/internal/page/view"
	"github.com/seawall/seawall/tabs"
)

// Page is a tab at one moment. All its text has passed the firewall.
type Page struct {
	URL, Title string
	// Nodes are the controls, headings, alerts and runs of text, in reading order, of every frame.
	Nodes []Node
}

// Node is an element of a Page.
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

// Snapshot reads the tab.
func Snapshot(ctx context.Context, tab *tabs.Tab) (*Page, error) {
	inner := (*browser.Tab)(tab)
	p, err := read.Page(ctx, inner)
	if err != nil {
		return nil, inner.Session().Redacted(err)
	}
	out := &Page{URL: p.URL, Title: p.Title}
	pass := p.Pass() // a name may join texts that are a secret only together
	for _, it := range view.List(p.Root.Root, view.Scope{IncludeText: true}) {
		out.Nodes = append(out.Nodes, Node{it.Node().Ref(), it.Role, pass.Text(it.Name), pass.Text(it.Value), it.Sensitive})
	}
	return out, nil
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
	return do(ctx, tab, act.Step{Type: "click", Ref: ref})
}

// Type replaces a field's value. What is typed into a sensitive field is redacted from then on, wherever it turns up.
func Type(ctx context.Context, tab *tabs.Tab, ref, text string) error {
	return do(ctx, tab, act.Step{Type: "fill", Ref: ref, Condition: act.Condition{Text: &text}})
}

// Select chooses an option of a drop-down by its value or label.
func Select(ctx context.Context, tab *tabs.Tab, ref, value string) error {
	return do(ctx, tab, act.Step{Type: "select", Ref: ref, Value: &value})
}

func do(ctx context.Context, tab *tabs.Tab, step act.Step) error {
	r := act.Runner{Tab: (*browser.Tab)(tab)}
	err := r.Start(ctx)
	if err == nil {
		err = r.Do(ctx, step)
	}
	return r.Tab.Session().Redacted(err)
}
