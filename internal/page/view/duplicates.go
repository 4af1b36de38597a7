package view

import "github.com/seawall/seawall/internal/page"

// maxWrapped is how many nodes of a wrapper are searched for the control that it wraps.
const maxWrapped = 40

// soleControl returns the only control in n, or nil.
func soleControl(n *page.Node) (found *page.Node) {
	visits := 0
	for inner := range n.Subtree() {
		if visits++; visits > maxWrapped {
			return nil
		}
		if inner != n && inner.Visible() && inner.IsControl() {
			if found != nil {
				return nil
			}
			found = inner
		}
	}
	return found
}

// repeats reports whether a control in another one adds nothing to it, as the link in a menu item or the text of a combobox.
func repeats(inner *page.Node, outer *Item) bool {
	if outer == nil || inner.IsField() || inner.IsEditor() || inner.Checked() != "" || inner.Has("aria-expanded") {
		return false
	}
	if outer.Role == "combobox" {
		return inner.Role() == "textbox" && inner.Attr("aria-readonly") == "true"
	}
	return outer.Name != "" && soleControl(outer.node) == inner && inner.Label() == outer.Name
}

// ClickPart returns the part of an element that a click is meant for: a control in it that is not listed
// apart from it, or the text of a box that only listens for clicks on what it holds.
func ClickPart(n *page.Node) *page.Node {
	if n.First == nil || n.IsField() || n.IsEditor() || n.Role() == "combobox" {
		return n
	}
	if inner := soleControl(n); inner != nil && !inner.Box.Empty() && repeats(inner, &Item{node: n, Role: n.Role(), Name: n.Label()}) {
		return inner
	}
	if n.Role() != "generic" || n.Style.Pointer || !n.IsClickable() || n.Has("tabindex") {
		return n
	}
	text := n.Content(maxValue)
	for descended := text != ""; descended; {
		descended = false
		for c := range n.Children() {
			if c.IsElement() && c.Visible() && !c.Box.Empty() && c.Content(maxValue) == text {
				n, descended = c, true
				break
			}
		}
	}
	return n
}
