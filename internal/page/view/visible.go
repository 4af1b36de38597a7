package view

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/seawall/seawall/internal/page"
)

func element(parent *html.Node, tag string, attrs ...html.Attribute) *html.Node {
	n := &html.Node{Type: html.ElementNode, Data: tag, DataAtom: atom.Lookup([]byte(tag)), Attr: attrs}
	parent.AppendChild(n)
	return n
}

func appendText(parent *html.Node, text string) {
	parent.AppendChild(&html.Node{Type: html.TextNode, Data: text})
}

// visibleTree is what a reader sees, as plain HTML: frames in place, fields as their values, links absolute.
// For an article, the site's own navigation is left out.
func visibleTree(root *page.Node, forArticle bool) *html.Node {
	doc := &html.Node{Type: html.DocumentNode}
	c, into := copier{forArticle: forArticle}, element(element(doc, "html"), "body")
	if c.inTable = root.Role() == "row" || root.Tag == "tbody"; c.inTable {
		into = element(into, "table")
	}
	c.add(into, root)
	return doc
}

// roleTags lets tables that are built of divs come out as such.
var roleTags = map[string]string{
	"table": "table", "grid": "table", "treegrid": "table", "row": "tr", "cell": "td", "gridcell": "td", "columnheader": "th", "rowheader": "th",
}

// copier is what the ancestors of a node mean for its copy.
type copier struct {
	forArticle bool
	inTable    bool // one of data, not of layout
	inCell     bool // which markdown keeps to one line
	firstRow   *page.Node
}

func (c copier) add(parent *html.Node, n *page.Node) {
	switch {
	case !n.Rendered() || n.Tag == "::marker" || (n.IsText() && !n.Visible()):
	case n.IsText() && n.Style.KeepsLines && c.inCell: // a line of code in a table
		rest := strings.TrimLeft(n.Text, " ")
		appendText(parent, strings.Repeat("\u00a0", (len(n.Text)-len(rest))/2*2)+n.Text[(len(n.Text)-len(rest))/2*2:])
	case n.IsText():
		appendText(parent, n.Text)
	case n.CodeEditor() != nil && n.CodeEditorOfLines() == nil && (n.CodeEditor().Known() || n.Text == ""): // its lines follow
	case c.forArticle && slices.Contains([]string{"navigation", "complementary", "banner", "contentinfo", "search"}, n.Role()):
	case n.Frame != nil && !c.inCell:
		c.add(element(parent, "div"), n.Frame.Root)
	case n.Frame != nil:
		c.add(parent, n.Frame.Root)
	case n.IsFrame():
		appendText(element(parent, "p"), "(frame withheld: it could not be read)")
	case !c.inCell && codeIn(n) != "":
		appendText(element(element(parent, "pre"), "code"), codeIn(n))
	case n.IsField():
		if n.Visible() {
			appendText(parent, " "+fieldText(n)+" ")
		}
	case n.Tag == "img" && (n.Attr("alt") == "" || !n.Visible()):
	default:
		c.addElement(parent, n)
	}
}

// codeIn returns the text of an element whose indentation matters although it is no pre element, or "".
func codeIn(n *page.Node) string {
	if editor := n.CodeEditorOfLines(); editor != nil && editor.Known() {
		return editor.Text()
	}
	if !n.IsElement() || !n.Visible() || n.Tag == "pre" || n.Tag != "textarea" && !keepsLines(n) {
		return ""
	}
	text := n.Text
	if !n.IsField() {
		for inner := range n.Subtree() {
			if role := inner.Role(); inner.Tag == "pre" || inner != n && (inner.IsControl() || slices.Contains([]string{"heading", "list", "table", "image", "paragraph"}, role)) {
				return "" // prose, in an editor or a message that keeps its spaces
			}
		}
		text = n.Lines()
	}
	if strings.Contains("\n"+text, "\n  ") || strings.Contains("\n"+text, "\n\t") {
		return text
	}
	return ""
}

// keepsLines reports whether a block keeps white space, itself or in each of its lines.
func keepsLines(n *page.Node) bool {
	if !n.Style.Block || n.Style.KeepsLines {
		return n.Style.Block && n.Closest(func(a *page.Node) bool { return a.Tag == "pre" }) == nil
	}
	lines := 0
	for c := range n.Children() {
		if !c.Rendered() {
			continue
		}
		if lines++; !c.Style.KeepsLines || !c.Style.Block {
			return false
		}
	}
	return lines > 1
}

