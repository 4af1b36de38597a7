package page

import (
	"slices"
	"strings"

	"github.com/seawall/seawall/internal/redact"
)

// Unredacted is the value behind one marker. It is the only raw text that this package
// gives out, so that a secret can be kept by name, and must never reach a result.
type Unredacted struct {
	Text  string
	Nodes []*Node // the field, or the text nodes, that hold it
}

// original is what a field or a text node held before it was redacted.
type original struct {
	text   string
	pieces []piece // of a text node: sorted, and apart from each other
}

func (n *Node) noteOriginal(o original) {
	if n.Doc.originals == nil {
		n.Doc.originals = map[*Node]original{}
	}
	n.Doc.originals[n] = o
}

// UnredactedValues returns the values whose markers an element draws, in reading order. A value that
// reaches beyond the element is returned whole, so that no selector can cut a piece off a secret.
// Attributes, frames and what is not laid out are left out.
func (n *Node) UnredactedValues() []Unredacted {
	var c valueCollector
	c.walk(n.Doc.Root)
	return slices.DeleteFunc(c.values, func(v Unredacted) bool {
		return !slices.ContainsFunc(v.Nodes, func(holder *Node) bool { return holder.Within(n) })
	})
}

// valueCollector joins the redacted pieces of a document into values.
type valueCollector struct {
	values   []Unredacted
	touching bool // nothing has been drawn since the last value
	newLine  bool // a line has begun since the last value
}

func (c *valueCollector) walk(n *Node) {
	switch {
	case n.IsText():
		c.addText(n)
	case n.IsField():
		c.addField(n)
	default:
		breaks := n.Rendered() && (n.Style.Block || n.Tag == "br" || n.Tag == "td" || n.Tag == "th" || n.Tag == "button") && !n.isCardGroup()
		c.newLine = c.newLine || breaks
		for child := range n.Children() {
			c.walk(child)
		}
		c.newLine = c.newLine || breaks
	}
}

func (c *valueCollector) addField(n *Node) {
	c.touching = false
	o, redacted := n.Doc.originals[n]
	if !redacted || !n.Visible() || n.Tag == "select" {
		return
	}
	spans := []redact.Span{{End: len(o.text)}}
	if n.Text != redact.Marker {
		spans = n.Doc.pass.Spans(o.text)
	}
	for _, span := range spans {
		c.values = append(c.values, Unredacted{o.text[span.Start:span.End], []*Node{n}})
	}
}

func (c *valueCollector) addText(n *Node) {
	o, redacted := n.Doc.originals[n]
	if !n.Rendered() || !redacted {
		c.touching = c.touching && (!n.Rendered() || n.Text == "")
		return
	}
	for _, p := range o.pieces {
		text := o.text[p.start:p.end]
		if !n.Style.KeepsLines {
			text = collapseSpace(text)
		}
		joins := c.touching && p.start == 0 && (p.continues || !c.newLine)
		if !joins {
			c.values = append(c.values, Unredacted{})
		} else if c.newLine {
			text = "\n" + text
		}
		last := &c.values[len(c.values)-1]
		last.Text, last.Nodes = last.Text+text, append(last.Nodes, n)
		c.touching, c.newLine = p.end == len(o.text), false
	}
}

// collapseSpace turns each run of white space into one space, as a browser draws it.
func collapseSpace(text string) string {
	const guard = "|" // keeps the space at either end
	words := strings.FieldsFunc(guard+text+guard, func(r rune) bool { return strings.ContainsRune(" \t\r\n\f", r) })
	text = strings.Join(words, " ")
	return text[len(guard) : len(text)-len(guard)]
}
