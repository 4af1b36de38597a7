package page

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"

	"github.com/seawall/seawall/internal/clip"
)

// StandIn returns the widget that a library draws in place of a hidden select or text area, or nil.
func (n *Node) StandIn() *Node {
	if n.Tag != "select" && n.Tag != "textarea" || n.CodeEditor() != nil || n.Visible() && !n.Concealed() && n.Box.W > 1 {
		return nil
	}
	if next := n.nextElement(); next != nil && next.Visible() && !next.IsField() && next.Tag != "label" {
		return next
	}
	return nil
}

// Backing returns the hidden select or text area for which the control's widget stands in, or nil.
func (n *Node) Backing() *Node {
	const levels = 8 // of wrappers around the control
	tag := "textarea"
	switch {
	case n.IsEditor() && n.Tag == "body" && n.Doc.Owner != nil:
		n = n.Doc.Owner
	case n.Role() == "combobox" && n.Tag != "select":
		tag = "select"
	case !n.IsEditor() && n.CodeEditor() == nil:
		return nil
	}
	for widget, level := n, 0; widget.IsElement() && level < levels; widget, level = widget.Parent, level+1 {
		if field := widget.previousElement(); field != nil && field.Tag == tag && field.StandIn() == widget {
			return field
		}
	}
	return nil
}

// Label is the name that an agent is shown: the accessible name, or a better one where that is missing or of no use.
func (n *Node) Label() string {
	if backing := n.Backing(); backing != nil && (n.Role() == "combobox" && !n.Has("aria-label") || n.Name() == "") {
		if name := backing.Name(); name != "" {
			return name
		}
	}
	name := WithoutGlyphs(n.Name())
	switch {
	case name != "":
		return name
	case n.IsEditor() || n.CodeEditor() != nil || n.IsCustomTextbox():
		return n.editorLabel()
	case n.IsField() && n.Role() != "button" || n.IsCell() || n.Role() == "combobox" || n.Role() == "listbox":
		return ""
	}
	if text := WithoutGlyphs(n.Content(maxName)); text != "" && !n.IsControl() {
		return "" // its text speaks for it
	}
	return n.iconLabel()
}

// WithoutGlyphs drops the private-use characters that icon fonts draw.
func WithoutGlyphs(name string) string {
	isGlyph := func(c rune) bool { return c >= 0xe000 && unicode.Is(unicode.Co, c) }
	if !strings.ContainsFunc(name, isGlyph) {
		return name
	}
	return strings.Join(strings.FieldsFunc(name, func(c rune) bool { return c == ' ' || isGlyph(c) }), " ")
}

// editorLabel names an editor by the frame that it fills, or by its placeholder.
func (n *Node) editorLabel() string {
	if n.Tag == "body" && n.Doc.Owner != nil {
		return n.Doc.Owner.Name()
	}
	return clip.Text(squeeze(n.Attr("data-placeholder")), maxName)
}

var (
	tooltipAttributes = []string{"aria-label", "title", "alt", "data-tooltip", "data-title", "data-original-title", "data-bs-original-title", "data-tooltip-content"}
	iconClass         = regexp.MustCompile(`(?:^|[\s#])(?:fa|bi|mdi|ti|ri|pi|la|icon|glyphicon|octicon|codicon|dashicons|lucide|anticon|[a-z]+-icon)-([a-z][a-z-]*)`)
	iconModifiers     = set("solid regular light thin brands duotone fw lg sm xs spin pulse border inverse stack before only button btn left right wrapper")
	wordsOfID         = regexp.MustCompile(`[A-Z]?[a-z]{2,}`)
	readableID        = regexp.MustCompile(`^[A-Za-z]+(?:[-_.:]+[A-Za-z]+)*(?:[-_]\d+)?$`)
)

// iconLabel finds words for a control that shows only an icon: a tooltip on it or in it, its id, or its icon's class.
func (n *Node) iconLabel() string {
	const searched = 20
	var parts []*Node
	for inner := range n.Subtree() {
		if len(parts) == searched {
			break
		}
		if inner.IsElement() && (inner == n || inner.Rendered() || inner.Tag == "title" || inner.Tag == "use") {
			parts = append(parts, inner)
		}
	}
	for _, part := range parts {
		for _, attribute := range tooltipAttributes {
			if text := WithoutGlyphs(squeeze(part.Attr(attribute))); text != "" {
				return clip.Text(text, maxName)
			}
		}
		if part.Tag == "title" && part.allText() != "" {
			return clip.Text(part.allText(), maxName)
		}
	}
	if id := n.Attr("id"); len(id) <= 80 && readableID.MatchString(id) && len(strings.Join(wordsOfID.FindAllString(id, -1), "")) >= 3 {
		return id
	}
	for _, part := range parts {
		for _, match := range iconClass.FindAllStringSubmatch(part.Attr("class")+" "+part.Attr("href")+" "+part.Attr("xlink:href"), -1) {
			if !iconModifiers[match[1]] {
				return clip.Text(match[1], maxName) + " icon"
			}
		}
	}
	return ""
}

// HiddenName is the name that a hidden control will have once it is shown.
func (n *Node) HiddenName() string {
	w := namer{subject: n, unseen: true}
	w.alternative(n, namedByContent[n.Role()])
	return clip.Text(cmp.Or(WithoutGlyphs(squeeze(w.text.String())), n.iconLabel()), maxName)
}