func (c copier) addElement(parent *html.Node, n *page.Node) {
	if roleTags[n.Role()] == "table" {
		c.inTable, c.firstRow = holdsData(n), firstRow(n)
	}
	if n.Tag == "caption" && parent.Data == "table" { // the converter would put it last
		title := &html.Node{Type: html.ElementNode, Data: "p", DataAtom: atom.P}
		appendText(title, n.Content(maxValue))
		parent.Parent.InsertBefore(title, parent)
		return
	}
	tag := c.tagFor(n, parent)
	apart := n.Tag == "button" || (tag == "" && !n.Style.Inline && parent.Data != "table" && parent.Data != "tr")
	if apart {
		appendText(parent, " ")
	}
	into := parent
	if tag != "" {
		into = element(parent, tag, visibleAttributes(n)...)
	}
	c.inCell = c.inCell || tag == "td" || tag == "th"
	for child := range n.Children() {
		c.add(into, child)
	}
	if apart {
		appendText(parent, " ")
	}
	if tag == "a" && into.FirstChild == nil {
		appendText(into, n.Label()) // an icon's label, if there is one
		if n.Label() == "" {
			parent.RemoveChild(into)
		}
	}
}

func firstRow(table *page.Node) *page.Node {
	for n := range table.Subtree() {
		if n.Rendered() && n.Role() == "row" {
			return n
		}
	}
	return nil
}

// holdsData tells a table of data from one that lays out a page, with other tables or headings in it.
func holdsData(table *page.Node) bool {
	for n := range table.Subtree() {
		if n != table && n.Rendered() && (n.Tag == "table" || n.Tag == "pre" || n.Level() == 1 || n.Level() == 2) {
			return false
		}
	}
	return true
}

// tagFor returns the tag that an element gets, or "" if only its children matter.
func (c copier) tagFor(n *page.Node, parent *html.Node) string {
	tag, isTablePart := roleTags[n.Role()]
	isGroup := n.Tag == "thead" || n.Tag == "tbody" || n.Tag == "tfoot" || n.Tag == "caption"
	switch {
	case !n.IsElement() || n.Tag == "html" || n.Tag == "body" || n.Tag == "slot":
		return ""
	case n.Tag == "a" && linkTarget(n) == "":
		return ""
	case c.inCell && (n.Style.Block || isTablePart || n.Level() > 0) && n.Tag != "a" && n.Tag != "img":
		return ""
	case tag == "th" && c.inTable && !n.Within(c.firstRow):
		return "td" // or the converter would move its row to the top
	case isTablePart && c.inTable:
		return tag
	case isGroup && c.inTable:
		return n.Tag
	case isTablePart || isGroup || n.Tag == "table":
		return "div"
	case parent.Data == "table" || parent.Data == "tr":
		return ""
	case n.Level() > 0:
		return "h" + strconv.Itoa(min(n.Level(), 6))
	case n.Style.Block && (n.Tag == "span" || n.Tag == "label" || atom.Lookup([]byte(n.Tag)) == 0):
		return "div"
	}
	return n.Tag
}

// linkTarget is where a link leads: a place in the page as it is written, anything else in full.
func linkTarget(n *page.Node) string {
	href := n.Attr("href")
	switch {
	case href == "#" || strings.HasPrefix(strings.ToLower(href), "javascript:"):
		return ""
	case strings.HasPrefix(href, "#"):
		return href
	}
	return n.Address()
}

func visibleAttributes(n *page.Node) (attrs []html.Attribute) {
	for _, a := range n.Attrs {
		switch a.Name {
		case "href":
			attrs = append(attrs, html.Attribute{Key: a.Name, Val: linkTarget(n)})
		case "src":
			attrs = append(attrs, html.Attribute{Key: a.Name, Val: n.Address()})
		case "id", "class", "role", "alt", "colspan", "rowspan", "start":
			attrs = append(attrs, html.Attribute{Key: a.Name, Val: a.Value})
		}
	}
	return attrs
}

func fieldText(n *page.Node) string {
	switch {
	case n.Checked() == "true":
		return "☑"
	case n.Checked() != "":
		return "☐"
	case n.Role() == "button" && n.InputType() != "file":
		return n.Name()
	}
	return n.Value()
}
