package view

import (
	"cmp"
	"strings"

	"github.com/seawall/seawall/internal/clip"
	"github.com/seawall/seawall/internal/page"
)

// each calls visit for the elements under root in reading order, through frames.
func each(root *page.Node, visit func(*page.Node)) {
	for n := range root.Subtree() {
		if n.IsElement() {
			visit(n)
		}
		if n.Frame != nil {
			each(n.Frame.Root, visit)
		}
	}
}

// Link is a link of a page.
type Link struct {
	Ref    string `json:"ref"`
	Text   string `json:"text"`
	URL    string `json:"url"`
	Hidden bool   `json:"hidden,omitempty"`
}

// Links returns every link under root.
func Links(root *page.Node) []Link {
	links := []Link{}
	each(root, func(n *page.Node) {
		if (n.Tag == "a" || n.Tag == "area") && n.Has("href") {
			links = append(links, Link{n.Ref(), cmp.Or(n.Label(), n.Preview(200)), clip.Text(n.Address(), maxValue), !Shows(n)})
		}
	})
	return links
}

// Form is a form with its controls. Controls outside any form come in one that has no ref.
type Form struct {
	Ref      string    `json:"ref,omitempty"`
	Name     string    `json:"name,omitempty"`
	Method   string    `json:"method,omitempty"`
	Action   string    `json:"action,omitempty"`
	Controls []Control `json:"controls"`
}

// Control is a form control.
type Control struct {
	Ref       string   `json:"ref"`
	Type      string   `json:"type"`
	Name      string   `json:"name,omitempty"`
	Label     string   `json:"label,omitempty"`
	Required  bool     `json:"required,omitempty"`
	Disabled  bool     `json:"disabled,omitempty"`
	Hidden    bool     `json:"hidden,omitempty"`
	Checked   *bool    `json:"checked,omitempty"`
	Sensitive bool     `json:"sensitive,omitempty"`
	Value     string   `json:"value,omitempty"`
	Options   []Option `json:"options,omitempty"`
	// MoreOptions counts the options that max_bytes left no room for.
	MoreOptions int `json:"more_options,omitempty"`
}

// Option is an option of a select element.
type Option struct {
	Value    string `json:"value"`
	Label    string `json:"label"`
	Selected bool   `json:"selected,omitempty"`
}

// FormOf returns the form that a control belongs to, or nil.
func FormOf(n *page.Node) *page.Node {
	if named := n.ByID("form"); named != nil && named.Tag == "form" {
		return named
	}
	return n.Closest(func(a *page.Node) bool { return a.Tag == "form" })
}

// drawnControls are the roles of fields that a page draws itself.
var drawnControls = map[string]bool{"checkbox": true, "radio": true, "switch": true, "combobox": true, "slider": true, "spinbutton": true}

// Forms returns every form under root.
func Forms(root *page.Node) []Form {
	forms := []Form{}
	places := map[*page.Node]int{}
	each(root, func(n *page.Node) {
		holdsValue := n.IsField() || n.IsEditor() || drawnControls[n.Role()]
		if !holdsValue && n.Tag != "form" && n.Tag != "button" {
			return
		}
		owner := FormOf(n)
		if !holdsValue && owner == nil {
			return
		}
		if _, ok := places[owner]; !ok {
			form := Form{Controls: []Control{}}
			if owner != nil {
				form.Ref, form.Name = owner.Ref(), cmp.Or(owner.Name(), clip.Text(owner.Attr("name"), maxContext))
				form.Method, form.Action = clip.Text(strings.ToUpper(cmp.Or(owner.Attr("method"), "get")), 8), clip.Text(owner.Address(), maxValue)
			}
			places[owner], forms = len(forms), append(forms, form)
		}
		if n.Tag != "form" {
			form := &forms[places[owner]]
			form.Controls = append(form.Controls, control(n))
		}
	})
	return forms
}

func control(n *page.Node) Control {
	it := Describe(n)
	c := Control{
		Ref: n.Ref(), Type: cmp.Or(n.InputType(), n.Tag), Name: clip.Text(n.Attr("name"), maxContext), Label: it.Name, Required: it.Required,
		Disabled: it.Disabled, Hidden: !Shows(n), Checked: it.Checked, Sensitive: it.Sensitive, Value: it.Value,
	}
	if c.Checked != nil {
		c.Value = clip.Text(n.Text, maxValue)
	}
	if n.IsEditor() {
		c.Type = "editor"
	} else if !n.IsField() && drawnControls[n.Role()] {
		c.Type = n.Role()
	}
	for _, o := range n.Options() {
		c.Options = append(c.Options, Option{clip.Text(o.OptionValue(), 200), clip.Text(o.OptionLabel(), 200), o.Selected()})
	}
	return c
}
