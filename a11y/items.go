package a11y

import (
	"github.com/seawall/seawall/internal/edge"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/page/view"
)

// Role is an ARIA role, such as "button", or "text". It is never a page's own text.
type Role string

// Item is a control, heading, alert, dialog, frame or run of text.
type Item struct {
	Ref  Ref  `json:"ref,omitempty"`
	Role Role `json:"role"`
	// Level is a heading's level.
	Level int `json:"level,omitempty"`
	// Name is the accessible name, or the text.
	Name string `json:"name,omitempty"`
	// Type is the type of an input, such as "email".
	Type string `json:"type,omitempty"`
	// Clickable marks an element that reacts to the pointer, though its role does not say so.
	Clickable bool `json:"clickable,omitempty"`
	Required  bool `json:"required,omitempty"`
	Disabled  bool `json:"disabled,omitempty"`
	ReadOnly  bool `json:"readonly,omitempty"`
	Invalid   bool `json:"invalid,omitempty"`
	// Checked, Expanded and Pressed are nil where the state does not apply.
	Checked  *bool `json:"checked,omitempty"`
	Mixed    bool  `json:"mixed,omitempty"`
	Expanded *bool `json:"expanded,omitempty"`
	Pressed  *bool `json:"pressed,omitempty"`
	Selected bool  `json:"selected,omitempty"`
	// Sensitive marks a field for a secret. Its Value is firewall.Marker, unless it is empty.
	Sensitive bool     `json:"sensitive,omitempty"`
	Value     string   `json:"value,omitempty"`
	Options   []string `json:"options,omitempty"`
	// Context tells a control from others of the same name, such as the text of its row.
	Context string `json:"context,omitempty"`
	// Withheld marks a frame that could not be read.
	Withheld bool `json:"withheld,omitempty"`
	// Covered marks a control behind a modal dialog.
	Covered bool `json:"covered,omitempty"`
	// More says what the item leaves out, such as the rows of a virtual list, and how to get it.
	More string `json:"more,omitempty"`
	// Children are the items of a dialog or frame, in a [Document.Tree].
	Children []Item `json:"children,omitempty"`
}

// Scope selects items. The zero value selects the controls, headings and alerts of the whole page.
type Scope struct {
	// Ref narrows the scope to one element.
	Ref          Ref  `json:"ref,omitempty"`
	IncludeText  bool `json:"include_text,omitempty"`
	ViewportOnly bool `json:"viewport_only,omitempty"`
}

// Position is where a part of a long list of items starts. It also holds in a
// later Document of the same page. The zero value is the start.
type Position struct {
	Index int
	// Ref is the item at Index, which keeps the place when others come or go before it.
	Ref Ref
	// Offset counts the bytes of a long text that earlier parts held.
	Offset int
}

// Items returns every item in the scope, as a flat list in reading order.
func (d *Document) Items(scope Scope) ([]Item, error) {
	return viewOf(d, scope.Ref, func(_ *page.Page, root *page.Node) ([]Item, error) {
		items := view.List(root, edge.Convert[view.Scope](scope))
		for i, it := range items {
			items[i] = it.Shown()
		}
		return edge.ConvertAll[Item](items), nil
	})
}

// Tree returns as many items as make about maxBytes of JSON, nested by dialog
// and frame. next is where the rest starts, or nil if there is none.
func (d *Document) Tree(scope Scope, from Position, maxBytes int) (tree []Item, next *Position, err error) {
	return part(d, scope, from, func(items []*view.Item, start view.Position) ([]Item, view.Position) {
		tree, next := view.Tree(items, start, maxBytes)
		return edge.ConvertAll[Item](tree), next
	})
}

// Lines is Tree as text, with one line for each item. It takes a model fewer tokens.
func (d *Document) Lines(scope Scope, from Position, maxBytes int) (lines string, next *Position, err error) {
	return part(d, scope, from, func(items []*view.Item, start view.Position) (string, view.Position) {
		return view.Lines(items, start, maxBytes)
	})
}

func part[T any](d *Document, scope Scope, from Position, take func([]*view.Item, view.Position) (T, view.Position)) (taken T, next *Position, err error) {
	taken, err = viewOf(d, scope.Ref, func(p *page.Page, root *page.Node) (taken T, err error) {
		items, _ := page.KeepView(p, scope, func() ([]*view.Item, error) { return view.List(root, edge.Convert[view.Scope](scope)), nil })
		start, err := view.Position{Index: max(0, from.Index), Item: string(from.Ref), Skip: from.Offset}.Locate(p, items)
		if err != nil {
			return taken, err
		}
		taken, end := take(items, start)
		if end.Index < len(items) {
			next = &Position{end.Index, Ref(end.Item), end.Skip}
		}
		return taken, nil
	})
	return taken, next, err
}
