package view

import (
	"fmt"
	"strconv"

	"github.com/seawall/seawall/internal/page"
)

// What a result says where the page holds more than its text shows.
const (
	moreInCanvas    = "A canvas: what it draws is not text. Take a screenshot to see it."
	moreInEditor    = "Only the lines near the view are drawn. Scroll for others; fill and replace work on all of them."
	moreInPDF       = "A PDF. browser_page_content gives its text."
	moreInFramedPDF = "A PDF inside the page. Open its address in a tab, or download it, to read it."
	moreInText      = "browser_page_content gives the whole text."
)

// leastCanvas is the width and height below which a canvas is taken for an icon or a decoration.
const leastCanvas = 48

// omission says what an element shows or holds that its text does not, or returns "".
func omission(n *page.Node) string {
	switch editor := n.CodeEditor(); {
	case editor != nil && editor.Partial():
		return moreInEditor
	case n.Attr("type") == "application/pdf" && n.Has("internalid") && n.Doc.Owner == nil: // the browser's viewer
		return moreInPDF
	case n.Attr("type") == "application/pdf" && n.Tag != "a" && n.Tag != "link":
		return moreInFramedPDF
	case n.Tag == "canvas" && n.Box.W >= leastCanvas && n.Box.H >= leastCanvas:
		return moreInCanvas
	}
	if pixels := n.Undrawn(); pixels > 0 && !holdsCodeEditor(n) {
		return fmt.Sprintf("About %.0f px of its rows are not drawn. Scroll it to see them.", pixels)
	}
	if drawn, total := rowCounts(n); drawn < total {
		return fmt.Sprintf("Only %d of its %d rows are here. Scroll it, or turn the page, to see others.", drawn, total)
	}
	return ""
}

// holdsCodeEditor reports whether the node is a part of a code editor, which speaks for itself.
func holdsCodeEditor(n *page.Node) bool {
	for inner := range n.Subtree() {
		if e := inner.EnclosingCodeEditor(); e != nil && e.Known() {
			return n.Within(e.Root)
		}
	}
	return false
}

// rowCounts returns how many rows a grid or list has in the document, and how many it says there are.
func rowCounts(n *page.Node) (drawn, total int) {
	rowRole := "row"
	switch n.Role() {
	case "grid", "treegrid", "table":
		if total, _ = strconv.Atoi(n.Attr("aria-rowcount")); total <= 0 {
			return 0, 0
		}
	case "listbox":
		rowRole = "option"
	case "feed":
		rowRole = "article"
	case "list":
		if rowRole = "listitem"; !n.Has("role") {
			return 0, 0
		}
	default:
		return 0, 0
	}
	indexes := map[string]bool{} // a grid may draw a row in several parts
	for inner := range n.Subtree() {
		if index := inner.Attr("aria-rowindex"); inner.Role() == rowRole && (index == "" || !indexes[index]) {
			size, _ := strconv.Atoi(inner.Attr("aria-setsize"))
			drawn, total, indexes[index] = drawn+1, max(total, size), true
		}
	}
	return drawn, total
}

// Omission is an element that holds more than a page's text shows.
type Omission struct {
	Ref  string `json:"ref"`
	More string `json:"more"`
}

// Omissions returns the first few canvases, virtual lists and partly drawn editors under root.
func Omissions(root *page.Node) (found []Omission) {
	const most = 3
	var last *page.Node
	var visit func(n *page.Node)
	visit = func(n *page.Node) {
		if len(found) == most || !n.Rendered() || n.IsText() || n.Concealed() {
			return
		}
		if more := omission(n); more != "" && n.Visible() && (last == nil || !n.Within(last)) {
			found, last = append(found, Omission{n.Ref(), more}), n
		}
		if n.Frame != nil {
			visit(n.Frame.Root)
		}
		for c := n.First; c != nil; c = c.Next {
			visit(c)
		}
	}
	visit(root)
	return found
}

// plainDocument returns the item of a page that is nothing but text, such as JSON or a log, or nil.
func plainDocument(root *page.Node, items []*Item) *Item {
	if len(items) > 1 || len(items) == 1 && items[0].Role != "checkbox" || root.Parent != nil { // the browser's JSON viewer adds a checkbox
		return nil
	}
	for n := range root.Subtree() {
		if n.Tag == "pre" && n.Parent.Tag == "body" {
			it := &Item{node: n, Role: "document", Name: n.Content(2 * maxContext)}
			if !complete(it.Name) {
				it.More = moreInText
			}
			return it
		}
	}
	return nil
}
