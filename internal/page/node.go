// Package page is the one model of a page: each frame is read once, its secrets
// are learned, and what is kept is redacted. Every read tool, every selector and
// every screenshot mask is a view of it, so none of them can depend on a secret.
// The package is pure: it takes snapshot bytes and a firewall, and knows no browser.
package page

import (
	"iter"
	"strconv"
	"strings"
	"sync"

	"github.com/seawall/seawall/internal/redact"
)

// Page is a tab at one moment. All text that it exports is redacted.
type Page struct {
	URL, Title string
	Origin     string
	Root       *Doc
	Docs       []*Doc // the root and every frame that could be read, parents first
	Redactions int
	// Reasons counts the redactions in text and fields by why they were made.
	Reasons map[string]int

	lookup   RefLookup
	revision uint64   // the firewall's, when it redacted the page
	views    sync.Map // see KeepView
}

// Doc is the document of one frame.
type Doc struct {
	Live     Live
	Root     *Node
	Owner    *Node // the frame's element; nil at the top
	Origin   string
	Viewport Rect    // what is scrolled into view, in the document's coordinates
	Zoom     float64 // the screen's pixels for each CSS pixel; all boxes are in the latter

	originals map[*Node]original // raw; see UnredactedValues

	nodes       []Node // in document order
	url, base   string // raw
	title       string // raw
	pass        redact.Pass
	ids         map[string][]*Node
	labels      map[*Node][]*Node
	addresses   map[*Node]string // raw targets of links, forms and images
	cuts        map[*Node][]Cut
	editors     map[*Node]*CodeEditor // by input element and by content
	contentSize Rect
}

// Cut is a redacted run of a text node, in UTF-16 offsets of its raw text.
type Cut struct{ Start, End int }

// Attr is an attribute.
type Attr struct{ Name, Value string }

// Style is the part of a node's computed style that the model needs.
type Style struct {
	Block, Inline    bool // neither: an inline block, a table cell
	Hidden           bool
	Pointer, Bullets bool
	KeepsLines       bool
	Skippable        bool // its content is laid out only near the viewport
	// Read only for screenshots.
	Shadow           string
	Clips, OutOfFlow bool
	Image            bool // its background or its content is an image file
}

type flags uint32

const (
	isText flags = 1 << iota
	isPseudo
	isModal
	inShadow
	hasBox
	rendered
	listens
	checked
	sensitive
	redactedText // its text, its value or an attribute that it draws
	redactedAttr
	holdsRedaction // it or something in it
	holdsControl
	holdsCard // something with text that has a pointer cursor or a listener of its own
	holdsText
)

// Node is an element, a run of text or a pseudo-element, in the flat tree.
type Node struct {
	Doc                 *Doc
	Parent, First, Next *Node
	Frame               *Doc   // what an iframe shows; nil if it could not be read
	Tag                 string // in lower case; "" for text
	Text                string // of a text node or pseudo-element; the live value of a field
	Attrs               []Attr
	Style               *Style
	Box                 Rect

	id    int32
	order int32 // its place in the document
	flags flags
	role  string
}

func (n *Node) is(f flags) bool { return n.flags&f != 0 }

// ID is the browser's id of the node within its document.
func (n *Node) ID() int { return int(n.id) }

// Ref names the node for the agent.
func (n *Node) Ref() string { return n.Doc.Live.Ref(n.ID()) }

// IsText reports whether the node is text, a pseudo-element's included.
func (n *Node) IsText() bool { return n.is(isText | isPseudo) }

// Modal reports whether the node is a dialog element that makes the rest of its document inert.
func (n *Node) Modal() bool { return n.is(isModal) }

// SetModal records the browser's answer for Modal.
func (n *Node) SetModal(modal bool) {
	if modal {
		n.flags |= isModal
	}
}

// IsElement reports whether the node is a real element.
func (n *Node) IsElement() bool { return !n.IsText() && n.Parent != nil }

// Element is the node itself, or the element that holds this text.
func (n *Node) Element() *Node {
	if n.IsText() {
		return n.Parent
	}
	return n
}

// Rendered reports whether the node, or anything in it, is laid out.
func (n *Node) Rendered() bool { return n.is(rendered) }

