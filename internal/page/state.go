package page

import (
	"strconv"
	"strings"
)

// Level is a heading's level, or 0.
func (n *Node) Level() int {
	if n.Role() != "heading" {
		return 0
	}
	if level, ok := n.intAttr("aria-level"); ok && level > 0 && level < 10 {
		return level
	}
	if tagRoles[n.Tag] == "heading" {
		return int(n.Tag[1] - '0')
	}
	return 2
}

// Disabled reports whether the control cannot be used.
func (n *Node) Disabled() bool {
	native := n.IsField() || n.Tag == "button" || n.Tag == "option"
	return n.Closest(func(a *Node) bool {
		if a.Attr("aria-disabled") == "true" {
			return true
		}
		if !native || !a.Has("disabled") {
			return false
		}
		inLegend := func(l *Node) bool { return l.Tag == "legend" && l.Parent == a }
		return a == n || a.Tag == "optgroup" || (a.Tag == "fieldset" && n.Closest(inLegend) == nil)
	}) != nil
}

// Checked returns "true", "false" or "mixed" for what can be checked, and "" otherwise.
func (n *Node) Checked() string {
	if kind := n.InputType(); kind == "checkbox" || kind == "radio" {
		return strconv.FormatBool(n.is(checked))
	}
	switch state := n.Attr("aria-checked"); n.Role() {
	case "checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio":
		if state == "true" || state == "mixed" {
			return state
		}
		return "false"
	}
	return ""
}

// Selected reports whether an option, tab or row is chosen.
func (n *Node) Selected() bool {
	return (n.Tag == "option" && n.is(checked)) || n.Attr("aria-selected") == "true"
}

// Options returns the options of a select element.
func (n *Node) Options() (options []*Node) {
	for o := range n.Subtree() {
		if o.Tag == "option" {
			options = append(options, o)
		}
	}
	return options
}

// OptionLabel is the text that a select element shows for the option.
func (n *Node) OptionLabel() string {
	if label := n.Attr("label"); label != "" {
		return label
	}
	return n.allText()
}

// OptionValue is what a form sends for the option.
func (n *Node) OptionValue() string {
	if value, ok := n.Lookup("value"); ok {
		return value
	}
	return n.allText()
}

// Value is what a control shows as its value.
func (n *Node) Value() string {
	switch role := n.Role(); {
	case n.drawnElsewhere():
		return n.CodeEditor().Text()
	case n.Tag == "select" && !n.Sensitive():
		var chosen []string
		for _, o := range n.Options() {
			if o.is(checked) {
				chosen = append(chosen, o.OptionLabel())
			}
		}
		return strings.Join(chosen, ", ")
	case n.InputType() == "file":
		return n.Text[strings.LastIndexByte(n.Text, '\\')+1:]
	case n.Tag == "input" && (role == "button" || n.Checked() != ""):
		return ""
	case n.IsField():
		return n.Text
	case role == "slider" || role == "spinbutton" || role == "progressbar":
		if text := n.Attr("aria-valuetext"); text != "" {
			return text
		}
		return n.Attr("aria-valuenow")
	case role == "combobox" && n.Backing() != nil:
		return n.Backing().Value()
	case role == "textbox" || role == "searchbox" || n.IsEditor() || (role == "combobox" && !n.is(holdsControl)):
		return n.entry()
	}
	return ""
}

// Column is a cell's place in its row, from 0.
func (n *Node) Column() int {
	if index, ok := n.intAttr("aria-colindex"); ok {
		return index - 1
	}
	at := 0
	for c := n.Parent.First; c != n; c = c.Next {
		if c.IsCell() {
			span, _ := strconv.Atoi(c.Attr("colspan"))
			at += max(1, span)
		}
	}
	return at
}
