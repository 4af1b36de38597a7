package page

import (
	"cmp"
	"slices"
	"strings"

	"github.com/seawall/seawall/internal/redact"
)

// FieldID names a field to the firewall, as the watcher script does.
func (n *Node) FieldID() string { return n.Attr("name") + "#" + n.Attr("id") }

func (n *Node) holdsEntry() bool {
	kind := n.InputType()
	return n.TakesText() || n.Tag == "select" || kind == "date" || kind == "month" || (!n.IsField() && n.Role() == "textbox")
}

// findFields marks the sensitive nodes of a raw document, and teaches their values.
func (s *sanitizer) findFields(d *Doc) {
	marks := d.Live.Marks()
	var boxes []*Node
	for i := range d.nodes {
		n := &d.nodes[i]
		switch {
		case n.is(isText):
			if n.Style.Bullets && strings.TrimSpace(n.Text) != "" && !n.Parent.IsField() {
				n.Parent.flags |= sensitive
			}
		case n.IsElement() && (n.holdsEntry() || marks[n.ID()]&MarkFilledSecret != 0):
			if marks[n.ID()]&MarkSensitive != 0 || n.Style.Bullets || s.isTelling(n) || s.engine.IsEntered(d.Origin, n.FieldID(), n.Text) {
				n.flags |= sensitive
			}
			if e := n.CodeEditor(); e != nil && n.Sensitive() {
				e.Content.flags |= sensitive
			}
			if n.IsCodeBox() {
				boxes = append(boxes, n)
			}
		}
	}
	s.findCodeRows(d, boxes)
	for _, selector := range s.selectors {
		for _, n := range d.match(selector) {
			for inner := range n.Subtree() {
				if s.concealed[inner] = !inner.is(isText); inner == n || inner.IsField() {
					inner.flags |= sensitive
				}
			}
		}
	}
	for i := range d.nodes {
		if n := &d.nodes[i]; n.Sensitive() {
			if n.holdsEntry() && marks[n.ID()]&MarkSensitive == 0 {
				d.Live.Mark(n.ID(), MarkSensitive)
			}
			s.learnField(n)
		}
	}
}

func (s *sanitizer) learnField(n *Node) {
	origin := n.Doc.Origin
	switch {
	case n.Tag == "select":
	case n.IsField():
		s.engine.Entered(origin, n.FieldID(), n.Text)
		s.engine.Learner(origin).Value(n.Attr("value"))
	case n.holdsEntry() || n.Style.Bullets:
		s.engine.Entered(origin, n.FieldID(), n.allText())
	default:
		s.engine.Learner(origin).Value(n.allText())
	}
}

// isTelling reports whether any of a field's names and labels says that it is for a secret.
func (s *sanitizer) isTelling(n *Node) bool {
	f := redact.Field{
		Type: n.InputType(), Name: cmp.Or(n.Attr("name"), n.Attr("formcontrolname"), n.Attr("data-testid")), ID: n.Attr("id"),
		Autocomplete: n.Attr("autocomplete"), Label: n.Name(), Placeholder: n.Attr("placeholder"),
	}
	if f.Label == "" || f.Label == squeeze(f.Placeholder) {
		f.Label = cmp.Or(n.floatingLabel(), n.Caption())
	}
	if f.Type != "password" && strings.EqualFold(f.Autocomplete, "new-password") && (n.Attr("role") == "combobox" || n.Has("aria-autocomplete") || f.Type == "search") {
		f.Autocomplete = "" // a list's search box says this only to turn autofill off
	}
	if s.engine.SensitiveField(f) {
		return true
	}
	if labels := n.Labels(); len(labels) > 0 && n.Has("aria-label") { // which hides the label from its name
		if f.Label = labels[0].words(maxCaption); s.engine.SensitiveField(f) {
			return true
		}
	}
	// A component's name and label are on its own element, around the field.
	for host, level := n.Parent, 0; host != nil && level < 6; host, level = host.Parent, level+1 {
		if strings.Contains(host.Tag, "-") && (host.Has("label") || host.Has("name") || host.Has("type")) {
			f.Name, f.Label = host.Attr("name"), host.Attr("label")
			return host.Attr("type") == "password" || s.engine.SensitiveField(f)
		}
	}
	return false
}

// floatingLabel is the text of a label that follows the field in a box of their own, and is tied to nothing.
func (n *Node) floatingLabel() string {
	next := n.nextWithText()
	if next == nil || next.Tag != "label" || next.Control() != nil || next.nextWithText() != nil {
		return ""
	}
	return next.words(maxCaption)
}

// Caption is the short text just before a control that has no label.
func (n *Node) Caption() string {
	const limit = 60
	for level := 0; level < 3 && n.Parent != nil && n.Tag != "tr"; n, level = n.Parent, level+1 {
		for before := n.previous(); before != nil; before = before.previous() {
			if before.IsControl() || before.is(holdsControl) || before.Role() == "heading" {
				return ""
			}
			if text := before.Content(limit + 1); text != "" {
				if len(text) > limit {
					return ""
				}
				return text
			}
		}
	}
	return ""
}

// previous returns the sibling before the node, or nil.
func (n *Node) previous() *Node {
	before := &n.Doc.nodes[n.order-1]
	return before.Closest(func(a *Node) bool { return a.Parent == n.Parent })
}

// IsCodeBox reports whether the field takes a single character.
func (n *Node) IsCodeBox() bool {
	return textTypes[n.InputType()] && (n.Attr("maxlength") == "1" || n.Attr("size") == "1" || (n.Attr("min") == "0" && n.Attr("max") == "9"))
}

// CodeRow returns the row of one-character boxes that the field is in, or nil.
func (n *Node) CodeRow() []*Node {
	if !n.IsCodeBox() {
		return nil
	}
	var row []*Node
	for group, level := n.Parent, 0; group != nil && level < 4; group, level = group.Parent, level+1 {
		var found []*Node
		for c := range group.Subtree() {
			if c.IsCodeBox() && c.Rendered() {
				if found = append(found, c); len(found) > 10 { // a puzzle, or two rows
					return row
				}
			}
		}
		if row == nil && len(found) >= 4 {
			row = found
		}
	}
	return row
}

// findCodeRows treats a row of one-character boxes as a single field for a code.
func (s *sanitizer) findCodeRows(d *Doc, boxes []*Node) {
	if len(boxes) > 30 {
		return
	}
	for _, box := range boxes {
		row := box.CodeRow()
		if len(row) == 0 || row[0] != box {
			continue
		}
		var code strings.Builder
		for _, n := range row {
			n.flags |= sensitive
			code.WriteString(n.Text)
		}
		if !slices.ContainsFunc(row, func(n *Node) bool { return n.Text == "" }) {
			s.engine.Entered(d.Origin, "row:"+box.FieldID(), code.String())
		}
	}
}
