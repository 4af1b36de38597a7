package page

import (
	"strings"

	"github.com/seawall/seawall/internal/redact"
)

// maxCaption is the length in bytes of the longest label.
const maxCaption = 80

// learnNamedValues teaches the values that stand under a sensitive name: in an
// element of an XML document, or in an editor of names and values.
func (s *sanitizer) learnNamedValues(d *Doc) {
	for i := range d.nodes {
		switch n := &d.nodes[i]; {
		case n.IsField() && n.TakesText():
			s.learnVariable(n)
		// As in <pin>4821</pin>. Custom elements have a dash, and their names are not keys.
		case n.is(isText) && n.Parent.First == n && n.Next == nil && len(n.Parent.Tag) > 2 && !strings.Contains(n.Parent.Tag, "-") && s.isName(n.Parent.Tag):
			value := strings.TrimSpace(n.Text)
			s.concealed[n] = s.engine.Pass(redact.Options{}).SecretsOnly().Pair(n.Parent.Tag, value) != value
		}
	}
}

// learnVariable teaches the value of the field after one that holds a sensitive name.
func (s *sanitizer) learnVariable(name *Node) {
	if len(name.Text) < 3 || len(name.Text) > maxCaption || name.Sensitive() || name.InputType() == "search" || !s.isName(name.Text) {
		return
	}
	nodes := name.Doc.nodes[name.order+1:]
	for i := range min(len(nodes), 40) {
		if next := &nodes[i]; next.IsField() && next.TakesText() {
			if about := strings.ToLower(next.FieldID() + next.Name()); about == "#" || strings.Contains(about, "val") {
				s.engine.Learner(name.Doc.Origin).Value(next.Text)
			}
			return
		}
	}
}

func (s *sanitizer) isName(name string) bool {
	is, known := s.names[name]
	if !known {
		is = s.engine.SensitiveName(name)
		s.names[name] = is
	}
	return is
}

// nextWithText returns the next sibling that says more than punctuation or a button does.
func (n *Node) nextWithText() *Node {
	for next, tries := n.Next, 0; next != nil && tries < 8; next, tries = next.Next, tries+1 {
		if strings.Trim(next.words(maxCaption), " :：=-–—*") != "" || next.IsCell() || next.Tag == "dd" || next.Visible() && next.holdsEntry() {
			return next
		}
	}
	return nil
}

// words is the start of the node's text, hidden or not, without its buttons, with spaces between blocks.
// A field that only shows a value, or that has no label of its own, counts as its value.
func (n *Node) words(limit int) string {
	var text strings.Builder
	var add func(*Node)
	add = func(n *Node) {
		switch {
		case n.is(isText):
			text.WriteString(n.Text)
		case n.IsField() && n.TakesText() && (n.Has("readonly") || !n.isLabelled()):
			text.WriteString(" " + n.Text + " ")
		case n.IsField() || n.is(isPseudo) || unshownTags[n.Tag] || n.Tag == "svg" || n.Role() == "button":
			text.WriteByte(' ')
		default:
			apart := n.Style.Block || blockTags[n.Tag] || n.Tag == "br" || n.Tag == "a" || n.Tag == "code" || n.IsCell()
			for c := n.First; c != nil && text.Len() < 8*limit; c = c.Next {
				add(c)
			}
			if apart {
				text.WriteByte(' ')
			}
		}
	}
	add(n)
	return squeeze(text.String())
}

func (n *Node) isLabelled() bool {
	return len(n.Labels()) > 0 || n.Has("aria-label") || n.Has("aria-labelledby") || n.Has("placeholder")
}
