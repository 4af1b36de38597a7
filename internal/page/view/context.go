package view

import (
	"cmp"

	"github.com/seawall/seawall/internal/clip"
	"github.com/seawall/seawall/internal/page"
)

// Shown returns the item as the agent gets it: with its ref, and a context where its name does not single it out.
func (it *Item) Shown() *Item {
	shown := *it
	shown.Ref = it.node.Ref()
	if it.actionable() && (it.ambiguous || it.Name == "") {
		shown.Context = it.context()
	}
	return &shown
}

func (it *Item) context() string {
	n := it.node
	if title := n.Attr("title"); title != "" && title != it.Name && n.IsCell() {
		return clip.Text(title, maxContext) // as a calendar's day has its date
	}
	if column := ColumnOf(n); column != "" && (it.Name == "" || it.Role == "gridcell") {
		return column + ": " + Context(n)
	}
	if it.Name == "" && n.IsField() {
		return cmp.Or(n.Caption(), Context(n))
	}
	return Context(n)
}

// Context is the text that tells a control from its namesakes: that of its row, or else of what is nearest around it.
func Context(n *page.Node) string {
	skip := func(other *page.Node) bool {
		return other == n || other.Role() == "button" || other.IsEditor() || other.Control() == n
	}
	var nearest string
	for around, level := n.Parent, 0; around != nil && level < 6; around, level = around.Parent, level+1 {
		role := around.Role()
		isRow := role == "row" || role == "listitem" || role == "group" || role == "article"
		if nearest != "" && !isRow {
			continue
		}
		text := around.ContentWithout(maxContext, skip)
		if isRow && text != "" {
			return text
		}
		nearest = cmp.Or(nearest, text)
	}
	return nearest
}

// ColumnOf returns the header of the column that a node is in, or "".
func ColumnOf(n *page.Node) string {
	const searched = 500 // headers come first
	cell := n.Closest((*page.Node).IsCell)
	table := cell.Closest(func(a *page.Node) bool { return roleTags[a.Role()] == "table" })
	if table == nil || cell.Role() == "columnheader" {
		return ""
	}
	visits := 0
	for header := range table.Subtree() {
		if visits++; visits > searched {
			break
		}
		if header.Role() == "columnheader" && header.Column() == cell.Column() {
			return header.Content(maxContext / 2)
		}
	}
	return ""
}