// Visible reports whether the node is laid out and not hidden by style.
func (n *Node) Visible() bool { return n.is(rendered) && !n.Style.Hidden }

// Sensitive reports whether the node is a field for a secret, or text drawn as bullets.
func (n *Node) Sensitive() bool { return n.is(sensitive) }

// Redacted reports whether something that the node itself draws was redacted.
func (n *Node) Redacted() bool { return n.is(redactedText) }

// HoldsRedaction reports whether anything in the node was redacted, attributes included.
func (n *Node) HoldsRedaction() bool { return n.is(holdsRedaction) }

// Cuts returns the redacted runs of a text node. None means all of it.
func (n *Node) Cuts() []Cut { return n.Doc.cuts[n] }

// IsFrame reports whether the element shows another document.
func (n *Node) IsFrame() bool {
	return n.Frame != nil || n.Tag == "iframe" || n.Tag == "frame" || n.Tag == "fencedframe" ||
		n.Tag == "embed" && !strings.HasPrefix(n.Attr("type"), "image/") || n.Tag == "object" && n.Attr("data") != "" && !strings.HasPrefix(n.Attr("type"), "image/")
}

// Lookup returns an attribute, and whether it is there.
func (n *Node) Lookup(name string) (string, bool) {
	for _, a := range n.Attrs {
		if a.Name == name {
			return a.Value, true
		}
	}
	return "", false
}

// Attr returns an attribute, or "".
func (n *Node) Attr(name string) string {
	value, _ := n.Lookup(name)
	return value
}

// Has reports whether an attribute is there.
func (n *Node) Has(name string) bool {
	_, ok := n.Lookup(name)
	return ok
}

// Children yields the node's children.
func (n *Node) Children() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for c := n.First; c != nil && yield(c); c = c.Next {
		}
	}
}

// Subtree yields the node and all in it, within its document.
func (n *Node) Subtree() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for at := n; at != nil && yield(at); {
			at = at.following(n)
		}
	}
}

func (n *Node) following(within *Node) *Node {
	if n.First != nil {
		return n.First
	}
	for ; n != within; n = n.Parent {
		if n.Next != nil {
			return n.Next
		}
	}
	return nil
}

// Closest returns the node or its nearest ancestor that matches, or nil.
func (n *Node) Closest(match func(*Node) bool) *Node {
	for n != nil && !match(n) {
		n = n.Parent
	}
	return n
}

// Within reports whether the node is outer or lies in it.
func (n *Node) Within(outer *Node) bool {
	return n.Closest(func(a *Node) bool { return a == outer }) != nil
}

// Nodes yields the nodes of every frame.
func (p *Page) Nodes() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for _, d := range p.Docs {
			for i := range d.nodes {
				if !yield(&d.nodes[i]) {
					return
				}
			}
		}
	}
}

// Find returns a node by the browser's id, or nil.
func (p *Page) Find(live Live, id int) *Node {
	for _, d := range p.Docs {
		if d.Live == live {
			return d.find(id)
		}
	}
	return nil
}

func (d *Doc) find(id int) *Node {
	for i := range d.nodes {
		if d.nodes[i].ID() == id {
			return &d.nodes[i]
		}
	}
	return nil
}

// Lookup finds the node of this tab that a ref was given to, whether or not it is still on the page.
func (p *Page) Lookup(ref string) (Live, int, error) { return p.lookup(ref) }

// ByRef returns the element that a ref stands for.
func (p *Page) ByRef(ref string) (*Node, error) {
	live, id, err := p.lookup(ref)
	if err != nil {
		return nil, err
	}
	if n := p.Find(live, id); n != nil {
		return n.Element(), nil
	}
	return nil, ErrStaleRef
}

// Size is the extent of the document's content.
func (d *Doc) Size() Rect { return d.contentSize }

// Pass is the firewall as it applies to this page.
func (p *Page) Pass() redact.Pass { return p.Root.pass.SeenOn("") }

// intAttr returns an attribute's number, if it has one. Most nodes lack it, and a failed Atoi allocates.
func (n *Node) intAttr(name string) (int, bool) {
	text := n.Attr(name)
	if text == "" {
		return 0, false
	}
	number, err := strconv.Atoi(text)
	return number, err == nil
}
