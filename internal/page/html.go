package page

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

var voidTags = set("area base br col embed hr img input keygen link meta param source track wbr")

// tree copies nodes into an HTML tree, with live values as attributes. Shadow
// roots are flattened into their hosts.
type tree struct {
	frames  bool // with each frame's document inside its element
	sources map[*html.Node]*Node
	depth   int
}

// HTML returns the node as an HTML tree, frames included.
func (n *Node) HTML() *html.Node {
	root := &html.Node{Type: html.DocumentNode}
	(&tree{frames: true}).add(root, n, 0)
	return root
}

func (t *tree) add(parent *html.Node, n *Node, depth int) {
	t.depth = max(t.depth, depth)
	switch {
	case n.is(isPseudo):
		return
	case n.IsText():
		text := n.Text
		if n.Parent.Tag == "script" {
			text = strings.ReplaceAll(text, "<", `\u003c`) // it is JSON, and is written out unescaped
		}
		if text != "" {
			parent.AppendChild(&html.Node{Type: html.TextNode, Data: text})
		}
		return
	case n.IsElement() && n.Tag != "slot":
		element := &html.Node{Type: html.ElementNode, Data: n.Tag, DataAtom: atom.Lookup([]byte(n.Tag)), Attr: n.liveAttributes()}
		parent.AppendChild(element)
		if parent = element; t.sources != nil {
			t.sources[element] = n
		}
	}
	switch {
	case voidTags[n.Tag]:
	case n.Tag == "textarea":
		parent.AppendChild(&html.Node{Type: html.TextNode, Data: n.Text})
	case n.Frame != nil && t.frames:
		t.add(parent, n.Frame.Root, depth)
	case n.IsFrame():
		if t.frames {
			parent.AppendChild(&html.Node{Type: html.CommentNode, Data: " withheld: the frame could not be read "})
		}
	default:
		for c := range n.Children() {
			t.add(parent, c, depth+1)
		}
	}
}

func (n *Node) liveAttributes() []html.Attribute {
	state := map[string]string{"input": "checked", "option": "selected"}[n.Tag]
	typed := n.Tag == "input" && n.Checked() == "" && n.InputType() != "file"
	attrs := make([]html.Attribute, 0, len(n.Attrs)+1)
	for _, a := range n.Attrs {
		if a.Name != state && (a.Name != "value" || !typed) {
			attrs = append(attrs, html.Attribute{Key: a.Name, Val: a.Value})
		}
	}
	if typed && (n.Text != "" || n.Has("value")) {
		attrs = append(attrs, html.Attribute{Key: "value", Val: n.Text})
	}
	if n.is(checked) {
		attrs = append(attrs, html.Attribute{Key: state})
	}
	return attrs
}

// LiveAttr is Lookup, with the present state of a field in place of its default.
func (n *Node) LiveAttr(name string) (string, bool) {
	if name == "value" && (n.Tag == "textarea" || n.Tag == "select") {
		return n.Value(), true
	}
	attrs := n.liveAttributes()
	if i := slices.IndexFunc(attrs, func(a html.Attribute) bool { return strings.EqualFold(a.Key, name) }); i >= 0 {
		return attrs[i].Val, true
	}
	return "", false
}
