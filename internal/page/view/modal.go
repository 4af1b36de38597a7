package view

import (
	"math"

	"github.com/seawall/seawall/internal/page"
)

func isDialog(n *page.Node) bool { return n.Role() == "dialog" || n.Role() == "alertdialog" }

// markCovered marks the controls that lie behind the topmost modal dialog of their document or of one around it.
func markCovered(items []*Item) {
	modals := map[*page.Doc]*page.Node{}
	for _, it := range items {
		if (it.Role == "dialog" || it.Role == "alertdialog") && isModal(it.node) {
			modals[it.node.Doc] = it.node
		}
	}
	if len(modals) == 0 {
		return
	}
	passed := map[*page.Node]bool{} // the modals that come before the item
	for _, it := range items {
		if modals[it.node.Doc] == it.node {
			passed[it.node] = true
		}
		for n := it.node; n != nil && it.actionable() && !it.Covered; n = n.Doc.Owner {
			modal := modals[n.Doc]
			it.Covered = modal != nil && !n.Within(modal) && (!passed[modal] || !inPopup(n))
		}
	}
}

// isModal reports whether a dialog that is in view says that it is modal, or has a backdrop.
func isModal(dialog *page.Node) bool {
	if dialog.Box.Intersect(dialog.Doc.Viewport).Empty() {
		return false
	}
	if says := dialog.Attr("aria-modal"); says != "" {
		return says == "true"
	}
	if dialog.Modal() {
		return true
	}
	own := dialog.Content(maxContext)
	for n, level := dialog, 0; n.IsElement() && n.Tag != "body" && level < 4; n, level = n.Parent, level+1 {
		if fillsViewport(n) && n.Content(maxContext) == own {
			return true
		}
		for sibling := range n.Parent.Children() {
			if sibling != n && sibling.IsElement() && sibling.Visible() && fillsViewport(sibling) && isBlank(sibling) {
				return true
			}
		}
	}
	return false
}

func isBlank(n *page.Node) bool {
	for inner := range n.Subtree() {
		if inner != n && inner.Rendered() && !inner.Box.Empty() {
			return false
		}
	}
	return n.Tag == "div" || n.Tag == "span"
}

func fillsViewport(n *page.Node) bool {
	const scrollbar = 20
	window := n.Doc.Viewport
	seen := n.Box.Intersect(window)
	return math.Max(window.W-seen.W, window.H-seen.H) <= scrollbar
}

// inPopup reports whether a control is in a list, menu or toast of its own. Those that a dialog opens are put at the end of the body, above it.
func inPopup(n *page.Node) bool {
	return n.Closest(func(a *page.Node) bool {
		switch role := a.Role(); {
		case role == "listbox" || role == "menu" || role == "tooltip" || role == "alert" || role == "status" || isDialog(a):
			return true
		case a.IsElement() && a.Parent.Tag == "body":
			return a.Box.H == 0 || a.Box.W < a.Doc.Viewport.W/2 && a != n
		}
		return false
	}) != nil
}
