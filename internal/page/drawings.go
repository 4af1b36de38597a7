package page

import (
	"strings"

	"golang.org/x/net/html"

	"github.com/seawall/seawall/internal/picture"
	"github.com/seawall/seawall/internal/redact"
)

// withholdCodes empties each <svg> and <table> that draws a QR code of a secret,
// so that neither HTML content nor a selector can read its modules.
func (s *sanitizer) withholdCodes(d *Doc) {
	for i := range d.nodes {
		n := &d.nodes[i]
		if (n.Tag != "svg" || !hasManyOutlines(n)) && (n.Tag != "table" || !isEmptyGrid(n)) {
			continue
		}
		var markup strings.Builder
		_ = html.Render(&markup, n.HTML()) // what was written up to an error is judged
		withhold, mask := s.engine.DrawsCode(markup.String())
		if !withhold {
			continue
		}
		for inner := range n.Subtree() {
			if inner != n {
				inner.Attrs = nil
			}
		}
		n.First, n.Attrs = nil, append(n.Attrs[:len(n.Attrs):len(n.Attrs)], Attr{"data-qr-code", redact.Marker})
		s.found++
		if n.flags |= redactedAttr; mask {
			n.flags |= redactedText
		}
	}
}

// hasManyOutlines tells an outermost <svg> that could be a code from an icon.
func hasManyOutlines(svg *Node) bool {
	if svg.Parent.Closest(func(a *Node) bool { return a.Tag == "svg" }) != nil {
		return false
	}
	outlines := 0
	for n := range svg.Subtree() {
		path := n.Attr("d")
		if outlines += max(1, strings.Count(path, "M")+strings.Count(path, "m")); outlines >= picture.MinOutlines {
			return true
		}
	}
	return false
}

// isEmptyGrid reports whether a table has enough rows for a code, and neither text nor another table.
func isEmptyGrid(table *Node) bool {
	rows := 0
	for n := range table.Subtree() {
		if n.IsText() && strings.TrimSpace(n.Text) != "" || n.Tag == "table" && n != table {
			return false
		}
		if n.Tag == "tr" {
			rows++
		}
	}
	return rows >= picture.MinModules
}

// TextBefore returns the visible text that comes just before the node, which may be its caption.
func (n *Node) TextBefore() string {
	const maxDistance = 12 // in nodes
	for i := int(n.order) - 1; i > max(0, int(n.order)-maxDistance); i-- {
		if before := &n.Doc.nodes[i]; before.IsText() && before.Visible() && strings.TrimSpace(before.Text) != "" {
			return squeeze(before.Text)
		}
	}
	return ""
}
