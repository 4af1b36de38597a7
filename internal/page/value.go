package page

import "strings"

// fillers are the invisible characters with which editors keep an empty line open.
var fillers = strings.NewReplacer("\ufeff", "", "\u200b", "")

func withoutFillers(text string) string { return fillers.Replace(text) }

// entry returns the text of an element that draws its own value, without its placeholder.
func (n *Node) entry() string {
	f := Flow{skip: func(inner *Node) bool { return inner != n && (inner.IsPlaceholder() || inner.IsField()) }, skipGenerated: true}
	f.Add(n)
	if text := withoutFillers(f.String()); strings.TrimSpace(text) != "" {
		return text
	}
	return ""
}

// IsPlaceholder reports whether the element is a prompt that an empty editor or list draws in place of a value.
func (n *Node) IsPlaceholder() bool {
	named := false
	for _, a := range n.Attrs {
		text := a.Name
		if a.Name == "class" || a.Name == "id" {
			text = a.Value
		}
		named = named || strings.Contains(text, "placeholder") || strings.Contains(text, "Placeholder")
	}
	if !named || n.IsField() {
		return false
	}
	// Editors also put such a name on the element that will hold the text, which can be edited.
	return n.Concealed() || n.EditingHost() == nil
}

// EditingHost returns the innermost editor in which the node can be edited, or nil.
func (n *Node) EditingHost() *Node {
	host := n.Closest(func(a *Node) bool { return a.IsEditor() || a.Attr("contenteditable") == "false" })
	if host == nil || !host.IsEditor() {
		return nil
	}
	return host
}

// IsCustomTextbox reports whether the node is a text box that handles keys by script alone, as with an EditContext.
func (n *Node) IsCustomTextbox() bool {
	return n.IsElement() && !n.IsField() && !n.IsEditor() && (n.Role() == "textbox" || n.Role() == "searchbox") && !n.is(holdsControl)
}

// Undrawn estimates how many pixels of a virtual list's rows are not in the document.
// Such a list keeps room for all of its rows, and fills only the part that is in view.
func (n *Node) Undrawn() float64 {
	const leastHeight, leastRoom = 40, 200
	if n.Box.H < leastHeight || !n.IsElement() || n.Tag == "html" || n.Tag == "body" || n.Tag == "svg" {
		return 0
	}
	var room Rect
	for c := n.First; c != nil; c = c.Next {
		if c.IsElement() && c.Rendered() && c.Box.H > 0 {
			room = room.Union(Rect{Y: c.Box.Y, W: 1, H: c.Box.H})
		}
	}
	if room.H < 2*n.Box.H || room.H < n.Box.H+leastRoom {
		return 0
	}
	var drawn Rect
	for inner := range n.Subtree() {
		if inner.Visible() && (inner.is(isText) && strings.TrimSpace(inner.Text) != "" || drawnTags[inner.Tag]) {
			drawn = drawn.Union(inner.Box)
		}
	}
	if blank := room.H - drawn.H; !drawn.Empty() && blank > max(1.5*n.Box.H, leastRoom) {
		return blank
	}
	return 0
}

var drawnTags = set("img svg canvas video iframe input textarea select button")
